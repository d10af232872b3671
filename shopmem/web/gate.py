"""Who may see the owner's pages: whoever has the admin token or, in the demo, whoever is at this machine."""

import hashlib
import hmac
import math
import secrets
from collections import Counter

from starlette.requests import Request

from shopmem.app import App
from shopmem.storage.protocol import SERVER
from shopmem.times import HOUR, MINUTE
from shopmem.web.guards import bearer_token, client_of
from shopmem.web.refusals import Refusal

COOKIE = "shopmem_admin"
SIGNED_IN_FOR = 12 * HOUR
ATTEMPTS, ATTEMPT_WINDOW = 10, 10 * MINUTE
PROXY_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


class TokenGate:
    def __init__(self, app: App, token: str) -> None:
        self._app, self._key = app, _digest(token)
        # In memory and never awaited, so guesses sent at once are all counted, even while storage is away.
        self._failures: Counter[str] = Counter()
        self._window_ends = 0.0

    async def admit(self, request: Request) -> str:
        """Returns the secret that this visitor's forms must carry. A Bearer token needs none."""
        if token := bearer_token(request):
            self.check(request, token)
            return ""
        visit, _, signature = request.cookies.get(COOKIE, "").rpartition(".")
        signed = visit and same(signature, await self._sign(visit))
        if not signed or int(visit.partition(".")[0]) <= self._app.now():
            raise _unauthorised("This needs the admin token.")
        return await self._sign(f"form:{visit}")

    def check(self, request: Request, token: str) -> None:
        """Past the limit even the right token is refused, or a guesser could simply carry on."""
        client, now = client_of(request), self._app.now()
        if now >= self._window_ends:
            self._failures, self._window_ends = Counter(), now + ATTEMPT_WINDOW
        if self._failures[client] >= ATTEMPTS:
            wait = math.ceil(self._window_ends - now)
            message = f"Too many wrong tokens. Try again in {math.ceil(wait / MINUTE)} min."
            raise Refusal(429, "rate_limited", message, {"Retry-After": str(wait)})
        if not hmac.compare_digest(_digest(token), self._key):
            self._failures[client] += 1
            raise _unauthorised("That is not the admin token.")

    async def new_cookie(self) -> str:
        visit = f"{int(self._app.now() + SIGNED_IN_FOR)}.{secrets.token_hex(16)}"
        return f"{visit}.{await self._sign(visit)}"

    async def sign_out(self) -> None:
        """Voids every cookie, copies included, on every server that shares this storage."""
        await self._app.storage.put(SERVER, "admin_salt", secrets.token_bytes(16))

    async def _sign(self, text: str) -> str:
        salt = await self._app.storage.get(SERVER, "admin_salt") or b""
        return hmac.digest(self._key + salt, text.encode(), "sha256").hex()


class LoopbackGate:
    """The Host header stops a page whose own name was pointed at 127.0.0.1; the rest stops a proxy."""

    def __init__(self) -> None:
        self._form_secret = secrets.token_hex(16)

    async def admit(self, request: Request) -> str:
        host = request.headers.get("host", "").partition(":")[0]
        local = request.client and request.client.host == "127.0.0.1" and host in ("127.0.0.1", "localhost")
        # Left to its defaults, nginx adds no header, but it does speak HTTP/1.0.
        proxied = request.scope["http_version"] == "1.0" or any(map(request.headers.get, PROXY_HEADERS))
        if proxied or not local:
            raise Refusal(403, "not_local", "The demo's dashboard opens only on the machine that runs it.")
        return self._form_secret


Gate = TokenGate | LoopbackGate


def same(given: str, expected: str) -> bool:
    return hmac.compare_digest(_digest(given), _digest(expected))


def _digest(text: str) -> bytes:
    """Digests are compared, so that the time taken does not even tell a secret's length."""
    return hashlib.sha256(text.encode(errors="replace")).digest()


def _unauthorised(message: str) -> Refusal:
    return Refusal(401, "admin_token_needed", message, {"WWW-Authenticate": "Bearer"})
