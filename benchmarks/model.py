"""A fast mock of the Messages API that answers in 60 deltas, at once or at a model's pace."""

import asyncio
import contextlib
import re

import orjson

from tests.support.model import Say, answer_events, event_bytes

REPLY = Say([f"word{number} " for number in range(60)])
HANG_UPS = (OSError, EOFError, RuntimeError, asyncio.CancelledError)
HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"


def chunks(say):
    """The response, in the pieces that a paced answer sends apart."""
    events = [b"%x\r\n%b\r\n" % (len(data), data) for data in map(event_bytes, answer_events(say))]
    return [HEAD + b"".join(events[:6]), *events[6:-4], b"".join(events[-4:]) + b"0\r\n\r\n"]


class Model:
    """Calls the product tool if the message is among `searches` and came without results."""

    def __init__(self, searches=None):
        self.first_token, self.gap, self.calls, self.requests = 0, 0, 0, None
        self._reply = chunks(REPLY)
        self._searches = {
            message: chunks(Say([], tool=("search_products", {"query": words})))
            for message, words in (searches or {}).items()
        }

    @contextlib.asynccontextmanager
    async def listening(self):
        server = await asyncio.start_server(self._serve, "127.0.0.1", 0, backlog=2048)
        self.table = {"base_url": f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"}
        yield self
        server.close()

    async def _serve(self, reader, writer):
        with contextlib.closing(writer), contextlib.suppress(*HANG_UPS):
            while True:
                length = re.search(rb"(?i)content-length: *(\d+)", await reader.readuntil(b"\r\n\r\n"))
                await self._answer(orjson.loads(await reader.readexactly(int(length[1]))), writer)

    async def _answer(self, request, writer):
        self.calls += 1
        if self.requests is not None:
            self.requests.append(request)
        content = request["messages"][-1]["content"]
        pieces = self._searches.get(content, self._reply) if isinstance(content, str) else self._reply
        if not self.gap:
            writer.write(b"".join(pieces))
            return
        await asyncio.sleep(self.first_token)
        for piece in pieces:
            writer.write(piece)
            await asyncio.sleep(self.gap)
