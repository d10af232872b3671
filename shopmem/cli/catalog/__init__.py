"""`shopmem catalog`: shows how a source is understood."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from shopmem.cli.options import config_option, json_option, store_option
from shopmem.cli.output import read_with_progress, warn
from shopmem.cli.source_options import source_options, store_table

if TYPE_CHECKING:
    from catalog_adapters import Product
    from shopmem.config import StoreConfig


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
    from shopmem.catalog.source_settings import source_settings
    from shopmem.cli.catalog.summary import print_summary

    store = _store(store_table(location, options), store_id, config_path)
    source = Source(**source_settings(store))
    products = read_with_progress(source, store.catalog.adapter)
    if as_json:
        _print_json(products)
        for skipped in source.report.skipped_lines():
            click.echo(skipped, err=True)
    else:
        print_summary(products, source.report, source.name)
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
