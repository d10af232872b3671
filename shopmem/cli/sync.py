"""`shopmem sync`: imports catalogs now."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from shopmem.cli.options import config_option
from shopmem.cli.output import progress_bar, warn
from shopmem.errors import SyncError
from shopmem.plurals import plural

if TYPE_CHECKING:
    from shopmem.app import App
    from shopmem.store import Store


@click.command()
@click.option(
    "--force", is_flag=True, help="Accept a source that is cut short or has shrunk by more than half."
)
@click.option("--store", "store_id", metavar="ID", help="Only this store.")
@config_option
def command(force: bool, store_id: str | None, config_path: Path) -> None:
    """Import catalogs now. A running server picks the result up."""
    from shopmem.cli.running import run_with_app

    async def work(app: "App") -> None:
        names = [app.config.store(store_id).id] if store_id else list(app.stores)
        failures = []
        for name in names:
            try:
                await _sync(app.stores[name], force)
            except SyncError as error:
                kept = " The last good catalog is still live." if app.stores[name].catalog.index else ""
                failures.append(f"{name}: {error}{kept}")
        if failures:
            raise SyncError(" ".join(failures))

    run_with_app(config_path, work)


async def _sync(store: "Store", force: bool) -> None:
    began = time.monotonic()
    with progress_bar(f"Importing {store.config.id}") as progress:
        synced = await store.catalog.sync(force, progress, serving=False)
    report = synced.report
    change = f" (was {synced.before:,})" if synced.before not in (0, report.products) else ""
    click.echo(
        f"{store.config.id}: {plural(report.products, 'product')}{change} in {time.monotonic() - began:.1f} s"
    )
    for line in report.skipped_lines():
        click.echo(f"  {line}")
    warn(report)
