"""One import: reads the source, builds an index beside the live one, checks it and swaps it in."""

import hashlib
import json
import os
import secrets
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from catalog_adapters import Product, Report, Source, SourceError, read_catalog
from shopmem.catalog.search.build import build_index
from shopmem.catalog.search.layout import FORMAT
from shopmem.catalog.sync_source import source_settings
from shopmem.catalog.sync_state import State, locked, read_state, remove_builds, write_state
from shopmem.errors import SyncError

if TYPE_CHECKING:
    from shopmem.config import StoreConfig

Progress = Callable[[int, int | None], None]
"""Is told how many products are done, and about how many there are."""


@dataclass(frozen=True, slots=True)
class Job:
    """Plain values, so that it can be handed to another process."""

    source: dict[str, Any]  # arguments for Source
    adapter: str | None
    language: str
    folder: Path
    now: float = 0
    force: bool = False
    in_background: bool = False  # nobody waits for it, so chat comes first
    first_seen: bytes | None = None

    @classmethod
    def of(cls, store: "StoreConfig", folder: Path) -> "Job":
        return cls(source_settings(store), store.catalog.adapter, store.language, folder)

    def file(self) -> os.stat_result | None:
        """None for a web address, or a file that is missing."""
        try:
            return Path(self.source["location"]).stat()
        except OSError:
            return None

    def fingerprint(self) -> str:
        file = self.file()
        parts = [self.source | {"token": None}, self.adapter, self.language, FORMAT]
        return hashlib.sha256(repr([parts, file and (file.st_size, file.st_mtime_ns)]).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Synced:
    report: Report
    before: int  # how many products the last catalog had
    first_seen: bytes | None = field(repr=False)  # if it changed


def run(job: Job, progress: Progress) -> Synced:
    """Blocks. Raises `SyncError`, and then the last good catalog is still live."""
    try:
        with locked(job.folder):
            return _import(job, read_state(job.folder), progress)
    except OSError as error:
        raise SyncError(f"Cannot write the catalog in {job.folder}: {error.strerror or error}.") from None


def _import(job: Job, last: State, progress: Progress) -> Synced:
    source, first_seen, fingerprint = Source(**job.source), FirstSeen(job.first_seen), job.fingerprint()
    build = job.folder / f"index-{secrets.token_hex(6)}"
    keep = {last.build}  # a server may go on reading it for a moment after the swap
    remove_builds(job.folder, keep=keep)
    try:
        build.mkdir()
        products = first_seen.dated(read_catalog(source, job.adapter), job.now)
        count = build_index(
            _counted(products, source.report, progress), build, language=job.language, now=job.now
        )
        if job.fingerprint() != fingerprint:
            raise SourceError(f"{source.name} changed while it was read; sync again when it is complete.")
        if not job.force:
            _check_complete(source, count, last)
        write_state(job.folder, State(build.name, FORMAT, count, fingerprint, job.now, job.now))
        keep.add(build.name)
    except SourceError as error:
        write_state(job.folder, replace(last, tried_at=job.now, failures=last.failures + 1, error=str(error)))
        raise SyncError(str(error)) from None
    finally:
        remove_builds(job.folder, keep=keep)
    return Synced(source.report, last.products, first_seen.changed())


def _check_complete(source: Source, count: int, last: State) -> None:
    doubt = source.report.incomplete
    if count < last.products / 2:
        doubt = f"{source.name} has shrunk by more than half, from {last.products:,} products to {count:,}."
    if doubt and last.build:
        raise SourceError(f"{doubt} If that is right, run `shopmem sync --force`.")


def _counted(products: Iterable[Product], report: Report, progress: Progress) -> Iterator[Product]:
    for done, product in enumerate(products):
        if done % 250 == 0:
            progress(done, report.expected)
        yield product


class FirstSeen:
    """When each product without a date of its own first came, which then stands in for one."""

    def __init__(self, stored: bytes | None) -> None:
        self._stored = stored
        self._known: dict[str, float] = json.loads(zlib.decompress(stored)) if stored else {}
        self._present: dict[str, float] = {}

    def dated(self, products: Iterable[Product], now: float) -> Iterator[Product]:
        for product in products:
            if product.created is None:
                self._present[product.id] = self._known.pop(product.id, now)
                product = replace(product, created=self._present[product.id])
            yield product

    def changed(self) -> bytes | None:
        # One that leaves for a while, as sold-out products do, is not new when it returns.
        absent = dict(list(self._known.items())[: len(self._present) + 1000])
        packed = zlib.compress(json.dumps(self._present | absent).encode(), 1)
        return None if packed == self._stored else packed
