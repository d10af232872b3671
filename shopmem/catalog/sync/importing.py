"""One import: reads the source, builds an index beside the live one, checks it and swaps it in."""

import secrets
from dataclasses import replace

from catalog_adapters import Source, SourceError, read_catalog
from shopmem.catalog.search.build import build_index
from shopmem.catalog.search.layout import FORMAT
from shopmem.catalog.sync.first_seen import FirstSeen
from shopmem.catalog.sync.job import Job, Progress, Synced
from shopmem.catalog.sync.state import State, locked, read_state, remove_builds, write_state
from shopmem.errors import SyncError


def run(job: Job, progress: Progress) -> Synced:
    """Blocks. Raises `SyncError`, and then the last good catalog is still live."""
    try:
        with locked(job.folder):
            return _import(job, read_state(job.folder), progress)
    except OSError as error:
        raise SyncError(f"Cannot write the catalog in {job.folder}: {error.strerror or error}.") from None
    except SyncError:
        raise
    except Exception as error:  # a bug, perhaps in the owner's adapter; the log takes one line
        from traceback import extract_tb

        place = extract_tb(error.__traceback__)[-1]
        raise SyncError(
            f"The import failed with {error!r:.200} at {place.filename}:{place.lineno}."
        ) from error


def _import(job: Job, last: State, progress: Progress) -> Synced:
    source, first_seen, fingerprint = Source(**job.source), FirstSeen(job.first_seen), job.fingerprint()
    build = job.folder / f"index-{secrets.token_hex(6)}"
    keep = {last.build}  # a server may go on reading it for a moment after the swap
    remove_builds(job.folder, keep=keep)
    try:
        build.mkdir()
        products = first_seen.dated(read_catalog(source, job.adapter), job.now)
        count = build_index(
            source.report.followed(products, progress), build, language=job.language, now=job.now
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
