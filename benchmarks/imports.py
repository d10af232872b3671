"""Imports catalogs of three sizes beside a running server, while a shopper chats with it.

python -m benchmarks.imports [--format shopify] [SIZE ...]
"""

import argparse
import asyncio
import csv
import itertools
import logging
import random
import resource
import time

from benchmarks.rig import CONVERSATION, SAMPLE_SHOP, percentile, print_table, scratch, started
from shopmem.app import open_app
from shopmem.config import load_config
from shopmem.logs import configure_logs
from tests.support.shop import write_config

SIZES = [5_000, 50_000, 500_000]
HEADINGS = {
    "plain": "id,title,description,brand,category,tags,size,price,stock,status,image",
    "shopify": "Handle,Title,Body (HTML),Vendor,Type,Tags,Option1 Value,Variant Price,Variant Inventory Qty,"
    "Status,Image Src,Option1 Name",
}


def write_catalog(path, size, layout):
    """Made-up words, as unevenly common as real ones. A Shopify product has HTML and three variants."""
    chance = random.Random(size)
    syllables = ["".join(pair) for pair in itertools.product("bdfgklmnprstvz", "aeiou")]
    vocabulary = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(50_000)]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def words(count):
        return " ".join(chance.choices(vocabulary, cum_weights=weights, k=count))

    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(HEADINGS[layout].split(","))
        for number in range(size):
            brand, category = chance.choice(vocabulary[:500]), chance.choice(vocabulary[500:700])
            about = words(30) if layout == "plain" else f"<p>{words(15)}</p><p>{words(15)}</p>"
            offer = [f"{chance.uniform(1, 500):.2f}", chance.randrange(20)]
            head = [f"p{number}", words(6).title(), about, brand, category, words(3).replace(" ", ", ")]
            row = [*head, "S", *offer, "active", f"https://cdn.example/{number}.jpg"]
            table.writerow(row if layout == "plain" else [*row, "Size"])
            if layout == "shopify":
                table.writerows([head[0], *[""] * 5, option, *offer, "", "", ""] for option in "ML")


async def chat_until(shopper, is_over):
    """Milliseconds for each turn."""
    waits, messages = [], itertools.cycle(CONVERSATION)
    while not is_over():
        waits.append((await shopper.say(next(messages))).done)
        await asyncio.sleep(0.02)
    return waits


async def measure(folder, size, layout):
    config = write_config(folder, products=SAMPLE_SHOP.read_text())
    async with started(folder, "shopmem", "serve") as server, open_app(load_config(config)) as app:
        shopper = await server.shopper()
        for message in CONVERSATION:  # the first turns load the language packs
            await shopper.say(message)
        quiet_until = time.monotonic() + 2
        before = await chat_until(shopper, lambda: time.monotonic() > quiet_until)
        write_catalog(folder / "products.csv", size, layout)

        used, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
        sync = asyncio.create_task(app.stores["manga"].catalog.sync())
        during = await chat_until(shopper, sync.done)
        took, after = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
        assert sync.result().report.products == size

    cpu = after.ru_utime + after.ru_stime - used.ru_utime - used.ru_stime
    chat = [percentile(waits, share) for waits in (before, during) for share in (0.5, 0.99)]
    return [size, took, took / size * 1e6, cpu / size * 1e6, round(after.ru_maxrss / 1000), *chat]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", metavar="SIZE", type=int, nargs="*", default=SIZES)
    parser.add_argument("--format", choices=HEADINGS, default="plain")
    options, rows = parser.parse_args(), []
    configure_logs(logging.WARNING)
    for size in sorted(options.sizes):  # the system keeps only the highest peak so far
        with scratch() as folder:
            rows.append(asyncio.run(measure(folder, size, options.format)))
    chat = [f"Chat {when}, {share} ms" for when in ("before", "during") for share in ("p50", "p99")]
    print_table(["Products", "Seconds", "µs a product", "CPU µs a product", "Peak MB", *chat], rows)
    spread = [max(row[at] for row in rows) / min(row[at] for row in rows) for at in (2, 3)]
    print("Time per product varies {:.2f} times, and CPU time {:.2f} times.".format(*spread))


if __name__ == "__main__":
    main()
