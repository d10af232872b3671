import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from shopmem.cli.options import config_option, json_option
from shopmem.cli.running import run_with_app

if TYPE_CHECKING:
    from shopmem.app import App


@click.command("reconcile")
@config_option
@click.option("--dry-run", is_flag=True, help="Count what has expired, and change nothing.")
@json_option
def command(config_path: Path, dry_run: bool, as_json: bool) -> None:
    """Apply the three clocks now, then scrub."""
    from shopmem import retention
    from shopmem.logs import configure_logs

    async def work(app: "App") -> retention.Report:
        configure_logs()
        report = await app.reconcile(dry_run)
        if not dry_run:
            await retention.scrub(app.storage, app.now())
        return report

    report = run_with_app(config_path, work)
    if as_json:
        click.echo(json.dumps({"event": "retention.reconciled", **asdict(report), "dry_run": dry_run}))
        return
    click.echo(
        f"{'Would delete' if dry_run else 'Deleted'} {report.transcripts_expired:,} turns, "
        f"{report.subjects_expired:,} subjects and {report.sessions_expired:,} sessions, and "
        f"{'anonymise' if dry_run else 'anonymised'} {report.conversations_anonymised:,} turns of the "
        f"conversation record." + ("" if dry_run else f" Overdue: {report.overdue:,}.")
    )
