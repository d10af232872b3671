"""Runs the site and its scheduler on uvicorn."""

import contextlib
import fcntl
import gc
import math
import resource
import signal
import socket
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence

import uvicorn
import uvloop
from starlette.routing import BaseRoute

from shopmem.app import App, open_app
from shopmem.config import Config
from shopmem.errors import ShopmemError
from shopmem.logs import configure_logs, log
from shopmem.schedule import Jobs
from shopmem.times import Now
from shopmem.web.site import build_site
from shopmem.web.waiting import wait_for_redis

ExtraRoutes = Callable[[App], Sequence[BaseRoute]]
STALLED_READER = 15  # seconds


def serve(
    config: Config, host: str, port: int, now: Now = time.time, extra_routes: ExtraRoutes | None = None
) -> None:
    """Serves until SIGINT or SIGTERM, then lets the turns in flight finish."""

    async def main() -> None:
        await wait_for_redis(config, listener)
        gc.disable()  # what start-up builds lives for good, so no collection need walk it, now or later
        async with open_server(config, now, extra_routes) as (_, server):
            gc.freeze()
            gc.enable()
            log.info("server.started", port=listener.getsockname()[1], stores=list(config.stores))
            await server.serve([listener])

    configure_logs()
    _allow_many_connections()
    # uvicorn raises the signal again once it has drained, which would end us before storage is closed.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with listen(host, port) as listener, contextlib.suppress(KeyboardInterrupt):
        uvloop.run(main())


@contextlib.asynccontextmanager
async def open_server(
    config: Config, now: Now = time.time, extra_routes: ExtraRoutes | None = None
) -> AsyncIterator[tuple[App, uvicorn.Server]]:
    async with open_app(config, now, with_model=True) as app:
        jobs = Jobs(app)
        settings = uvicorn.Config(
            build_site(app, jobs, extra_routes(app) if extra_routes else ()),
            http="httptools",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,  # it holds client addresses and search words
            server_header=False,
            proxy_headers=bool(config.trusted_proxies),
            forwarded_allow_ips=[str(network) for network in config.trusted_proxies],
            timeout_keep_alive=75,  # longer than a proxy's, so that the proxy closes first
            timeout_graceful_shutdown=5 + math.ceil(config.model.timeout if config.model else 0),
        )
        with _sole_server(config):
            async with jobs.scheduled():
                for store in app.stores.values():
                    if store.claude:
                        await store.claude.model.connect()
                yield app, uvicorn.Server(settings)


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise ShopmemError(
            f"Cannot listen on {host}:{port} ({error.strerror}); try another --port."
        ) from None
    # A phone that loses its signal says no goodbye, and a turn that cannot write holds up its session.
    if sys.platform == "linux":
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(STALLED_READER * 1000))
    return listener


@contextlib.contextmanager
def _sole_server(config: Config) -> Iterator[None]:
    with config.server_lock.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ShopmemError(
                f"A server is already running on {config.data_dir}; give each its own data_dir."
            ) from None
        yield


def _allow_many_connections() -> None:
    """A stream takes two descriptors, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65536)), hard))
