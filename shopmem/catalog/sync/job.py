"""What an import is given, and what it gives back."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from catalog_adapters import Report
from shopmem.catalog.search.layout import FORMAT
from shopmem.catalog.source_settings import source_settings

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
