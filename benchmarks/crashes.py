"""Kills a server under load, again and again, and counts the turns that were lost or torn.

A turn is lost if it was acknowledged and is not stored. It is torn if its transcript, conversation record,
subject and daily totals do not all agree. Takes about a minute.
"""

import argparse
import asyncio
import contextlib
import itertools
import random
import sqlite3
import time
from collections import Counter

import aiohttp

from benchmarks.rig import print_table, scratch, started
from shopmem.app import open_app
from shopmem.config import load_config
from shopmem.times import day_of
from tests.support.shop import write_config

SHOPPERS = 16
SUBJECTS = ("Frieren", "Blue Lock", "DAN DA DAN")


async def kill_under_load(folder, acknowledged, chance):
    """Counts each session's acknowledged turns. No session says more than its transcript holds."""

    async def talk(server, busy):
        with contextlib.suppress(aiohttp.ClientConnectionError, aiohttp.ClientPayloadError):
            while True:
                shopper = await server.shopper()
                acknowledged[shopper.reference] = 0
                for subject in SUBJECTS * 2:
                    await shopper.say(f"Do you have {subject}?")
                    acknowledged[shopper.reference] += 1
                    busy.set()

    async with started(folder, "shopmem", "serve") as server, asyncio.timeout(60):
        busy = asyncio.Event()
        talking = asyncio.gather(*(talk(server, busy) for _ in range(SHOPPERS)))
        await busy.wait()
        await asyncio.sleep(chance.uniform(0.05, 0.5))
        server.process.kill()
        await talking


async def audit(config, acknowledged):
    found = Counter(acknowledged=acknowledged.total(), lost=0, torn=0)
    async with open_app(config) as app:
        memory, today = app.stores["manga"].memory, day_of(time.time())
        for reference, count in acknowledged.items():
            recall, entries = await memory.look_up(reference), await memory.entries(reference)
            turns = recall.turns if recall else ()
            subjects = [None, *itertools.islice(itertools.cycle(SUBJECTS), len(turns))]
            found["stored"] += len(turns)
            found["lost"] += max(0, count - len(turns)) + (not recall)
            found["torn"] += len(entries) != len(turns) or bool(
                recall and recall.session.subject != subjects[-1]
            )
        days = await app.storage.tallies("manga", "totals", range(today - 1, today + 1))
        found["torn"] += abs(sum(totals["turns"] for totals in days.values()) - found["stored"])
    with contextlib.closing(sqlite3.connect(config.data_dir / "shopmem.db")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return found


async def crash(folder, kills):
    config, acknowledged, chance = load_config(write_config(folder)), Counter(), random.Random(1)
    for _ in range(kills):
        await kill_under_load(folder, acknowledged, chance)
    return await audit(config, acknowledged)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    kills = parser.parse_args().kills
    with scratch() as folder:
        found = asyncio.run(crash(folder, kills))
    figures = [found[name] for name in ("acknowledged", "stored", "lost", "torn")]
    print_table(["SIGKILLs", "Turns acknowledged", "Stored", "Lost", "Torn"], [[kills, *figures]])
