from pathlib import Path
from typing import TYPE_CHECKING

import click

from shopmem.cli.options import config_option
from shopmem.cli.references import any_store_option, places, reference_argument
from shopmem.cli.running import run_with_app

if TYPE_CHECKING:
    from shopmem.app import App


@click.command("forget")
@reference_argument
@click.option("--no-scrub", is_flag=True, help="Leave the scrub to the server, which runs it within an hour.")
@any_store_option
@config_option
def command(words: tuple[str, ...], no_scrub: bool, store_id: str | None, config_path: Path) -> None:
    """Erase all that is kept about one shopper, then scrub."""
    from shopmem import retention
    from shopmem.memory.rights import forget
    from shopmem.memory.tokens import parse_reference

    reference = parse_reference(" ".join(words))

    async def work(app: "App") -> None:
        store, erased = await forget(await places(app, store_id), reference)
        click.echo(f"Erased {reference} from {store}: {retention.in_words(erased)}.")
        if not no_scrub:
            await retention.scrub(app.storage, app.now())

    run_with_app(config_path, work)
