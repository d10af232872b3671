"""How long turns wait while a million expired rows are swept, and while the file is scrubbed.

A server starts on a database that is mostly expired, and shoppers talk to it all through its first
reconcile and scrub. Takes about half a minute.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import logging
import secrets
import sqlite3
import time

from benchmarks.rig import CONVERSATION, SAMPLE_SHOP, percentile, print_table, scratch, started
from shopmem import retention
from shopmem.app import open_app
from shopmem.config import load_config
from shopmem.logs import configure_logs
from shopmem.memory.tokens import reference_of
from shopmem.records import Query, Turn
from shopmem.storage.codec import encode_turn
from shopmem.storage.sqlite.sessions import ENTRY, SESSION
from shopmem.times import DAY, HOUR
from tests.support.shop import write_config

SHOPPERS, PAUSE = 4, 0.02
REPLY = "Yes, we have DAN DA DAN. Here are the volumes, starting with the newest one that is in stock."


def fill(path, sessions, first, last, turns=2, entries=2, store="manga"):
    """Adds sessions begun evenly between two moments. It is SQL because real turns would take an hour."""
    rows = [
        (store, reference_of(digest := secrets.token_hex(32)), digest, first + (last - first) * n / sessions)
        for n in range(sessions)
    ]

    def turn_rows():
        for (store, reference, _, at), n in itertools.product(rows, range(turns)):
            said = ("Do you have DAN DA DAN?", REPLY, "en", "search", "matched", "none", "builtin")
            turn = Turn(str(n), at, *said, Query("DAN DA DAN"), ("M001", "M002", "M003"))
            yield store, reference, turn.id, at, encode_turn(turn)

    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA cache_size=-300000")
        db.executemany(
            f"INSERT INTO sessions (store, {SESSION}) VALUES (?,?,?,?,NULL,'DAN DA DAN',0,0)", rows
        )
        db.executemany(
            "INSERT INTO turns (store, reference, id, said_at, body) VALUES (?,?,?,?,?)", turn_rows()
        )
        db.executemany(
            f"""INSERT INTO entries (store, reference, {ENTRY})
            VALUES (?,?,?,'search','matched','none','builtin',2,0,0,0,0,0)""",
            ((store, reference, at) for store, reference, _, at in rows for _ in range(entries)),
        )


async def prepare(folder, **changes):
    """A config whose catalogs are imported and whose scrub is not due. Returns it and its database."""
    configure_logs(logging.WARNING)
    path = write_config(folder, products=SAMPLE_SHOP.read_text(), **changes)
    async with open_app(config := load_config(path)) as app:
        for store in app.stores.values():
            await store.catalog.start()
        await retention.scrub(app.storage, app.now())
    return path, config.data_dir / "shopmem.db"


async def waits_during(server, work):
    """Each turn's milliseconds while `work` runs, and its result. A turn that fails ends the benchmark."""
    shoppers = [await server.shopper() for _ in range(SHOPPERS)]
    waits, task = [], asyncio.ensure_future(work)

    async def talk(shopper):
        for message in itertools.cycle(CONVERSATION):
            waits.append((await shopper.say(message)).done)
            await asyncio.sleep(PAUSE)
            if task.done():
                return

    await asyncio.gather(*map(talk, shoppers))
    return waits, await task


async def logged(read, event):
    while not (lines := [line for line in read().splitlines() if f'"{event}"' in line]):
        await asyncio.sleep(0.05)
    return json.loads(lines[0])


async def scrub_beside(config):
    async with open_app(load_config(config)) as app:
        began = time.perf_counter()
        await app.storage.scrub()
        return time.perf_counter() - began


async def main(expired, live):
    rows = []

    def row(phase, seconds, waits):
        rows.append([phase, seconds, len(waits), percentile(waits, 0.5), percentile(waits, 0.99), max(waits)])

    with scratch() as folder:
        (config, database), now = await prepare(folder), time.time()
        fill(database, expired // 5, now - 120 * DAY, now - 91 * DAY)
        fill(database, live // 5, now - 12 * HOUR, now)
        async with started(folder, "shopmem", "serve") as server:
            await waits_during(server, asyncio.sleep(0.5))  # a first turn loads the language packs
            sweep = logged((folder / "server.log").read_text, "retention.reconciled")
            waits, report = await waits_during(server, sweep)
            gone = ("transcripts_expired", "sessions_expired", "conversations_anonymised")
            assert report["overdue"] == 0
            row(f"Sweep of {sum(map(report.get, gone)):,} rows", report["duration_ms"] / 1000, waits)
            row("Nothing", 5, (await waits_during(server, asyncio.sleep(5)))[0])
            for _ in range(2):  # the first also gives back the room that the sweep freed
                before = database.stat().st_size / 1e6
                waits, seconds = await waits_during(server, scrub_beside(config))
                row(f"Scrub, {before:,.0f} MB to {database.stat().st_size / 1e6:,.0f} MB", seconds, waits)
    print_table(["Meanwhile", "Seconds", "Turns", "Median ms", "p99 ms", "Longest ms"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--expired", type=int, default=1_000_000, help="rows")
    parser.add_argument("--live", type=int, default=250_000, help="rows")
    asyncio.run(main(**vars(parser.parse_args())))
