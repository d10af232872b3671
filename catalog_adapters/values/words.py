"""Words that stand for a value, such as "yes" and "sold out", in many languages. They are in words.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

QUANTITY = re.compile(r"[>≥~+]?\s*(-?\d[\d.,\s]*)\+?\s*[^\d/-]{0,12}")


@lru_cache(maxsize=8192)
def squash(text: str) -> str:
    """Without case, width, Latin accents, spaces or punctuation: "¿En Stock?" and "en_stock" are one."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    return "".join(
        c for c in letters if unicodedata.category(c)[0] in "LNM" and not "\u0300" <= c <= "\u036f"
    )


def split(names: str) -> list[str]:
    """Data files list names in one string, between commas or on separate lines."""
    return [name.strip() for name in re.split(r"[,\n]", names) if name.strip()]


@cache
def data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def words(kind: str) -> frozenset[str]:
    return frozenset(squash(word) or word for word in split(data()[kind]))


@lru_cache(maxsize=8192)
def says(text: str, kind: str) -> bool:
    return len(text) < 60 and (squash(text) or text) in words(kind)


def meant(names: Iterable[str]) -> tuple[str, ...]:
    """Without placeholders such as "Uncategorized"."""
    return tuple(name for name in names if not says(name, "nothing"))


@lru_cache(maxsize=1024)
def flag(text: str) -> bool | None:
    if re.fullmatch(r"-?\d+([.,]0+)?", text):
        return {"0": False, "1": True}.get(re.split("[.,]", text)[0])
    return True if says(text, "yes") else False if says(text, "no") else None


@lru_cache(maxsize=1024)
def in_stock(text: str) -> bool | None:
    """From a quantity, a yes or no, or a phrase. Anything else is unknown, never sold out."""
    if quantity := QUANTITY.fullmatch(text):
        return not quantity[1].startswith("-") and any(c.isdigit() and int(c) for c in quantity[1])
    phrase = text.rpartition("schema.org/")[2]
    return True if says(phrase, "in_stock") else False if says(phrase, "sold_out") else flag(text)
