"""A store's catalog folder: built indexes, and one small file that says which is live."""

import fcntl
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class State:
    build: str | None = None  # the live index's folder
    format: int = 0
    products: int = 0
    fingerprint: str = ""  # of the source and the settings that it was built from
    synced_at: float | None = None
    tried_at: float | None = None
    failures: int = 0  # in a row
    error: str | None = None


def read_state(folder: Path) -> State:
    """A catalog can always be imported again, so a damaged state is the same as none."""
    try:
        return State(**json.loads((folder / "state.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return State()


def write_state(folder: Path, state: State) -> None:
    """Readers see the old state or the new one. This is the swap."""
    draft = folder / "state.draft"
    with draft.open("w") as file:
        json.dump(asdict(state), file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(folder / "state.json")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One import at a time, among the server and any commands beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def remove_builds(folder: Path, *, keep: set[str | None]) -> None:
    for build in folder.glob("index-*"):
        if build.name not in keep:
            shutil.rmtree(build, ignore_errors=True)
