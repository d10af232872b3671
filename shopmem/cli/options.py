"""Options that several commands share."""

from pathlib import Path

import click

config_option = click.option(
    "--config",
    "config_path",
    type=click.Path(dir_okay=False, path_type=Path),
    default="shopmem.toml",
    show_default=True,
    help="The config file.",
)
store_option = click.option("--store", "store_id", metavar="ID", help="Needed when there are several stores.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
