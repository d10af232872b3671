"""What `init`, `catalog` and `sync` share: options that describe a source, and how a reading is shown."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from shopmem.errors import ConfigError, SyncError

if TYPE_CHECKING:
    from catalog_adapters import Product, Report, Source
    from shopmem.catalog.sync import Progress

SOURCE_OPTIONS = (
    click.option("--currency", metavar="CODE", help="For prices that state none, such as USD."),
    click.option("--shop-url", metavar="URL", help="The shop's address, for products that have no link."),
    click.option("--product-url", metavar="URL", help="A pattern for links, with {id}, {sku} or {slug}."),
    click.option(
        "--column", "columns", metavar="FIELD=HEADING", multiple=True, help="Name a column. Repeatable."
    ),
    click.option("--decimal-mark", type=click.Choice([".", ","]), help="Settles prices such as 1.250."),
    click.option("--timezone", metavar="ZONE", help="For sale dates that state none, such as Asia/Bangkok."),
    click.option("--adapter", metavar="NAME", help="Skip recognising the format."),
)


def source_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(SOURCE_OPTIONS):
        command = option(command)
    return command


def store_table(location: str | None, options: dict[str, Any]) -> dict[str, Any]:
    """SOURCE and the options that were given, as a store's table in the config."""
    if wrong := [pair for pair in options["columns"] if "=" not in pair]:
        raise ConfigError(f'--column {wrong[0]} has no "="; write it like --column price="Net price".')
    columns = {
        field.strip(): heading for field, _, heading in (pair.partition("=") for pair in options["columns"])
    }
    catalog = {key: options[key] for key in ("adapter", "product_url", "decimal_mark", "timezone")}
    return given(
        currency=options["currency"],
        shop_url=options["shop_url"] and with_scheme(options["shop_url"]),
        catalog=given(source=location and _location(location), columns=columns, **catalog),
    )


def given(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def with_scheme(address: str) -> str:
    return address if "://" in address else f"https://{address}"


def _location(typed: str) -> str:
    """People type a shop's address without https://. A mistyped file name must not become one."""
    host = typed.partition("/")[0]
    is_address = host.startswith("www.") or host.endswith((".com", ".shop", ".store"))
    return with_scheme(typed) if is_address and not Path(host).exists() else typed


@contextmanager
def progress_bar(label: str) -> Iterator["Progress"]:
    """On a terminal only."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = [progress.TextColumn(label, markup=False), progress.BarColumn(), progress.MofNCompleteColumn()]
    console = Console(stderr=True)
    with progress.Progress(
        *columns, progress.TimeElapsedColumn(), console=console, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def read_with_progress(source: "Source", adapter: str | None) -> Iterator["Product"]:
    from catalog_adapters import SourceError, read_catalog

    try:
        with progress_bar(f"Reading {source.name}") as progress:
            for done, product in enumerate(read_catalog(source, adapter)):
                if done % 250 == 0:
                    progress(done, source.report.expected)
                yield product
    except SourceError as error:
        raise SyncError(str(error)) from None


def warn(report: "Report") -> None:
    for note in report.notes():
        click.echo(f"{click.style('Warning:', fg='yellow')} {note}", err=True)


def price_of(product: "Product", now: float) -> str:
    shown = product.public(now)
    was = shown["was_price"] and f"(was {shown['was_price']})"
    return " ".join(filter(None, [shown["price"], product.currency, was])) if shown["price"] else "no price"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
