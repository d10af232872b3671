"""How quickly the owner's pages come, for a very busy store among many. Takes about a minute."""

import argparse
import asyncio
import os
import time
from collections import Counter

from benchmarks.rig import percentile, print_table, scratch, started
from benchmarks.sweep import fill, logged, prepare, waits_during
from shopmem.app import open_app
from shopmem.config import load_config
from shopmem.times import DAY, HOUR, day_of
from shopmem.web.dashboard.downloads import COLUMNS
from tests.support.owner import BEARER, STORE, TOKEN

PAGES = [
    "",
    "?days=90",
    "/conversations",
    "/privacy",
    "/setup",
    "/totals.csv?days=365",
    "/subjects.csv?days=7",
]


async def add_totals(config, subjects_a_day):
    async with open_app(load_config(config)) as app:
        today, totals = day_of(app.now()), dict.fromkeys(COLUMNS.values(), 1000)
        for store in app.stores:
            await asyncio.gather(
                *(app.storage.tally(store, today - n, {"totals": totals}) for n in range(365))
            )
        for ago in range(30):
            for start in range(0, subjects_a_day, 500):
                subjects = Counter(f"Subject {ago * 999 + n}" for n in range(start, start + 500))
                await app.storage.tally("manga", today - ago, {"subjects": subjects})


async def main(sessions, stores):
    async def fetch(path):
        times = []
        for _ in range(5):
            began = time.perf_counter()
            async with server.http.get(path, headers=BEARER) as response:
                size = len(await response.read())
            times.append((time.perf_counter() - began) * 1000)
        return percentile(times, 0.5), size / 1000

    with scratch() as folder:
        os.environ["SHOPMEM_ADMIN_TOKEN"], now = TOKEN, time.time()
        config, database = await prepare(folder, stores=["manga", *(f"shop{n}" for n in range(1, stores))])
        await add_totals(config, subjects_a_day=sessions // 100)
        fill(database, sessions - sessions // 30, now - 29 * DAY, now - DAY, turns=0)
        fill(database, sessions // 30, now - 23 * HOUR, now)
        async with started(folder, "shopmem", "serve") as server:
            await logged((folder / "server.log").read_text, "retention.reconciled")
            shopper, rows = await server.shopper(), []
            await shopper.say("Do you have Frieren?")
            await fetch("/admin")  # which imports the dashboard
            found = f"{STORE}/shopper?reference={shopper.reference}"
            for path in ["/admin", *(STORE + page for page in PAGES), found, "/metrics"]:
                waits, figures = await waits_during(server, fetch(path))
                rows.append([path.removesuffix(shopper.reference), *figures, max(waits)])
    print(f"{sessions:,} sessions in one of {stores} stores, {sessions // 100:,} different subjects a day\n")
    print_table(["Page", "Median ms", "kB", "Longest turn meanwhile, ms"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=1_000_000)
    parser.add_argument("--stores", type=int, default=100)
    asyncio.run(main(**vars(parser.parse_args())))
