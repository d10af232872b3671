"""Ranking and the verdict, on a catalog with rated queries.

The even lines of the queries were used for tuning and the odd ones held out, so each half is given apart.
"""

import argparse
import json
import math
from pathlib import Path
from statistics import mean

from benchmarks.rig import print_table, scratch
from catalog_adapters import Source, read_catalog
from shopmem.catalog.index import Index, build_index
from shopmem.records import Query


def read_queries(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def ndcg(products, ratings):
    """At 10. Ratings run from 1 to 3, and an unrated product counts as 1."""

    def gain(values):
        return sum((value - 1) / math.log2(rank + 2) for rank, value in enumerate(values[:10]))

    return gain([ratings.get(each.id, 1) for each in products]) / gain(sorted(ratings.values(), reverse=True))


def shares(results):
    outcomes = [each.outcome for each in results]
    return [f"{outcomes.count(outcome) / len(outcomes):.1%}" for outcome in ("matched", "partial", "miss")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog")
    parser.add_argument(
        "queries", type=Path, help='JSON lines: {"query": ..., "ratings": {product id: 1 to 3}}'
    )
    parser.add_argument("off_catalog", type=Path, help="things that the shop does not carry, one a line")
    parser.add_argument("--language", default="en")
    args = parser.parse_args()
    with scratch() as folder:
        build_index(read_catalog(Source(args.catalog)), folder / "index", language=args.language, now=0)
        index = Index(folder / "index", aliases={})

        def search(text):
            return index.search(Query(text), 0, 10, fill=True)

        rated, rows = read_queries(args.queries), []
        for name, part in (("Rated, tuned on", rated[0::2]), ("Rated, held out", rated[1::2])):
            results = [search(row["query"]) for row in part]
            score = mean(ndcg(each.products, row["ratings"]) for each, row in zip(results, part, strict=True))
            rows.append([name, len(part), score, *shares(results)])
        strangers = [
            search(line) for line in args.off_catalog.read_text("utf-8").splitlines() if line.strip()
        ]
        rows.append(["Off-catalog", len(strangers), "", *shares(strangers)])
    print_table(["Queries", "Count", "nDCG@10", "Matched", "Partial", "Miss"], rows)


if __name__ == "__main__":
    main()
