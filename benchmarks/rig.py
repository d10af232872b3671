"""What the benchmarks share: a server in a process of its own, shoppers to load it, and a table to print."""

import asyncio
import contextlib
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import aiohttp
import orjson
import psutil

from tests.support import KEY, close_world
from tests.support.served import free_port

SAMPLE_SHOP = Path(str(files("shopmem.demo") / "sample" / "products.csv"))
CONVERSATION = [
    "Hello",
    "Do you have DAN DA DAN?",
    "Anything new?",
    "I'm after a Chainsaw Man plush",
    "show me figures under 1500 baht",
    "Is there a cheaper one?",
    "มีวันพีซไหมครับ",
    "เล่มล่าสุดออกยัง",
    "got frieren vol 3?",
    "How much is shipping?",
    "Do you sell posters?",
    "Thanks!",
]


@contextlib.contextmanager
def scratch():
    """A temporary folder, and an environment whose only key is the mock's."""
    with tempfile.TemporaryDirectory(prefix="shopmem-benchmark-") as folder:
        close_world(os.environ, Path(folder))
        os.environ["ANTHROPIC_API_KEY"] = KEY
        yield Path(folder)


class Server:
    def __init__(self, process, port, http):
        self.process, self.port, self.http = psutil.Process(process.pid), port, http

    def cpu(self):
        """Seconds so far, on all threads."""
        return time.clock_gettime(~self.process.pid << 3 | 2)  # Linux's clock for a process's CPU time

    def megabytes(self):
        return self.process.memory_info().rss / 1e6

    async def shopper(self, store="manga"):
        async with self.http.post(f"/v1/stores/{store}/sessions", json={}) as response:
            return Shopper(self.http, store, await response.json())


@contextlib.asynccontextmanager
async def started(folder, *words):
    """Runs `python -m WORDS --port N` in `folder`, and yields once it is healthy."""
    port, root = free_port(), str(Path(__file__).parent.parent)
    with (folder / "server.log").open("ab") as log:
        command = [sys.executable, "-m", *map(str, words), "--port", str(port)]
        process = subprocess.Popen(command, cwd=folder, stderr=log, env=os.environ | {"PYTHONPATH": root})
    connector = aiohttp.TCPConnector(limit=0)
    try:
        async with aiohttp.ClientSession(
            f"http://127.0.0.1:{port}", connector=connector, raise_for_status=True
        ) as http:
            while not await _is_healthy(http):
                if process.poll() is not None:
                    sys.exit((folder / "server.log").read_text())
                await asyncio.sleep(0.02)
            yield Server(process, port, http)
    finally:
        process.terminate()
        await asyncio.to_thread(process.wait)


async def _is_healthy(http):
    with contextlib.suppress(aiohttp.ClientError):
        async with http.get("/healthz"):
            return True
    return False


@dataclass
class Timing:
    """Milliseconds from sending a message."""

    card: float = math.inf
    word: float = math.inf
    done: float = math.inf
    turn: dict | None = None


class Shopper:
    def __init__(self, http, store, session):
        self.http, self.base, self.reference = http, f"/v1/stores/{store}", session.get("reference")
        self.headers = {"Authorization": f"Bearer {session['token']}"}

    async def say(self, message):
        timing, began, names = (
            Timing(),
            time.perf_counter(),
            {b"products": "card", b"text": "word", b"done": "done"},
        )
        headers = self.headers | {"Accept": "text/event-stream"}
        async with self.http.post(
            f"{self.base}/chat", json={"message": message}, headers=headers
        ) as response:
            body = b""
            async for chunk in response.content.iter_any():
                body += chunk
                for event, name in names.items():
                    if getattr(timing, name) == math.inf and b"event: " + event in body:
                        setattr(timing, name, (time.perf_counter() - began) * 1000)
        if timing.done == math.inf:
            raise RuntimeError(f"the turn did not finish: {body[-200:]!r}")
        timing.turn = orjson.loads(body.rpartition(b"\ndata: ")[2])
        return timing


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def print_table(heading, rows):
    def cell(value):
        if isinstance(value, float):
            return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(cell, row)) + " |")
    print(flush=True)
