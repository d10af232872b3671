import click


@click.command("demo")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="The port.")
@click.option("--config", hidden=True, expose_value=False)  # every command takes it; the demo reads none
def command(port: int) -> None:
    """Try it on a sample shop. Needs no config, key or network."""
    from shopmem.demo import run

    def announce(url: str) -> None:
        click.echo(f"The demo shop is at {url}\nIts dashboard is at {url.rstrip('/')}/admin")
        click.echo("Stop it with Ctrl+C. Nothing is kept.")

    run(port, announce)
