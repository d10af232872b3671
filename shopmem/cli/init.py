"""`shopmem init`: from a catalog to a working config."""

import re
import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from shopmem.cli.options import config_option
from shopmem.cli.output import product_line, read_with_progress, warn
from shopmem.cli.source_options import given, source_options, store_table, with_scheme
from shopmem.errors import ConfigError
from shopmem.plurals import plural

if TYPE_CHECKING:
    from shopmem.config import Config
    from shopmem.onboarding.clues import Clues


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

    What is not given is worked out from the source, or asked. An existing config gets one more store.
    """
    from catalog_adapters import Source
    from shopmem.catalog.source_settings import source_settings
    from shopmem.config import load_config, origin_of, parse_config
    from shopmem.onboarding.clues import Clues, suggested_id
    from shopmem.onboarding.config_file import add_store

    existing = load_config(config_path).stores if config_path.exists() else {}
    if store_id in existing:
        raise ConfigError(
            f"{config_path} already has a store {store_id!r}; edit it there, or pass another --store."
        )
    typed = store_table(location, options)
    typed |= given(name=name, origins=list(map(with_scheme, origins)), language=language)
    address = typed["catalog"]["source"] if re.match("https?://", typed["catalog"]["source"]) else None
    names = [name, typed.get("shop_url"), *typed.get("origins", []), address]
    store = parse_config({"stores": {store_id or suggested_id(names, existing): typed}}, Path()).store(None)
    same = [other.id for other in existing.values() if other.catalog.source == store.catalog.source]
    if same and not store_id:
        raise ConfigError(
            f"{config_path} already reads this source, as {same[0]!r}; pass --store ID to add another."
        )

    source = Source(**source_settings(store))
    clues = Clues(read_with_progress(source, store.catalog.adapter), source.report)
    _print_reading(source.name, clues)
    site = source.shop_url or clues.site() or next(iter(store.origins), None)
    site = site or _ask("Your shop's address", lambda typed: origin_of(with_scheme(typed)))
    found = given(
        name=clues.name(site),
        origins=site and [origin_of(site)],
        language=clues.language(),
        currency=clues.currency() or _ask("The currency of its prices, such as USD", _currency_code),
        shop_url=site,
        policies="policies.md" if config_path.with_name("policies.md").is_file() and not existing else None,
    )
    new_id = store_id or suggested_id([*names, site], existing)
    config = add_store(config_path, new_id, found | typed, store.catalog.source)
    _print_next_steps(config, new_id, config_path, added=bool(existing))


def _ask(question: str, check: Callable[[str], str]) -> str | None:
    """Only a person at a terminal is asked."""
    while sys.stdin.isatty() and sys.stdout.isatty():
        answer = click.prompt(f"{question} (Enter to skip)", default="", show_default=False).strip()
        try:
            return check(answer) if answer else None
        except ValueError as error:
            click.echo(f"  {error}.")
    return None


def _currency_code(typed: str) -> str:
    from catalog_adapters.values.money import currency_in

    if not (code := currency_in(typed)):
        raise ValueError(f"{typed!r} does not name one currency; give its three-letter code")
    return code


def _print_reading(name: str, clues: "Clues") -> None:
    report = clues.report
    skipped = f", {report.skipped.total():,} skipped" if report.skipped else ""
    click.echo(f"Read {name}: {report.format}, {plural(report.products, 'live product')}{skipped}.")
    for product in clues.sample[:3]:
        click.echo(f"  {product_line(product.public(time.time()))}")
    warn(report)
    click.echo()


def _print_next_steps(config: "Config", store_id: str, path: Path, *, added: bool) -> None:
    from shopmem.onboarding.clues import NO_NAME

    store = config.store(store_id)
    option = "" if path == Path("shopmem.toml") else f" --config {shlex.quote(str(path))}"
    which = option + (f" --store {store_id}" if added else "")
    facts = ", ".join(filter(None, [f"language {store.language}", store.currency, *store.origins]))
    click.echo(f"{'Added to' if added else 'Wrote'} {path}: store {store_id}, {facts}.")

    gaps = {
        "name: shoppers are greeted with it": store.name == NO_NAME,
        "origins: the widget works only on the sites listed there": not store.origins,
        "shop_url: for the links that the source lacks": not store.shop_url,
        "currency: the source states none": not store.currency,
    }
    if any(gaps.values()):
        click.secho(f"\nStill to fill in, in {path}:", bold=True)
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
