"""The counts and tables that `shopmem catalog` prints."""

import time
from collections import Counter
from collections.abc import Iterable

from rich import box
from rich.console import Console
from rich.table import Table

from catalog_adapters import Product, Report
from catalog_adapters.values.text import line
from shopmem.cli.output import price_of
from shopmem.plurals import plural

SAMPLE = 8
STOCK = {True: "in stock", False: "sold out", None: "stock unknown"}


def print_summary(products: Iterable[Product], report: Report, name: str) -> None:
    sample: list[Product] = []
    now, facts = time.time(), Counter[str]()
    for product in products:
        if len(sample) < SAMPLE:
            sample.append(product)
        facts["variants"] += len(product.variants)
        facts[STOCK[product.in_stock]] += 1
        lacks = {"price": product.price_at(now) is None, "link": not product.url, "image": not product.image}
        facts.update(f"with no {what}" for what, lacking in lacks.items() if lacking)
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(f"{name}: {report.format}", style="bold")
    console.print(f"{plural(report.products, 'live product')}, {plural(facts.pop('variants'), 'variant')}")
    console.print(", ".join(f"{number:,} {fact}" for fact, number in sorted(facts.items())))
    for table in (_columns(report), _sample(sample, now), _skipped(report)):
        if table.rows:
            console.print("", table)
    if link := next((product.url for product in sample if product.url), None):
        console.print(f"\nA link to try: {link}", soft_wrap=True)
    if facts["with no link"] == report.products:
        console.print(
            "\nNo product has a link. "
            "--shop-url makes them for a platform's export, --product-url for any file."
        )


def _table(*headings: str) -> Table:
    return Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def _columns(report: Report) -> Table:
    table = _table("Field", "From column")
    fields: dict[str, list[str]] = {}
    for field, headings in report.columns.items():
        fields.setdefault("options" if field.startswith("option") else field, []).extend(headings)
    for field, headings in fields.items():
        table.add_row(field, _first_of(headings, 4))
    if report.unused:
        table.add_row("not read", _first_of(report.unused, 12), style="dim")
    return table


def _first_of(headings: list[str], most: int) -> str:
    more = f", and {len(headings) - most} more" if len(headings) > most else ""
    return ", ".join(map(line, headings[:most])) + more


def _sample(products: list[Product], now: float) -> Table:
    table = _table("Title", "Price", "Stock", "Variants", "Brand", "Category")
    for product in products:
        price, stock = price_of(product.public(now)), STOCK[product.in_stock].removeprefix("stock ")
        table.add_row(
            product.title, price, stock, str(len(product.variants)), product.brand, *product.categories[:1]
        )
    return table


def _skipped(report: Report) -> Table:
    table = _table("Skipped", "Title", "Reason")
    for reason, total in report.skipped.most_common():
        examples = [example for example in report.examples if example.reason == reason]
        for example in examples:
            table.add_row(example.where, example.title, reason)
        if total > len(examples):
            table.add_row(f"{total - len(examples):,} more", "", reason, style="dim")
    return table
