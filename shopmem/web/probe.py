"""A stream with a turn's headers and a pause in it, by which `shopmem doctor` finds a proxy that buffers."""

import asyncio
from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from shopmem.web.turns import STREAM_HEADERS

PAUSE = 0.5


async def probe(request: Request) -> Response:
    async def events() -> AsyncIterator[bytes]:
        yield b"event: probe\ndata: 1\n\n"
        await asyncio.sleep(PAUSE)
        yield b"event: probe\ndata: 2\n\n"

    response = StreamingResponse(events(), headers={"Cache-Control": "no-store"})
    response.raw_headers += STREAM_HEADERS
    return response
