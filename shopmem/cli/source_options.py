"""The options with which `init` and `catalog` describe a source."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from shopmem.errors import ConfigError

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
