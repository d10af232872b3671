"""What stands between the internet and a store's routes: origins, rates and sizes."""

import asyncio
import hashlib
import ipaddress
import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from shopmem.app import App
from shopmem.errors import SessionEnded
from shopmem.store import Store
from shopmem.times import MINUTE
from shopmem.web.refusals import Refusal, refusal_for

B = TypeVar("B", bound=BaseModel)
LARGEST_BODY = 64 * 1024
BODY_TIMEOUT = 10


@dataclass(frozen=True, slots=True)
class Call:
    """A request to a store that exists, from an origin that it allows."""

    app: App
    store: Store
    request: Request
    client: str

    @property
    def token(self) -> str:
        if token := bearer_token(self.request):
            return token
        raise SessionEnded

    async def body(self, shape: type[B]) -> B:
        try:
            return shape.model_validate_json(await read_body(self.request) or b"{}")
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"]))[:60] or "body"
            raise Refusal(422, "invalid_request", f"{where}: {problem['msg']}") from None


Handler = Callable[[Call], Awaitable[Response]]


class Guarded:
    """The endpoint for one path under a store. A request that is refused does nothing."""

    def __init__(self, app: App, handlers: Mapping[str, Handler]) -> None:
        self._app, self._handlers = app, handlers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, headers = Request(scope, receive), [(b"vary", b"Origin"), (b"cache-control", b"no-store")]
        try:
            store = self._store(request)
            headers += _cross_origin_headers(request, store)
            response = await self._answer(request, store)
        except Exception as error:  # noqa: BLE001 - the edge: a page can read only errors with these headers
            response = refusal_for(error).response()
        response.raw_headers += headers
        await response(scope, receive, send)

    def _store(self, request: Request) -> Store:
        if store := self._app.stores.get(request.path_params["store"]):
            return store
        raise Refusal(404, "unknown_store", "There is no such store. Check data-store against the config.")

    async def _answer(self, request: Request, store: Store) -> Response:
        if handler := self._handlers.get(request.method):
            client = client_of(request)
            await limit_rate(self._app, "requests", client, store.limits.requests_per_minute, MINUTE)
            return await handler(Call(self._app, store, request, client))
        methods = ", ".join(self._handlers)
        if request.method != "OPTIONS":
            raise Refusal(405, "method_not_allowed", f"This route takes {methods}.", {"Allow": methods})
        granted = {
            "Allow-Methods": methods,
            "Allow-Headers": "authorization, content-type",
            "Max-Age": "7200",
        }
        return Response(None, 204, {f"Access-Control-{name}": value for name, value in granted.items()})


def _cross_origin_headers(request: Request, store: Store) -> list[tuple[bytes, bytes]]:
    origin = request.headers.get("origin")
    if origin is None:
        return []
    if origin not in store.config.origins:
        raise Refusal(403, "origin_not_allowed", "This page's origin is not among the store's `origins`.")
    return [
        (b"access-control-allow-origin", origin.encode()),
        (b"access-control-expose-headers", b"Retry-After"),
    ]


def bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def client_of(request: Request) -> str:
    """Stands for the client's address in counters. uvicorn has already applied `trusted_proxies`."""
    return _bucket(request.client.host if request.client else "")


@lru_cache(4096)
def _bucket(host: str) -> str:
    """So short a hash that hundreds of IPv4 addresses share each one, and it cannot be turned back."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if address.version == 6:
        address = address.ipv4_mapped or address
    return hashlib.sha256(address.packed[:8]).hexdigest()[:6]  # one IPv6 subscriber holds a whole /64


async def limit_rate(app: App, what: str, who: str, most: int, window: int) -> None:
    now = app.now()
    until = (now // window + 1) * window
    if await app.storage.hit(f"{what}:{who}", now, until) > most:
        wait = math.ceil(until - now)
        raise Refusal(
            429, "rate_limited", f"Too many {what}. Try again in {wait} s.", {"Retry-After": str(wait)}
        )


async def read_body(request: Request, largest: int = LARGEST_BODY) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_TIMEOUT):
            async for chunk in request.stream():
                body += chunk
                if len(body) > largest:
                    raise Refusal(413, "body_too_large", f"The body is over {largest // 1024} KiB.")
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, "body_incomplete", "The body did not arrive.") from None
    return bytes(body)
