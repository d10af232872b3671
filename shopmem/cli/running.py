"""Runs a command's work against the configured app."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from shopmem.app import App

T = TypeVar("T")


def run_with_app(config_path: Path, work: "Callable[[App], Awaitable[T]]", *, with_model: bool = False) -> T:
    import asyncio
    import logging

    from shopmem.app import open_app
    from shopmem.config import load_config
    from shopmem.logs import configure_logs

    async def main() -> T:
        async with open_app(load_config(config_path), with_model=with_model) as app:
            return await work(app)

    configure_logs(logging.WARNING)
    return asyncio.run(main())
