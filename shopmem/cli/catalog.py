"""`shopmem catalog`: shows how a source is understood."""

import sys
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from shopmem.cli.catalog_reading import count, price_of, read_with_progress, source_options, store_table, warn
from shopmem.cli.options import config_option, json_option, store_option

if TYPE_CHECKING:
    from rich.table import Table

    from catalog_adapters import Product, Report
    from shopmem.config import StoreConfig

SAMPLE = 8
STOCK = {True: "in stock", False: "sold out", None: "stock unknown"}


@click.command()
@click.argument("location", metavar="[SOURCE]", required=False)
@source_options
@json_option
@store_option
@config_option
def command(
    location: str | None, as_json: bool, store_id: str | None, config_path: Path, **options: Any
) -> None:
    """Show how a catalog file or shop address is understood.

    It changes nothing and needs no config. Without SOURCE it reads a configured store's.
    """
    from catalog_adapters import Source
    from shopmem.catalog.sync_source import source_settings

    store = _store(store_table(location, options), store_id, config_path)
    source = Source(**source_settings(store))
    products = read_with_progress(source, store.catalog.adapter)
    if as_json:
        _print_json(products)
        for skipped in source.report.skipped_lines():
            click.echo(skipped, err=True)
    else:
        _print_summary(products, source.report, source.name)
    warn(source.report)


def _store(typed: dict[str, Any], store_id: str | None, config_path: Path) -> "StoreConfig":
    """What was typed, over the settings of the configured store that it is about, if there is one."""
    from shopmem.config import load_config, parse_config

    if "source" in typed.get("catalog", {}) and not (store_id and config_path.exists()):
        return parse_config({"stores": {store_id or "shop": typed}}, Path()).store(None)
    known = load_config(config_path).store(store_id)
    catalog = known.catalog.model_dump(exclude={"sync_every"}) | typed.get("catalog", {})
    table = known.model_dump(include={"currency", "shop_url"}) | typed | {"catalog": catalog}
    return parse_config({"stores": {known.id: table}}, Path()).store(None)


def _print_json(products: Iterable["Product"]) -> None:
    import orjson

    from shopmem.times import rfc3339

    now = time.time()
    for product in products:
        searched = {name: getattr(product, name) for name in ("description", "brand", "categories", "tags")}
        created = None if product.created is None else rfc3339(product.created)
        sys.stdout.buffer.write(orjson.dumps(product.public(now) | searched | {"created": created}) + b"\n")
    sys.stdout.buffer.flush()


def _print_summary(products: Iterable["Product"], report: "Report", name: str) -> None:
    from rich.console import Console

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
    console.print(f"{count(report.products, 'live product')}, {count(facts.pop('variants'), 'variant')}")
    console.print(", ".join(f"{number:,} {fact}" for fact, number in sorted(facts.items())))
    for table in (_columns(report), _sample(sample, now), _skipped(report)):
        if table.rows:
            console.print("", table)
    if facts["with no link"] == report.products:
        console.print(
            "\nNo product has a link. "
            "--shop-url makes them for a platform's export, --product-url for any file."
        )


def _table(*headings: str) -> "Table":
    from rich import box
    from rich.table import Table

    return Table(*headings, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def _columns(report: "Report") -> "Table":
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
    from catalog_adapters.values.text import line

    more = f", and {len(headings) - most} more" if len(headings) > most else ""
    return ", ".join(map(line, headings[:most])) + more


def _sample(products: list["Product"], now: float) -> "Table":
    table = _table("Title", "Price", "Stock", "Variants", "Brand", "Category")
    for product in products:
        price, stock = price_of(product, now), STOCK[product.in_stock].removeprefix("stock ")
        table.add_row(
            product.title, price, stock, str(len(product.variants)), product.brand, *product.categories[:1]
        )
    return table


def _skipped(report: "Report") -> "Table":
    table = _table("Skipped", "Title", "Reason")
    for reason, total in report.skipped.most_common():
        examples = [example for example in report.examples if example.reason == reason]
        for example in examples:
            table.add_row(example.where, example.title, reason)
        if total > len(examples):
            table.add_row(f"{total - len(examples):,} more", "", reason, style="dim")
    return table
