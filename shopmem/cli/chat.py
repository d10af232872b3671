import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from shopmem.cli.options import config_option, store_option
from shopmem.cli.output import product_line
from shopmem.cli.running import run_with_app

if TYPE_CHECKING:
    from shopmem.app import App
    from shopmem.records import Turn
    from shopmem.store import Store


@click.command("chat")
@config_option
@store_option
def command(config_path: Path, store_id: str | None) -> None:
    """Chat with a store from the terminal. The session is erased when you leave."""
    run_with_app(config_path, lambda app: _converse(app, store_id), with_model=True)


async def _converse(app: "App", store_id: str | None) -> None:
    from shopmem.chat import LONGEST_MESSAGE, Message, take_turn

    store = app.stores[app.config.store(store_id).id]
    await store.catalog.start()
    token, recall = await store.memory.open()
    click.echo(store.builtin.welcome(store.catalog.index, None).text)
    try:
        while (text := _ask()) is not None:
            if len(text) > LONGEST_MESSAGE:
                click.echo(f"A message has at most {LONGEST_MESSAGE:,} characters.", err=True)
            elif text:
                _print(store, await take_turn(store, token, Message(text)))
                if store.layers:
                    await store.layers.settle()  # waiting for a line stops the event loop
    finally:
        await store.memory.forget(recall.session.reference)


def _ask() -> str | None:
    import signal

    # asyncio's own handler would hold Ctrl-C back until a line is entered.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return input("> " if sys.stdin.isatty() else "").encode(errors="replace").decode().strip()
    except (EOFError, KeyboardInterrupt):
        return None


def _print(store: "Store", turn: "Turn") -> None:
    from shopmem.web.views import turn_view

    click.echo(turn.reply)
    for number, product in enumerate(turn_view(store, turn)["products"], 1):
        click.echo(f"  {number}. {product_line(product)}")
    for link in turn.links:
        click.echo(f"  {link.label}: {link.url}")
    click.secho(f"  [{turn.intent}; outcome {turn.outcome}; hint {turn.hint}; {turn.responder}]", dim=True)
