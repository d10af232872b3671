import sys
from pathlib import Path

import click

from shopmem.cli.options import config_option, json_option

COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command("doctor")
@config_option
@json_option
def command(config_path: Path, as_json: bool) -> None:
    """Check the set-up, and that no data is overdue.

    Exits 1 if a check fails. With a [model], it makes one very small call to try the key.
    """
    import asyncio
    import json
    import logging
    from dataclasses import asdict

    from shopmem.doctor import examine
    from shopmem.logs import configure_logs

    configure_logs(logging.ERROR)
    findings = asyncio.run(examine(config_path))
    failed = sum(finding.verdict == "fail" for finding in findings)
    if as_json:
        click.echo(json.dumps({"ok": not failed, "checks": [asdict(finding) for finding in findings]}))
    else:
        width = max(len(finding.check) for finding in findings)
        for finding in findings:
            verdict = click.style(f"{finding.verdict:4}", fg=COLOURS[finding.verdict], bold=True)
            click.echo(f"{verdict}  {finding.check:{width}}  {finding.detail}")
        click.echo(f"\n{failed} of {len(findings)} checks failed." if failed else "\nNo check failed.")
    sys.exit(1 if failed else 0)
