"""Connections to the file: quick reads on the event loop, and one writer thread that commits in groups."""

import asyncio
import contextlib
import queue
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import sqlite_utils

from shopmem.errors import ConfigError, StorageUnavailable
from shopmem.storage.sqlite.schema import migrations

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

# A write waits out another process's scrub rather than failing.
PATIENCE = 120


@dataclass(slots=True)
class Job:
    work: Work[Any]
    done: asyncio.Future[Any]


class Database:
    def __init__(self, path: Path) -> None:
        self._path, self._closed = path, False
        with contextlib.suppress(OSError):  # SQLite then says why; it gives its log files the same mode
            path.touch(0o600, exist_ok=False)
        with self._failures(), contextlib.ExitStack() as on_failure:
            self._writer = on_failure.enter_context(contextlib.closing(self._connect()))
            self._prepare()
            self._reader = self._connect()
            on_failure.pop_all()
        self._loop = asyncio.get_running_loop()
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._writing = threading.Lock()
        self._thread = threading.Thread(target=self._commit_groups, name="sqlite-writer", daemon=True)
        self._thread.start()

    def read(self, work: Work[T]) -> T:
        """For reads by key, which take less time than a hop to a thread would. They see one snapshot."""
        with self._failures(), self._reader as connection:
            connection.execute("BEGIN")
            return work(connection)

    def rows(self, sql: str, *values: object) -> list[Any]:
        return self.read(lambda connection: connection.execute(sql, values).fetchall())

    async def scan(self, work: Work[T]) -> T:
        """For reads that may be long."""

        def run() -> T:
            with self._failures(), contextlib.closing(self._connect()) as connection:
                connection.execute("BEGIN")
                return work(connection)

        return await asyncio.to_thread(run)

    async def write(self, work: Work[T]) -> T:
        """Runs `work` in a transaction, and returns once that is on disk."""
        if self._closed:
            raise StorageUnavailable("The server is stopping.")
        done: asyncio.Future[T] = self._loop.create_future()
        self._jobs.put(Job(work, done))
        return await done

    async def scrub(self) -> None:
        """Deleted rows linger in free space and in the log until both are rewritten. Writes wait."""
        await asyncio.to_thread(self._scrub)

    async def close(self) -> None:
        self._closed = True
        self._jobs.put(None)
        await asyncio.to_thread(self._thread.join)
        with self._writing:
            self._reader.close()
            self._writer.close()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path, timeout=PATIENCE, isolation_level=None, check_same_thread=False)

    def _prepare(self) -> None:
        self._writer.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
        )
        db = sqlite_utils.Database(self._writer, execute_plugins=False)
        if len(migrations.applied(db)) > len(migrations._migrations):
            raise ConfigError(f"{self._path} was written by a newer shopmem; upgrade this one.")
        if migrations.pending(db):
            with self._writer:
                self._writer.execute("BEGIN IMMEDIATE")  # a command may be starting beside the server
                migrations.apply(db)

    def _commit_groups(self) -> None:
        while True:
            waiting = [self._jobs.get()]
            with self._writing:
                waiting += [self._jobs.get() for _ in range(self._jobs.qsize())]
                if jobs := [job for job in waiting if job]:
                    self._loop.call_soon_threadsafe(_settle, jobs, self._commit(jobs))
            if len(jobs) < len(waiting):
                return

    def _commit(self, jobs: list[Job]) -> list[Any]:
        """Each job's result or error. When a group fails, its jobs are tried alone, so none fails another."""
        try:
            with self._failures(), self._writer as connection:
                connection.execute("BEGIN IMMEDIATE")
                return [job.work(connection) for job in jobs]
        except Exception as error:  # noqa: BLE001 - raised again in the caller
            return [error] if len(jobs) == 1 else [self._commit([job])[0] for job in jobs]

    def _scrub(self) -> None:
        with self._writing, self._failures():
            try:
                self._writer.execute("VACUUM")
            finally:  # one that ran out of room leaves the disk full of log, which no turn may meet
                self._truncate_log()
        for _ in range(10 * PATIENCE):
            with self._writing, self._failures():
                if self._truncate_log():
                    return
            time.sleep(0.1)
        raise StorageUnavailable(f"Another program keeps reading {self._path}; close it and scrub again.")

    def _truncate_log(self) -> bool:
        # Behind a long reader, a checkpoint would stall writers for the whole busy timeout.
        self._writer.execute("PRAGMA busy_timeout=20")
        try:
            return not self._writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        finally:
            self._writer.execute(f"PRAGMA busy_timeout={PATIENCE * 1000}")

    @contextlib.contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise StorageUnavailable(f"Cannot use {self._path}: {error}.") from error


def _settle(jobs: list[Job], results: list[Any]) -> None:
    for job, result in zip(jobs, results, strict=True):
        if job.done.cancelled():
            continue
        if isinstance(result, Exception):
            job.done.set_exception(result)
        else:
            job.done.set_result(result)
