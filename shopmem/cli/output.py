"""Ways of printing that several commands share."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from shopmem.errors import SyncError

if TYPE_CHECKING:
    from catalog_adapters import Product, Report, Source
    from shopmem.catalog.sync import Progress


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
            yield from source.report.followed(read_catalog(source, adapter), progress)
    except SourceError as error:
        raise SyncError(str(error)) from None


def warn(report: "Report") -> None:
    for note in report.notes():
        click.echo(f"{click.style('Warning:', fg='yellow')} {note}", err=True)


def price_of(card: dict[str, Any]) -> str:
    was = card["was_price"] and f"(was {card['was_price']})"
    return " ".join(filter(None, [card["price"], card["currency"], was])) if card["price"] else "no price"


def product_line(card: dict[str, Any]) -> str:
    return " · ".join([card["title"], price_of(card), *(["sold out"] if card["in_stock"] is False else [])])
