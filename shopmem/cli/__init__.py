"""The `shopmem` command. Each subcommand is a module that parses and prints, and imports its work lazily."""

import importlib
import sys

import click

from shopmem.errors import ShopmemError

COMMANDS = (
    "demo",
    "init",
    "serve",
    "catalog",
    "sync",
    "search",
    "chat",
    "reconcile",
    "export",
    "forget",
    "doctor",
    "eval",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"shopmem.cli.{cmd_name}").command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="shopmem")
def shopmem() -> None:
    """A self-hosted shopping assistant that remembers one thing between visits."""


def main() -> None:
    try:
        shopmem()
    except ShopmemError as error:
        click.echo(f"Error: {' '.join(str(error).split())}", err=True)
        sys.exit(2)
