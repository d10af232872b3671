from pathlib import Path
from typing import TYPE_CHECKING

import click

from shopmem.cli.options import config_option
from shopmem.cli.references import any_store_option, places, reference_argument
from shopmem.cli.running import run_with_app

if TYPE_CHECKING:
    from shopmem.app import App


@click.command("export")
@reference_argument
@any_store_option
@config_option
def command(words: tuple[str, ...], store_id: str | None, config_path: Path) -> None:
    """Print all that is kept about one shopper, as JSON."""
    from shopmem.memory.rights import as_json, find
    from shopmem.memory.tokens import parse_reference

    reference = parse_reference(" ".join(words))

    async def work(app: "App") -> bytes:
        return as_json(await find(await places(app, store_id), reference))

    click.echo(run_with_app(config_path, work), nl=False)
