"""Holds 1,000 streams open for ten minutes, while catalogs sync and short clocks keep the reconciler busy.

The mock model takes 12 s over each reply. A turn that fails, or that Claude does not answer, is an error.
"""

import argparse
import asyncio
import json
import resource
import time
from collections import Counter

import aiohttp
import uvloop

from benchmarks.model import Model
from benchmarks.rig import CONVERSATION, SAMPLE_SHOP, percentile, print_table, scratch, started
from tests.support.shop import write_config

CLOCKS = {"transcript": "30s", "session": "90s", "anonymise": "120s", "reconcile_every": "10s"}
CATALOG = {"source": "products.csv", "sync_every": "20s"}


class Crowd:
    def __init__(self, server):
        self.server, self.open, self.errors, self.first_words = server, 0, 0, []

    async def shop(self, delay):
        await asyncio.sleep(delay)
        while True:
            try:
                shopper = await self.server.shopper()
                for message in CONVERSATION[:4]:
                    await self._say(shopper, message)
            except (aiohttp.ClientError, RuntimeError):
                self.errors += 1

    async def _say(self, shopper, message):
        self.open += 1
        try:
            timing = await shopper.say(message)
        finally:
            self.open -= 1
        self.errors += timing.turn["responder"] != "claude"
        self.first_words.append(timing.word)


async def keep_editing(source):
    while True:
        await asyncio.sleep(10)
        source.touch()


async def main(streams, minutes):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    rows = []
    with scratch() as folder:
        async with Model().listening() as model:
            model.first_token, model.gap = 0.3, 0.2
            shop = {"products": SAMPLE_SHOP.read_text(), "store": {"catalog": CATALOG}}
            write_config(folder, model=model, retention=CLOCKS, limits={"daily_budget_usd": 1e6}, **shop)
            async with started(folder, "shopmem", "serve") as server:
                crowd, began = Crowd(server), time.monotonic()
                tasks = [asyncio.create_task(crowd.shop(12 * n / streams)) for n in range(streams)]
                tasks.append(asyncio.create_task(keep_editing(folder / "products.csv")))
                for minute in range(1, minutes + 1):
                    cpu, crowd.first_words = server.cpu(), []
                    await asyncio.sleep(began + 60 * minute - time.monotonic())
                    load = [len(crowd.first_words), crowd.errors, percentile(crowd.first_words, 0.99)]
                    rows.append([minute, crowd.open, *load, (server.cpu() - cpu) / 0.6, server.megabytes()])
                logs = [json.loads(line) for line in (folder / "server.log").read_text().splitlines()]
                for task in tasks:
                    task.cancel()
    print_table(["Minute", "Open streams", "Turns", "Errors", "First word, p99 ms", "CPU %", "MB"], rows)
    print_table(["Logged", "Times"], Counter(f"{line['level']}: {line['event']}" for line in logs).items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=int, default=1000)
    parser.add_argument("--minutes", type=int, default=10)
    uvloop.run(main(**vars(parser.parse_args())))
