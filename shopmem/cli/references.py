"""What `export` and `forget` share: the reference, and where to look for it."""

from typing import TYPE_CHECKING

import click

from shopmem.errors import ConfigError

if TYPE_CHECKING:
    from shopmem.app import App
    from shopmem.memory.sessions import Memory

# Several words, so that a reference read out in groups needs no quotes.
reference_argument = click.argument("words", metavar="REFERENCE", nargs=-1, required=True)
any_store_option = click.option("--store", "store_id", metavar="ID", help="Look only in this store.")


async def places(app: "App", store_id: str | None) -> "dict[str, Memory]":
    memories = await app.memories()
    if store_id and store_id not in memories:
        raise ConfigError(f"There is no store {store_id!r}; pass --store with one of: {', '.join(memories)}.")
    return {store_id: memories[store_id]} if store_id else memories
