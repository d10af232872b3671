"""Runs jobs that nobody waits for, one at a time for each session."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from shopmem.errors import StorageUnavailable
from shopmem.logs import log

T = TypeVar("T")
Job = Callable[[], Awaitable[None]]

GRACE = 2.0  # seconds for jobs to finish at shutdown


class Background:
    def __init__(self) -> None:
        self.stopping: asyncio.Future[None] = asyncio.Future()  # done when jobs should give up
        self._worker = ThreadPoolExecutor(1, "upkeep")  # its own, so that no reply queues behind it
        self._next: dict[str, Job] = {}
        self._running: dict[str, asyncio.Task[None]] = {}

    def start(self, reference: str, job: Job) -> None:
        """Of the jobs that arrive while one runs, only the last is run after it."""
        self._next[reference] = job
        if reference not in self._running:
            self._running[reference] = asyncio.create_task(self._run(reference))

    async def compute(self, work: Callable[..., T], *arguments: object) -> T:
        """Keeps a job's CPU work off the event loop."""
        return await asyncio.get_running_loop().run_in_executor(self._worker, work, *arguments)

    async def settle(self, timeout: float | None = None) -> None:
        if self._running:
            await asyncio.wait(self._running.values(), timeout=timeout)

    async def close(self) -> None:
        await self.settle(GRACE)
        self.stopping.set_result(None)
        await self.settle()
        self._worker.shutdown()

    async def _run(self, reference: str) -> None:
        while job := self._next.pop(reference, None):
            try:
                await job()
            except StorageUnavailable as error:
                log.error("storage.unavailable", reason=str(error))
            except Exception:  # noqa: BLE001 - the edge of a task
                log.exception("memory.upkeep_failed")
        del self._running[reference]
