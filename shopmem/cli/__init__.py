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
        sys.exit(shopmem(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.UsageError as error:
        _fail(f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'shopmem'} --help`.")
    except ShopmemError as error:
        _fail(str(error))
    except click.Abort:
        sys.exit(130)


def _fail(message: str) -> None:
    click.echo(f"Error: {' '.join(message.split())}", err=True)
    sys.exit(2)
