"""Search time beside SQLite FTS5 on the same products and queries, then what a small shop costs.

Times are CPU time. FTS5 ranks the titles that hold any word of the query by BM25, with Porter stemming.
shopmem's time also covers corrections, the verdict, the subject and loading ten products.
"""

import argparse
import gc
import random
import re
import sqlite3
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median

import psutil

from benchmarks.products import invented_products, invented_queries
from benchmarks.relevance import read_queries
from benchmarks.rig import CONVERSATION, SAMPLE_SHOP, percentile, print_table, scratch
from catalog_adapters import Source, read_catalog
from shopmem.catalog.index import Index, build_index
from shopmem.records import Query

SHOP_QUERIES = ["dandadan", "chainsaw man plush", "figures", "วันพีซ", "frieren vol 3", "posters", "freiren"]
LETTERS = {
    "Latin": "abcdefghijklmnopqrstuvwxyz    ",
    "Latin, no spaces": "abcdefghijklmnopqrstuvwxyz",
    "Digits and letters": "0123456789abx ",
    "Long numbers": "0123456789" * 6 + "q",
    "Thai": "กขคงจชดตทนบปพมยรลวสหอะาิีุูเแโไ่้",
    "Japanese": "あいうえおかきくけこのはをワンピースダ漫画海賊",
    "Chinese": "的一是不了人我在有他这中大来上海贼王漫画",
    "Arabic": "ابتثجحخدذرزسشصضطعفقكلمنهوي    ",
    "Emoji": "😀🎁📚👍 ",
}


class Fts5:
    def __init__(self, path, products):
        self._db = sqlite3.connect(path)
        self._db.execute("CREATE VIRTUAL TABLE products USING fts5(id UNINDEXED, title, tokenize='porter')")
        with self._db:
            self._db.executemany(
                "INSERT INTO products VALUES (?, ?)", ((each.id, each.title) for each in products)
            )
            self._db.execute("INSERT INTO products(products) VALUES ('optimize')")

    def search(self, text):
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", text)) or '""'
        return self._db.execute("SELECT * FROM products(?) ORDER BY rank LIMIT 10", [match]).fetchall()


def milliseconds(work, inputs):
    times = []
    for each in inputs:
        began = time.thread_time()
        work(each)
        times.append((time.thread_time() - began) * 1000)
    return times


def race(folder, products, queries):
    began = time.process_time()
    build_index(products, folder / "index", language="en", now=0)
    building = (time.process_time() - began) / len(products) * 1e6
    index, fts5 = Index(folder / "index", aliases={}), Fts5(folder / "fts5.db", products)
    figures = []
    for search in (fts5.search, lambda text: index.search(Query(text), 0, 10, fill=True)):
        milliseconds(search, queries[:50])
        times = milliseconds(search, queries)
        figures += [median(times), percentile(times, 0.95)]
    return [len(products), *figures, f"{figures[1] / figures[3]:.1f}x", building]


def small_shop(folder):
    build_index(read_catalog(Source(str(SAMPLE_SHOP))), folder, language="th", now=0)
    index = Index(folder, aliases={})

    def search(text):
        index.search(Query(text), 0, 4)

    def message(text):
        index.names_in(text)
        search(text)

    ordinary = mean(milliseconds(message, CONVERSATION * 50)[len(CONVERSATION) :])
    rng = random.Random(0)
    texts = {
        name: ["".join(rng.choices(letters, k=2000)) for _ in range(30)] for name, letters in LETTERS.items()
    }
    texts["The shop's own names"] = [" ".join(rng.choices(SHOP_QUERIES, k=400))[:2000] for _ in range(30)]
    costs = {name: median(milliseconds(message, each)) for name, each in texts.items()}
    rows = [(name, cost, f"{cost / ordinary:.1f}x") for name, cost in costs.items()]
    print_table(["2,000 characters of", "ms", f"Against an ordinary message ({ordinary:.2f} ms)"], rows)

    searching = mean(milliseconds(search, SHOP_QUERIES * 100))
    before, opened = psutil.Process().memory_info().rss, []
    opening = mean(milliseconds(lambda _: opened.append(Index(folder, aliases={})), range(100)))
    for each in opened:
        each.search(Query(SHOP_QUERIES[0]), 0, 4)
    kilobytes = (psutil.Process().memory_info().rss - before) / 100 / 1000
    print_table(
        ["Products", "Search, ms", "Opening the index, ms", "Memory of one more store, kB"],
        [(index.count, searching, opening, kilobytes)],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[55_000, 500_000])
    parser.add_argument(
        "--catalog", help="a real catalog, repeated to each size, in place of an invented one"
    )
    parser.add_argument("--queries", type=Path, help='JSON lines, each with a "query"')
    parser.add_argument("--count", type=int, default=500, help="how many queries")
    args = parser.parse_args()
    rows = []
    with scratch() as folder:
        small_shop(folder / "shop")
        for size in args.sizes:
            source = cycle(read_catalog(Source(args.catalog))) if args.catalog else invented_products(size)
            products = [replace(each, id=str(at)) for at, each in enumerate(islice(source, size))]
            gc.freeze()  # a server does not hold the products, so its collector never walks them
            if args.queries:
                queries = [row["query"] for row in read_queries(args.queries)][: args.count]
            else:
                queries = list(invented_queries([each.title for each in products], args.count))
            rows.append(race(folder / str(size), products, queries))
    heading = ["Products", "FTS5 p50, ms", "FTS5 p95", "shopmem p50", "shopmem p95", "p95 ratio"]
    print_table([*heading, "Indexing, µs a product"], rows)


if __name__ == "__main__":
    main()
