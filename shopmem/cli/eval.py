import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from shopmem.cli.options import config_option, store_option
from shopmem.errors import ShopmemError

if TYPE_CHECKING:
    from shopmem.config import Config
    from shopmem.evaluation.cases import Case
    from shopmem.evaluation.playing import Played


@click.command("eval")
@click.argument("cases_path", metavar="CASES", type=click.Path(path_type=Path))
@config_option
@store_option
@click.option("--only", default="", metavar="PREFIX", help="Play only the cases whose id starts with this.")
@click.option("--builtin", is_flag=True, help="Use the built-in responder, even if a model is configured.")
@click.option(
    "--min",
    "least",
    type=click.FloatRange(0, 1),
    default=1.0,
    show_default=True,
    metavar="SHARE",
    help="The share of cases that must pass.",
)
@click.option("--verbose", "-v", is_flag=True, help="Print every message and reply.")
def command(
    cases_path: Path,
    config_path: Path,
    store_id: str | None,
    only: str,
    builtin: bool,
    least: float,
    verbose: bool,
) -> None:
    """Play scripted conversations against a store. Exits 1 if too few pass or any leaks."""
    import asyncio
    import logging

    from shopmem.config import load_config
    from shopmem.evaluation.cases import read_cases
    from shopmem.evaluation.playing import assign
    from shopmem.logs import configure_logs

    configure_logs(logging.ERROR)
    config = load_config(config_path)
    config = config.model_copy(update={"model": None}) if builtin else config
    cases = [case for case in read_cases(cases_path) if case.id.startswith(only)]
    if not (chosen := assign(cases, config, store_id)):
        raise ShopmemError(f"{cases_path} has no case that fits --only and --store.")
    results = asyncio.run(_play(config, chosen, verbose))

    for key in ("kind", "lang"):
        _print_groups(key, results)
    if skipped := len(cases) - len(chosen):
        click.echo(f"Skipped, as they are for other shops: {skipped}")
    fallbacks = _print_model_use(results) if config.model else 0
    passed, leaks = sum(not each.failures for each in results), sum(each.leaked for each in results)
    click.echo(f"Passed {passed} of {len(results)} ({passed / len(results):.1%}); leaks: {leaks}")
    sys.exit(passed / len(results) < least or leaks > 0 or fallbacks > 0)


async def _play(config: "Config", cases: "list[tuple[str, Case]]", verbose: bool) -> "list[Played]":
    from shopmem.evaluation.playing import play_all

    results = []
    async for played in play_all(config, cases):
        results.append(played)
        if verbose:
            click.secho(played.case.id, bold=True)
            for turn in played.turns:
                click.echo(f"  > {turn.message}\n  {turn.reply}")
                click.secho(f"  [{turn.intent}; outcome {turn.outcome}; hint {turn.hint}]", dim=True)
        for failure in played.failures:
            message, expected, seen = map(_quoted, (failure.message, failure.expected, failure.seen))
            label = click.style("LEAK" if failure.leak else "FAIL", fg="red")
            click.echo(f"{label} {played.case.id} at {message}: {failure.key} {expected}, but saw {seen}")
    return results


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _print_groups(key: str, results: "list[Played]") -> None:
    groups: dict[str, list[bool]] = {}
    for played in results:
        if name := getattr(played.case, key):
            groups.setdefault(name, []).append(not played.failures)
    if len(groups) > 1:
        scores = (f"{name} {sum(passes)}/{len(passes)}" for name, passes in sorted(groups.items()))
        click.echo(f"By {key}: {', '.join(scores)}")


def _print_model_use(results: "list[Played]") -> int:
    """Returns how many turns the model did not answer. They would flatter its score, so they fail the run."""
    responders = [turn.responder for played in results for turn in played.turns]
    cost = sum(played.cost for played in results) / 1e6
    click.echo(f"The model answered {responders.count('claude')} of {len(responders)} turns, for ${cost:.4f}")
    if fallbacks := responders.count("builtin"):
        click.echo("The built-in responder took the rest. Check the key and limits.daily_budget_usd.")
    return fallbacks
