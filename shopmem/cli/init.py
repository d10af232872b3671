"""`shopmem init`: from a catalog to a working config."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from shopmem.cli.catalog_reading import (
    count,
    given,
    read_with_progress,
    source_options,
    store_table,
    warn,
    with_scheme,
)
from shopmem.cli.options import config_option
from shopmem.errors import ConfigError

if TYPE_CHECKING:
    from shopmem.cli.init_defaults import Clues
    from shopmem.config import Config


@click.command()
@click.argument("location", metavar="SOURCE")
@click.option("--store", "store_id", metavar="ID", help="The store's id, which the script tag names.")
@click.option("--name", help="The shop's name, as shoppers see it.")
@click.option(
    "--origin", "origins", metavar="URL", multiple=True, help="A site that may show the widget. Repeatable."
)
@click.option("--language", metavar="CODE", help="For messages whose own language is unclear, such as th.")
@source_options
@config_option
def command(
    location: str,
    store_id: str | None,
    name: str | None,
    origins: tuple[str, ...],
    language: str | None,
    config_path: Path,
    **options: Any,
) -> None:
    """Read a catalog file or shop address, and write the config.

    What is not given is worked out from the source. An existing config gets one more store.
    """
    from catalog_adapters import Source
    from shopmem.catalog.sync_source import source_settings
    from shopmem.cli.init_config import add_store
    from shopmem.cli.init_defaults import Clues, suggested_id
    from shopmem.config import load_config, parse_config

    existing = load_config(config_path).stores if config_path.exists() else {}
    if store_id in existing:
        raise ConfigError(
            f"{config_path} already has a store {store_id!r}; edit it there, or pass another --store."
        )
    typed = store_table(location, options)
    typed |= given(name=name, origins=list(map(with_scheme, origins)), language=language)
    new_id = store_id or suggested_id(typed, existing)
    store = parse_config({"stores": {new_id: typed}}, Path()).store(None)
    same = [other.id for other in existing.values() if other.catalog.source == store.catalog.source]
    if same and not store_id:
        raise ConfigError(
            f"{config_path} already reads this source, as {same[0]!r}; pass --store ID to add another."
        )

    source = Source(**source_settings(store))
    clues = Clues(read_with_progress(source, store.catalog.adapter), source)
    config = add_store(config_path, new_id, clues.defaults(new_id) | typed, store.catalog.source)
    _print_result(config, new_id, clues, config_path, added=bool(existing))


def _print_result(config: "Config", store_id: str, clues: "Clues", path: Path, *, added: bool) -> None:
    store, report = config.store(store_id), clues.source.report
    skipped = f", {report.skipped.total():,} skipped" if report.skipped else ""
    option = "" if path == Path("shopmem.toml") else f" --config {shlex.quote(str(path))}"
    which = option + (f" --store {store_id}" if added else "")
    click.echo(
        f"Read {clues.source.name}: {report.format}, {count(report.products, 'live product')}{skipped}."
    )
    warn(report)
    click.echo(f"{'Added to' if added else 'Wrote'} {path}: store {store_id}, language {store.language}.")

    gaps = {
        "origins: the widget works only on the sites listed there": not store.origins,
        "shop_url: without it, products have no links": not store.shop_url and not clues.sites,
        "currency: the source states none": not store.currency,
    }
    if any(gaps.values()):
        click.secho(f"\nTo fill in, in {path}:", bold=True)
        click.echo("\n".join(f"  {gap}" for gap, is_open in gaps.items() if is_open))

    server = (config.public_url or "http://127.0.0.1:8000").rstrip("/")
    click.secho("\nPut this in your shop's pages, before </body>:", bold=True)
    click.echo(f'  <script src="{server}/widget.js" data-store="{store_id}" async></script>')
    if not config.public_url:
        click.echo("  Once the server is public, use its https address there.")
    click.secho("\nNext:", bold=True)
    steps = {
        f"shopmem serve{option}": "start the server",
        f"shopmem chat{which}": "try it in the terminal",
        f"shopmem catalog{which}": "see how the catalog was understood",
    }
    for step, purpose in steps.items():
        click.echo(f"  {step.ljust(max(map(len, steps)))}  # {purpose}")
