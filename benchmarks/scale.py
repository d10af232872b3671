"""Every route, every command and the widget's first open, as the catalog, sessions and stores grow."""

import asyncio
import csv
import inspect
import json
import os
import shutil
import subprocess
import sys
import time
from statistics import median

import uvloop

from benchmarks.products import invented_products, invented_queries
from benchmarks.rig import CONVERSATION, SAMPLE_SHOP, print_table, scratch, started
from benchmarks.sweep import fill
from benchmarks.widget import DEVICES, first_open
from shopmem.times import DAY, HOUR
from tests.browser.chromium import launch
from tests.browser.storefront import Storefront
from tests.support.shop import write_config

# Products in each store, sessions in all, and stores.
SHOPS = {
    "Small": (0, 1000, 1),
    "500,000 products": (500_000, 1000, 1),
    "1,000,000 sessions": (0, 1_000_000, 1),
    "100 stores": (0, 1000, 100),
}
RUNS, ADMIN = 24, "a-token-for-this-benchmark-only"
STORE, PAGES = "/v1/stores/manga", ["", "/conversations", "/privacy", "/setup", "/totals.csv"]
CASE = {"id": "morning", "steps": [{"say": "DAN DA DAN?"}, {"wait": "transcript"}, {"say": "Anything new?"}]}


def grow_catalog(path, count):
    """Adds invented products to the sample shop's. Returns queries for what it then holds."""
    with path.open() as file:
        reader = csv.DictReader(file)
        titles = [row["title"] for row in reader]
    with path.open("a", newline="") as file:
        writer = csv.DictWriter(file, reader.fieldnames)
        for product in invented_products(max(0, count - len(titles))):
            writer.writerow({"id": product.id, "title": product.title, "price": product.variants[0].price})
            titles.append(product.title)
    return list(invented_queries(titles, RUNS))


async def timed(work, inputs=range(RUNS)):
    """The median, in milliseconds."""
    times = []
    for each in inputs:
        began = time.perf_counter()
        if inspect.isawaitable(result := work(each)):
            await result
        times.append((time.perf_counter() - began) * 1000)
    return median(times)


async def time_routes(server, queries):
    async def fetch(method, path, **options):
        async with server.http.request(method, path, **options) as response:
            await response.read()

    def route(method, path, headers=None, **options):
        return timed(lambda _: fetch(method, path, headers=headers, **options))

    shopper, others = await server.shopper(), [await server.shopper() for _ in range(RUNS)]
    times = {
        "POST chat": await timed(shopper.say, CONVERSATION * 4),
        "POST chat, searching the whole catalog": await timed(shopper.say, queries),
        "GET search": await timed(lambda q: fetch("GET", f"{STORE}/search", params={"q": q}), queries),
        "POST sessions": await route("POST", f"{STORE}/sessions"),
        "GET memory": await route("GET", f"{STORE}/memory", shopper.headers),
        "PATCH memory": await route("PATCH", f"{STORE}/memory", shopper.headers, json={"remember": True}),
        "DELETE memory": await timed(
            lambda who: fetch("DELETE", f"{STORE}/memory", headers=who.headers), others
        ),
        "POST events": await route("POST", f"{STORE}/events", shopper.headers, json={"type": "click"}),
        "GET store": await route("GET", STORE),
    }
    for path in [
        "/widget.js",
        "/healthz",
        "/metrics",
        "/admin",
        *(f"/admin/stores/manga{each}" for each in PAGES),
    ]:
        times[f"GET {path}"] = await route("GET", path, {"Authorization": f"Bearer {ADMIN}"})
    return times, shopper.reference


def time_widget(site, port):
    site.embed(f"http://127.0.0.1:{port}")
    with launch(shutil.which("chromium")) as browser:
        return median(first_open(browser, site.url, *DEVICES["Loopback"])[1] for _ in range(3))


async def measure(products, sessions, stores):
    with scratch() as folder, Storefront() as site:
        os.environ["SHOPMEM_ADMIN_TOKEN"], now = ADMIN, time.time()
        names = ["manga", *(f"shop{number}" for number in range(1, stores))]
        write_config(folder, products=SAMPLE_SHOP.read_text(), stores=names, store={"origins": [site.url]})
        queries = grow_catalog(folder / "products.csv", products)
        (folder / "cases.jsonl").write_text(json.dumps(CASE))

        def command(*words, runs=3):
            line = [sys.executable, "-m", "shopmem", *words]
            options = {"cwd": folder, "input": b"DAN DA DAN?\n", "capture_output": True, "check": True}
            return timed(lambda _: asyncio.to_thread(subprocess.run, line, **options), range(runs))

        slow = {"`sync`": await command("sync", runs=1)}
        today = sessions // 30  # the rest began on other days of the month, and have no transcript left
        fill(folder / "data" / "shopmem.db", sessions - today, now - 29 * DAY, now - DAY, turns=0)
        fill(folder / "data" / "shopmem.db", today, now - 23 * HOUR, now)
        slow["`reconcile`, with its scrub"] = await command("reconcile", runs=1)
        began, one = time.perf_counter(), ("--store", "manga")
        async with started(folder, "shopmem", "serve") as server:
            slow["`serve`, until healthy"] = (time.perf_counter() - began) * 1000
            times, reference = await time_routes(server, queries)
            times["Widget, first press to greeting"] = await asyncio.to_thread(time_widget, site, server.port)
            return (
                times
                | slow
                | {
                    "`--help`": await command("--help"),
                    "`search`": await command("search", queries[0], *one),
                    "`chat`, one turn": await command("chat", *one),
                    "`eval`, one case": await command("eval", "cases.jsonl", *one),
                    "`doctor`": await command("doctor"),
                    "`export`": await command("export", reference),
                    "`forget`, with its scrub": await command("forget", reference, runs=1),
                    "`catalog`": await command("catalog", "products.csv", runs=1),
                    "`init`": await command("init", "products.csv", "--config", "new.toml", runs=1),
                    "The server's memory, in MB": server.megabytes(),
                }
            )


async def main(names):
    columns = [await measure(*SHOPS[name]) for name in names]
    print_table(["Median ms", *names], [[row, *(each[row] for each in columns)] for row in columns[0]])


if __name__ == "__main__":
    uvloop.run(main(sys.argv[1:] or list(SHOPS)))
