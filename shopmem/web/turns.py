"""A turn as an HTTP response: one JSON object, or server-sent events."""

import asyncio

import orjson
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from shopmem.chat import Message, take_turn
from shopmem.responders.brief import Cards, Text
from shopmem.store import Store
from shopmem.web.refusals import Json, refusal_for
from shopmem.web.views import View, products_view, turn_view

STREAM_HEADERS = [(b"content-type", b"text/event-stream; charset=utf-8"), (b"x-accel-buffering", b"no")]


class TurnResponse(Response):
    """The status waits for the first event, so a turn that is refused gets a plain HTTP error.

    The turn runs in the request's own task, which a disconnect does not cancel: it only stops the model.
    """

    def __init__(self, store: Store, token: str, message: Message, stream: bool) -> None:
        self.raw_headers = []
        self._store, self._token, self._message, self._stream = store, token, message, stream
        self._started = False
        self._products: list[View] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._send = send
        left = asyncio.create_task(_disconnect(receive))
        refusal = None
        try:
            turn = await take_turn(self._store, self._token, self._message, self._emit, left)
            body = turn_view(self._store, turn, self._products if turn.cards else [])
        except Exception as error:  # noqa: BLE001 - the edge
            refusal = refusal_for(error)
            body = refusal.body
        finally:
            left.cancel()
        if self._started or (self._stream and not refusal):
            await self._event(b"error" if refusal else b"done", body, last=True)
        else:
            response = refusal.response() if refusal else Json(body)
            response.raw_headers += self.raw_headers
            await response(scope, receive, send)

    async def _emit(self, event: Cards | Text) -> None:
        if isinstance(event, Cards):
            self._products = products_view(event.products, self._store.memory.now())
            await self._event(b"products", {"products": self._products})
        else:
            await self._event(b"text", {"text": event.text})

    async def _event(self, name: bytes, data: object, last: bool = False) -> None:
        if not self._stream:
            return
        if not self._started:
            self._started = True
            headers = STREAM_HEADERS + self.raw_headers
            await self._send({"type": "http.response.start", "status": 200, "headers": headers})
        body = b"event: %b\ndata: %b\n\n" % (name, orjson.dumps(data))
        await self._send({"type": "http.response.body", "body": body, "more_body": not last})


async def _disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
