"""`shopmem search`: shows what a search finds, and whether it counts as a match."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from shopmem.cli.options import config_option, json_option, store_option
from shopmem.cli.output import product_line
from shopmem.errors import SyncError

if TYPE_CHECKING:
    from shopmem.app import App


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1, 100), default=10, show_default=True, help="Products to show.")
@json_option
@config_option
@store_option
def command(
    words: tuple[str, ...], limit: int, as_json: bool, config_path: Path, store_id: str | None
) -> None:
    """Search a store's catalog. Nothing is stored."""
    import orjson

    from shopmem.cli.running import run_with_app
    from shopmem.records import Query
    from shopmem.web.views import results_view

    async def search(app: "App") -> dict[str, Any]:
        catalog = app.stores[app.config.store(store_id).id].catalog
        await catalog.start()
        if catalog.index is None:
            raise SyncError(f"There is no catalog to search. {catalog.status().error or 'Run shopmem sync.'}")
        results = catalog.index.search(Query(" ".join(words)), app.now(), limit, fill=as_json)
        return results_view(results, app.now())

    found = run_with_app(config_path, search)
    if as_json:
        click.echo(orjson.dumps(found))
    else:
        _print(found)


def _print(found: dict[str, Any]) -> None:
    verdicts = {
        "matched": f"Matched. The subject is: {found['subject']}",
        "partial": "Partial match. These are the closest products; no subject is remembered.",
    }
    click.secho(verdicts.get(found["outcome"], "Miss. The shop has nothing like this."), bold=True)
    for number, product in enumerate(found["products"], 1):
        click.echo(f"{number:>3}. {product_line(product)}")
