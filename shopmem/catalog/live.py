"""A store's live catalog: the index that turns read, and when it is imported again."""

import asyncio
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from shopmem.catalog.index import FORMAT, Index
from shopmem.catalog.sync import Job, Progress, Synced, run
from shopmem.catalog.sync.process import run_in_child
from shopmem.catalog.sync.state import State, read_state
from shopmem.config import StoreConfig
from shopmem.errors import StorageUnavailable, SyncError
from shopmem.logs import log
from shopmem.storage.protocol import Storage
from shopmem.times import MINUTE, Now

LOOK_EVERY = 0.5  # seconds between looks for a sync made by another process
SETTLE = 10  # a request waits this long for others, as an edit of many products sends many
LONGEST_WAIT = 2 * MINUTE
SMALL_FILE = 1_000_000  # bytes


@dataclass(frozen=True, slots=True)
class CatalogStatus:
    products: int
    synced_at: float | None
    error: str | None
    syncing: bool


class Catalog:
    def __init__(self, store: StoreConfig, folder: Path, storage: Storage, now: Now) -> None:
        self._store, self._storage, self._now = store, storage, now
        self._job = Job.of(store, folder)
        self._stored = State()  # as last read from the folder
        self._state = State()  # the same, with any failure that could not be written there
        self._index: Index | None = None
        self._next_look = 0.0
        self._syncing = asyncio.Lock()
        self._confirmed_at = 0.0  # when the file was last found unchanged
        self._request: bytes | None = None  # the latest that was seen
        self._waiting: tuple[float, float] | None = None  # when the first and the last unserved ones were

    @property
    def index(self) -> Index | None:
        self._look()
        return self._index

    def status(self) -> CatalogStatus:
        count = index.count if (index := self.index) else 0
        synced_at = self._state.synced_at and max(self._state.synced_at, self._confirmed_at)
        return CatalogStatus(count, synced_at, self._state.error, self._syncing.locked())

    async def start(self) -> None:
        """Imports if there is no catalog yet, or its file or settings changed. Never raises."""
        with suppress(StorageUnavailable):
            self._request = await self._storage.get(self._store.id, "sync_request")
        if not self._is_current():
            await self._sync_quietly()

    async def tick(self) -> None:
        """Syncs if it is time to, or if requests have settled. Never raises."""
        if self._syncing.locked():
            return
        if await self._is_requested():
            await self._sync_quietly()
        elif self._is_due():
            if self._job.file() and self._is_current() and not self._state.error:
                self._confirmed_at = self._now()
            else:
                await self._sync_quietly()

    async def request_sync(self) -> None:
        """Asks every server that shares this storage to sync soon."""
        await self._storage.put(self._store.id, "sync_request", secrets.token_bytes(8))

    async def sync(
        self, force: bool = False, progress: Progress = lambda done, total: None, *, serving: bool = True
    ) -> Synced:
        """Imports now. Raises `SyncError`, and then the last good catalog is still live.

        A caller that is not `serving` has no chat to stall, so a small file needs no child process.
        """
        async with self._syncing:
            began = time.monotonic()
            try:
                synced = await self._import(force, progress, serving)
            finally:
                await asyncio.to_thread(self._load)
        log.info(
            "catalog.synced",
            store=self._store.id,
            products=synced.report.products,
            skipped=synced.report.skipped.total(),
            warnings=synced.report.notes(),
            duration_ms=round((time.monotonic() - began) * 1000),
        )
        return synced

    async def _import(self, force: bool, progress: Progress, serving: bool) -> Synced:
        first_seen = await self._storage.get(self._store.id, "first_seen")
        job = replace(self._job, now=self._now(), force=force, first_seen=first_seen)
        if not serving and (file := job.file()) and file.st_size < SMALL_FILE:
            synced = await asyncio.to_thread(run, job, progress)
        else:
            synced = await run_in_child(
                replace(job, in_background=serving and self.index is not None), progress
            )
        if synced.first_seen:
            await self._storage.put(self._store.id, "first_seen", synced.first_seen)
        return synced

    async def _sync_quietly(self) -> None:
        failures = self._state.failures
        try:
            await self.sync()
        except Exception as error:  # noqa: BLE001 - the scheduler must outlive any adapter
            if isinstance(error, SyncError):
                reason = str(error)
                log.warning("catalog.sync_failed", store=self._store.id, reason=reason)
            else:
                log.exception("catalog.sync_failed", store=self._store.id)
                reason = f"The import failed: {type(error).__name__}."
            self._state = replace(self._state, tried_at=self._now(), failures=failures + 1, error=reason)

    def _is_current(self) -> bool:
        return self.index is not None and self._state.fingerprint == self._job.fingerprint()

    def _is_due(self) -> bool:
        self._look()
        wait = self._store.catalog.sync_every
        if self._state.failures:
            wait = min(wait, MINUTE * 2 ** min(self._state.failures - 1, 20))
        return self._now() >= max(self._state.tried_at or 0, self._confirmed_at) + wait

    async def _is_requested(self) -> bool:
        now = self._now()
        with suppress(StorageUnavailable):
            if (request := await self._storage.get(self._store.id, "sync_request")) != self._request:
                self._request, self._waiting = request, (self._waiting[0] if self._waiting else now, now)
        if not self._waiting or now < min(self._waiting[0] + LONGEST_WAIT, self._waiting[1] + SETTLE):
            return False
        self._waiting = None
        return True

    def _look(self) -> None:
        if time.monotonic() >= self._next_look and not (self._index and self._syncing.locked()):
            self._load()

    def _load(self) -> None:
        self._next_look = time.monotonic() + LOOK_EVERY
        state = read_state(self._job.folder)
        if state == self._stored:
            return
        if state.build and state.build != self._stored.build and state.format == FORMAT:
            try:
                self._index = Index(self._job.folder / state.build, aliases=self._store.aliases)
            except (OSError, ValueError):
                log.warning("catalog.unreadable", store=self._store.id)
                self._stored, self._state = state, State()  # which makes a sync due
                return
        self._stored = self._state = state
