from pathlib import Path

import click

from shopmem.cli.options import config_option


@click.command("serve")
@config_option
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="The port.")
def command(config_path: Path, host: str, port: int) -> None:
    """Run the server and its scheduler."""
    from shopmem.config import load_config

    config = load_config(config_path)

    from shopmem.web.server import serve

    serve(config, host, port)
