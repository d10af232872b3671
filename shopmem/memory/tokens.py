"""A session's token, and the two things derived from it. Neither leads back to the token."""

import hashlib
import re
import secrets

from shopmem.errors import ShopmemError

# Crockford's alphabet: a shopper can read it out over the phone.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LENGTH = 12


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def reference_of(token_hash: str) -> str:
    """The name under which all of a session's records are kept, such as K7QM-2XWD-9P4R."""
    return _grouped("".join([ALPHABET[byte % 32] for byte in bytes.fromhex(token_hash)[:LENGTH]]))


def parse_reference(typed: str) -> str:
    """Forgives case, spacing and look-alike letters."""
    code = re.sub(r"[\W_]", "", typed).upper().translate(str.maketrans("OIL", "011"))
    if not re.fullmatch(f"[{ALPHABET}]{{{LENGTH}}}", code):
        raise ShopmemError(f"{typed[:40]!r} is not a reference; the widget shows one like K7QM-2XWD-9P4R.")
    return _grouped(code)


def _grouped(code: str) -> str:
    return f"{code[:4]}-{code[4:8]}-{code[8:]}"
