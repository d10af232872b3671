"""What a server answers if it starts before its Redis does."""

import asyncio
import socket

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount

from shopmem.app import open_app
from shopmem.config import Config
from shopmem.errors import StorageUnavailable
from shopmem.logs import log
from shopmem.web import assets
from shopmem.web.refusals import Refusal

RETRY, REMIND_EVERY = 0.25, 120  # seconds between tries, and tries between log lines


async def wait_for_redis(config: Config, listener: socket.socket) -> None:
    """Serves the widget, and 503 for all else, until Redis answers. No turn can run without its clocks."""
    if not config.redis_url or await _is_there(config, tries=0):
        return
    headers = {"Retry-After": "5", "Connection": "close"}
    refusal = Refusal(503, "storage_unavailable", "The server is waiting for its storage.", headers)
    site = Starlette(routes=[*assets.routes(), Mount("/", refusal.response())])
    server = uvicorn.Server(
        uvicorn.Config(
            site, ws="none", lifespan="off", log_config=None, access_log=False, server_header=False
        )
    )
    with listener.dup() as borrowed:  # uvicorn closes the socket that it is given
        watching = asyncio.create_task(_watch(config))
        watching.add_done_callback(lambda _: setattr(server, "should_exit", True))
        await server.serve([borrowed])
        await watching


async def _watch(config: Config) -> None:
    tries = 1
    while not await _is_there(config, tries):
        tries += 1
        await asyncio.sleep(RETRY)


async def _is_there(config: Config, tries: int) -> bool:
    try:
        async with open_app(config) as app:
            for risk in await app.storage.risks():
                log.warning("storage.risk", reason=risk)
    except StorageUnavailable as error:
        if tries % REMIND_EVERY == 0:
            log.error("storage.unavailable", reason=str(error))
        return False
    return True
