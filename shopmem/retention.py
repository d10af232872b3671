"""Deletes what the three clocks have ended, clears its bytes, and reports what it did."""

import time
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass

import orjson

from shopmem.logs import log
from shopmem.memory.sessions import Memory
from shopmem.plurals import plural
from shopmem.storage.protocol import SERVER, Counts, Cutoffs, Storage
from shopmem.times import DAY, HOUR, MINUTE

BATCH = 250  # records a transaction; a turn waits for at most one
AUDIT_TRAIL = 90 * DAY
SCRUB_CHECK = 5 * MINUTE


@dataclass(frozen=True, slots=True)
class Figures:
    """Transcripts and conversations are counted in turns."""

    transcripts_expired: int
    subjects_expired: int
    sessions_expired: int
    conversations_anonymised: int
    notes_expired: int
    overdue: int  # records that were past their time when the run began and are still stored
    overdue_seconds: int

    @property
    def gone(self) -> Counts:
        return Counts(
            self.transcripts_expired,
            self.subjects_expired,
            self.sessions_expired,
            self.conversations_anonymised,
            self.notes_expired,
        )


@dataclass(frozen=True, slots=True)
class Report(Figures):
    """Counts only: it is logged, and kept as the audit trail."""

    at: float
    duration_ms: int
    stores: dict[str, Figures]  # those with something to report


@dataclass(frozen=True, slots=True)
class Standing:
    """Whether the reconciler and the scrub are keeping up."""

    last: Report | None
    interval: float
    grace: float  # the longest that a record waits for a reconciler on schedule
    on_schedule: bool
    scrubbed_at: float  # 0 if never
    scrub_is_late: bool


async def reconcile(
    storage: Storage, memories: Mapping[str, Memory], now: float, dry_run: bool = False
) -> Report:
    """Idempotent, and safe beside turns and beside itself. A dry run reports what would go."""
    started, total, left, longest, stores = time.perf_counter(), Counts(), 0, 0.0, {}
    for store, memory in memories.items():
        cutoffs = memory.clocks.cutoffs(now)
        swept = Counts() if dry_run else await _sweep(storage, store, cutoffs)
        overdue = await storage.overdue(store, cutoffs)
        counts = overdue.counts if dry_run else swept
        total, left, longest = total + counts, left + overdue.counts.total, max(longest, overdue.seconds)
        if counts.total or overdue.counts.total:
            stores[store] = Figures(*_figures(counts, overdue.counts.total, overdue.seconds))
    duration_ms = round((time.perf_counter() - started) * 1000)
    report = Report(*_figures(total, left, longest), at=now, duration_ms=duration_ms, stores=stores)
    if not dry_run:
        log.info("retention.reconciled", **asdict(report))
        # Without the names of their figures, a hundred stores take a sixth of the room.
        run = asdict(report) | {"stores": {store: astuple(figures) for store, figures in stores.items()}}
        await storage.add_run(now, orjson.dumps(run).decode(), keep_since=now - AUDIT_TRAIL)
    return report


async def history(storage: Storage, limit: int) -> list[Report]:
    """The latest reports, newest first."""
    return [
        Report(**run | {"stores": {store: Figures(*figures) for store, figures in run["stores"].items()}})
        for run in map(orjson.loads, await storage.runs(limit))
    ]


async def standing(storage: Storage, interval: float, now: float) -> Standing:
    last = next(iter(await history(storage, 1)), None)
    grace = interval + min(interval, MINUTE)  # a run counts once it has ended
    scrubbed_at = await last_scrub(storage)
    scrub_is_late = now - scrubbed_at > DAY + HOUR and scrubbed_at > 0
    return Standing(last, interval, grace, bool(last and now - last.at <= grace), scrubbed_at, scrub_is_late)


def in_words(counts: Counts) -> str:
    """Such as "1 session, 6 turns"."""
    kinds = {
        "session": counts.sessions,
        "subject": counts.subjects,
        "turn": counts.turns,
        "note": counts.notes,
        "record row": counts.entries,
    }
    return ", ".join(plural(count, kind) for kind, count in kinds.items() if count)


async def scrub(storage: Storage, now: float) -> None:
    started = time.perf_counter()
    await storage.scrub()
    await storage.put(SERVER, "scrubbed_at", str(now).encode())
    log.info("retention.scrubbed", duration_ms=round((time.perf_counter() - started) * 1000))


async def last_scrub(storage: Storage) -> float:
    return float(await storage.get(SERVER, "scrubbed_at") or 0)


async def scrub_is_due(storage: Storage, now: float) -> bool:
    """Daily, and within an hour of an erasure, provided that this is asked every SCRUB_CHECK."""
    scrubbed_at = await last_scrub(storage)
    erased_since = float(await storage.get(SERVER, "erased_at") or 0) >= scrubbed_at
    return now - scrubbed_at >= (HOUR if erased_since else DAY) - 2 * SCRUB_CHECK


async def _sweep(storage: Storage, store: str, cutoffs: Cutoffs) -> Counts:
    swept = Counts()
    while (batch := await storage.sweep(store, cutoffs, BATCH)).total:
        swept += batch
    return swept


def _figures(gone: Counts, overdue: int, seconds: float) -> tuple[int, int, int, int, int, int, int]:
    return gone.turns, gone.subjects, gone.sessions, gone.entries, gone.notes, overdue, round(seconds)
