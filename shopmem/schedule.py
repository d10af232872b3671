"""The server's background work, on APScheduler: reconciling, scrubbing and syncing."""

import asyncio
import socket
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from shopmem import retention
from shopmem.app import App
from shopmem.errors import StorageUnavailable
from shopmem.logs import log
from shopmem.times import MINUTE

SYNC_CHECK = 5
IMPORTS_AT_ONCE = 2
LONGEST_SCRUB = 30 * MINUTE


class Jobs:
    def __init__(self, app: App) -> None:
        self._app = app
        self._holder = f"{socket.gethostname()}:{app.config.data_dir}"  # the same after a restart
        self._running: dict[str, asyncio.Task[None]] = {}
        self._imports = asyncio.Semaphore(IMPORTS_AT_ONCE)
        self._imported: set[str] = set()
        self._stopped = False
        self.failures: Counter[str] = Counter()  # by job, since start-up
        self.expired: Counter[tuple[str, str]] = Counter()  # by store and kind of record

    @property
    def ready(self) -> bool:
        """Whether every store's first import has ended, well or not."""
        return len(self._imported) == len(self._app.stores)

    @asynccontextmanager
    async def scheduled(self) -> AsyncIterator[None]:
        """Each job runs now and then on its interval, however late, and never beside itself."""
        await self._app.adopt_clocks()
        scheduler = AsyncIOScheduler(
            timezone=UTC,
            executors={"default": DebugExecutor()},  # runs inline: a job only starts a task
            job_defaults={"misfire_grace_time": None, "coalesce": True},
        )
        interval = self._app.config.retention.reconcile_every
        for seconds, job in [
            (interval, lambda: self._start("watch", self._watch)),
            (interval, lambda: self._start("retention", self._reconcile)),
            (retention.SCRUB_CHECK, lambda: self._start("scrub", self._scrub)),
            (SYNC_CHECK, self._start_syncs),
        ]:
            scheduler.add_job(job, "interval", seconds=seconds, next_run_time=datetime.now(UTC))
        scheduler.start()
        try:
            yield
        finally:
            self._stopped = True  # the scheduler only stops later, and may yet call a job that was due
            scheduler.shutdown(wait=False)
            for task in self._running.values():
                task.cancel()
            await asyncio.gather(*self._running.values(), return_exceptions=True)

    def _start(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        job = name.partition(":")[0]

        async def run() -> None:
            try:
                await work()
            except StorageUnavailable as error:
                self.failures[job] += 1
                log.error(f"{job}.failed", reason=str(error))
            except Exception:  # noqa: BLE001 - the edge: the next run must still happen
                self.failures[job] += 1
                log.exception(f"{job}.failed")

        if not self._stopped and (name not in self._running or self._running[name].done()):
            self._running[name] = asyncio.create_task(run())

    async def _watch(self) -> None:
        """A job of its own, so that a reconciler that hangs is reported like one that was down."""
        now, standing = self._app.now(), await self._app.standing()
        if standing.last and not standing.on_schedule:
            log.warning("retention.late", seconds_since_success=round(now - standing.last.at))

    async def _reconcile(self) -> None:
        if await self._lease("reconcile", 0.9 * self._app.config.retention.reconcile_every):
            for store, figures in (await self._app.reconcile()).stores.items():
                self.expired.update({(store, kind): count for kind, count in asdict(figures.gone).items()})

    async def _scrub(self) -> None:
        app = self._app
        if sweeping := self._running.get("retention"):  # what it is deleting would else linger for a day
            await asyncio.wait([sweeping])
        if await retention.scrub_is_due(app.storage, app.now()) and await self._lease("scrub", LONGEST_SCRUB):
            await retention.scrub(app.storage, app.now())

    def _start_syncs(self) -> None:
        for name in self._app.stores:
            self._start(f"catalog:{name}", partial(self._sync, name))

    async def _sync(self, name: str) -> None:
        catalog = self._app.stores[name].catalog
        async with self._imports:
            try:
                await (catalog.tick() if name in self._imported else catalog.start())
            finally:
                self._imported.add(name)

    async def _lease(self, name: str, seconds: float) -> bool:
        now = self._app.now()
        return await self._app.storage.lease(name, self._holder, now, now + seconds)
