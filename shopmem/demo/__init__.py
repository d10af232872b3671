"""A sample shop on the real server. It is the only place where time can be skipped."""

import asyncio
import logging
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from starlette.routing import BaseRoute

from shopmem.app import App
from shopmem.config import Config, parse_config
from shopmem.demo import clocks, pages
from shopmem.demo.activity import add_history
from shopmem.demo.shop import SAMPLE, STORE, write_catalog
from shopmem.logs import configure_logs
from shopmem.times import SkippableTime
from shopmem.web.gate import LoopbackGate
from shopmem.web.owner import dashboard_route
from shopmem.web.server import listen, serve

HOST = "127.0.0.1"


def run(port: int, on_start: Callable[[str], None]) -> None:
    # The catalog's links need the port, so a free one is settled first.
    with listen(HOST, port) as probe:
        port = probe.getsockname()[1]
    origin, now = f"http://{HOST}:{port}", SkippableTime(time.time)

    def routes(app: App) -> list[BaseRoute]:
        on_start(origin)
        return [*pages.routes(origin), *clocks.routes(app, now), dashboard_route(app, LoopbackGate())]

    with tempfile.TemporaryDirectory(prefix="shopmem-demo-") as folder:
        config = demo_config(Path(folder), origin)
        configure_logs(logging.WARNING)
        asyncio.run(add_history(config))
        serve(config, HOST, port, now, routes)


def demo_config(folder: Path, origin: str) -> Config:
    write_catalog(folder / "products.csv", origin)
    store = {
        "name": "Paper Lantern",
        "origins": [origin],
        "shop_url": origin,
        "currency": "THB",
        "policies": str(SAMPLE / "policies.md"),
        "catalog": {"source": "products.csv"},
    }
    return parse_config({"public_url": origin, "stores": {STORE: store}}, folder)
