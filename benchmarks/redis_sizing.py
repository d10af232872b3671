"""What a session costs in Redis at each stage of its life, and what that comes to for many.

    python -m benchmarks.redis_sizing [SESSIONS]

Each session has six turns with the built-in responder. Bytes are the growth of Redis's `used_memory`.
"""

import asyncio
import sys
import time

import structlog
import uvloop

from benchmarks.rig import CONVERSATION, SAMPLE_SHOP, print_table, scratch
from shopmem.app import open_app
from shopmem.chat import Message, take_turn
from shopmem.times import DAY, SkippableTime
from tests.storage.servers import RedisServer
from tests.support.shop import make_config

TURNS, AT_ONCE = 6, 8
STAGES = {"Day 1: all of it": 1, "To day 30: session, subject, record": 29, "To day 90: record": 60}


async def fill(app, sessions):
    """Takes one real conversation, then saves its turns again under many sessions."""
    store = app.stores["manga"]
    await store.catalog.start()
    token, first = await store.memory.open()
    turns = [await take_turn(store, token, Message(message)) for message in CONVERSATION[:TURNS]]
    entries = await store.memory.entries(first.session.reference)

    async def visits(count):
        for _ in range(count):
            _, recall = await store.memory.open()
            for turn, entry in zip(turns, entries, strict=True):
                await store.memory.save(recall, turn, entry, turn.query and turn.query.words)

    await asyncio.gather(*(visits(sessions // AT_ONCE) for _ in range(AT_ONCE)))


async def main(sessions):
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    now, rows = SkippableTime(time.time), []
    with scratch() as folder, RedisServer(folder / "redis") as redis:
        config = make_config(folder, products=SAMPLE_SHOP.read_text(), redis_url=redis.url)
        async with open_app(config, now) as app:
            await fill(app, AT_ONCE)  # so that scripts and connections are not counted
            empty = redis.client.info()["used_memory"]
            await fill(app, sessions)
            for stage, days in STAGES.items():
                await asyncio.sleep(1)  # Redis shrinks its tables in the background
                held, cpu = redis.client.info()["used_memory"] - empty, redis.cpu()
                now.skip(days * DAY)
                await app.reconcile()
                rows.append((stage, held // sessions, (redis.cpu() - cpu) / sessions * 1e6))
    print_table(["Stage", "Bytes a session", "Redis CPU to end it (µs)"], rows)

    # At a steady rate, each live session stands for 1/30 of one in its first day and for two old records.
    steady = sum(size * days / 30 for (_, size, _), days in zip(rows, STAGES.values(), strict=True))
    print_table(
        ["Live sessions", "Memory (GB)", "Turns a second, on average"],
        [(10**power, steady * 10**power / 1e9, 10**power * TURNS / (30 * DAY)) for power in range(5, 9)],
    )


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[1]) if sys.argv[1:] else 20_000))
