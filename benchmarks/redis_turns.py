"""The cost of a turn on Redis, beside SQLite: one server, the built-in responder, the same conversations.

Both stores sync every commit to disk, except where a row says otherwise. Redis is on loopback.
"""

import asyncio
import contextlib
import time
from statistics import median

import uvloop

from benchmarks.rig import CONVERSATION, SAMPLE_SHOP, percentile, print_table, scratch, started
from tests.storage.servers import RedisServer, started_cluster
from tests.support.shop import write_config

SHOPPERS, ROUNDS = 16, 8
DURABLE = {"appendonly": "yes", "appendfsync": "always"}


@contextlib.contextmanager
def single(folder, **settings):
    with RedisServer(folder / "redis", **settings) as server:
        yield [server]


STORAGES = {
    "SQLite": lambda folder: contextlib.nullcontext([]),
    "Redis": lambda folder: single(folder, **DURABLE),
    "Redis, synced each second": lambda folder: single(folder, appendonly="yes"),
    "Cluster of three": lambda folder: started_cluster(folder, **DURABLE),
}


async def converse(server):
    timings = []
    for _ in range(ROUNDS):
        shopper = await server.shopper()
        timings += [(await shopper.say(message)).done for message in CONVERSATION]
    return timings


async def measure(storage):
    with scratch() as folder, storage(folder) as nodes:
        where = {"redis_url": nodes[0].url} if nodes else {}
        write_config(folder, products=SAMPLE_SHOP.read_text(), **where)
        async with started(folder, "shopmem", "serve") as server:

            def clocks():
                return server.cpu(), sum(node.cpu() for node in nodes), time.perf_counter()

            await converse(server)
            alone, before = await converse(server), clocks()
            crowd = await asyncio.gather(*(converse(server) for _ in range(SHOPPERS)))
            turns = [timing for timings in crowd for timing in timings]
            ours, theirs, wall = (
                (now - then) / len(turns) for now, then in zip(clocks(), before, strict=True)
            )
            return median(alone), ours * 1000, theirs * 1000, 1 / wall, percentile(turns, 0.99)


async def main():
    heading = ["Storage", "A turn alone (ms)", "Server CPU a turn (ms)", "Redis CPU a turn (ms)"]
    heading += [f"Turns a second, {SHOPPERS} shoppers", "Their p99 (ms)"]
    print_table(heading, [(name, *await measure(storage)) for name, storage in STORAGES.items()])


if __name__ == "__main__":
    uvloop.run(main())
