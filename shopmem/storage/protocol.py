"""What a storage back end does. It keeps records, counters and a lease, and knows no rule of memory.

Records hold the moment they began, never the moment they end: `memory.clocks` turns the clocks into
cutoffs. Every method raises `StorageUnavailable` when the back end fails, and a write that returns
has been committed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from shopmem.records import Entry, Note, Session, Turn

SERVER = ""
"""The store id under which values that belong to no store are kept."""

Ledger = Literal["totals", "subjects"]
Tallies = Mapping[Ledger, Mapping[str, int]]
"""Amounts to add to a day's counts, which have no link to any session."""


@dataclass(frozen=True, slots=True)
class Cutoffs:
    """A record has expired if it began at or before its cutoff."""

    now: float  # for a note's `until`, and for counters
    transcript: float  # for turns, a note's `since` and a session's `brief_since`
    session: float
    anonymise: float  # for entries


@dataclass(frozen=True, slots=True)
class Backstop:
    """When a write's records end by today's clocks, for a back end that can also expire them itself."""

    transcript: float
    session: float
    anonymise: float


@dataclass(frozen=True, slots=True)
class Counts:
    """Records of each kind. Turns and subjects that go with their session are counted too."""

    turns: int = 0
    subjects: int = 0
    sessions: int = 0
    entries: int = 0
    notes: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(getattr(self, kind) + getattr(other, kind) for kind in self.__slots__))

    @property
    def total(self) -> int:
        return self.turns + self.subjects + self.sessions + self.entries + self.notes


@dataclass(frozen=True, slots=True)
class Overdue:
    counts: Counts = field(default_factory=Counts)
    seconds: float = 0  # how far the oldest record is behind its cutoff


@dataclass(frozen=True, slots=True)
class Stored:
    """All that is kept for a session, expired or not."""

    session: Session
    turns: Sequence[Turn] = ()  # oldest first
    notes: Sequence[Note] = ()


@dataclass(frozen=True, slots=True)
class TurnWrite:
    """Written whole or not at all."""

    session: Session  # as it was read when the turn began
    turn: Turn
    cutoff: float  # the transcript's: an expired turn does not reserve its id
    window: int  # older turns beyond this many are deleted
    subject: str | None  # replaces the session's, unless None or the session's revision has changed
    entry: Entry
    tallies: Tallies  # added to the entry's day
    backstop: Backstop


class Storage(Protocol):
    # Sessions and what is linked to them

    async def add_session(self, store: str, session: Session, backstop: Backstop) -> None: ...

    async def load(self, store: str, reference: str, *, notes: bool) -> Stored | None:
        """One consistent read."""

    async def add_turn(self, store: str, write: TurnWrite) -> bool:
        """False, with nothing written, if the session is gone or has a live turn with this id."""

    async def revise_session(
        self, store: str, session: Session, notes: Sequence[Note], drop: Sequence[str], backstop: Backstop
    ) -> bool:
        """Sets `brief_since` and `keep_facts`, puts and drops notes, and adds one to the revision.

        A session without consent loses its subject; otherwise the stored subject stays. False, with
        nothing written, if the session is gone or its revision is not `session.revision`.
        """

    async def put_notes(
        self, store: str, session: Session, notes: Sequence[Note], drop: Sequence[str], backstop: Backstop
    ) -> bool:
        """Puts and drops notes by name. False, with nothing written, as for `revise_session`."""

    async def add_action(self, store: str, reference: str, action: Literal["clicks", "cart_adds"]) -> None:
        """Adds one to that field of the latest entry, if there is one."""

    async def entries(self, store: str, reference: str) -> list[Entry]:
        """The conversation record, oldest first. It outlives the session."""

    async def erase(self, store: str, reference: str) -> Counts:
        """Deletes the session and everything under its reference, entries included."""

    async def recent_turns(self, store: str, limit: int) -> list[tuple[Session, Turn]]:
        """The store's latest turns, newest first, expired or not."""

    # Retention

    async def sweep(self, store: str, cutoffs: Cutoffs, batch: int) -> Counts:
        """Deletes some of what has expired, about `batch` records. Empty counts mean that none is left.

        Ended counters go too, uncounted, as do days of the subjects ledger before the anonymise cutoff's.
        """

    async def overdue(self, store: str, cutoffs: Cutoffs) -> Overdue:
        """What sweeping to the end would delete."""

    async def scrub(self) -> None:
        """Clears the bytes of deleted records from the files, as far as the back end can."""

    async def risks(self) -> list[str]:
        """A sentence for each of the back end's own settings that can lose data, with its fix."""

    async def add_run(self, at: float, report: str, keep_since: float) -> None:
        """Appends to the audit trail of reconciles, and drops runs from before `keep_since`."""

    async def runs(self, limit: int) -> list[str]:
        """Newest first."""

    # Counters

    async def tally(self, store: str, day: int, tallies: Tallies) -> None: ...

    async def tallies(self, store: str, ledger: Ledger, days: range) -> dict[int, dict[str, int]]:
        """By day; days with nothing are left out."""

    async def hit(self, name: str, now: float, until: float) -> int:
        """Adds one to the rate counter of this name and end, and returns it. A restart may lose it."""

    async def spend(self, store: str, names: Sequence[str], amount: int, until: float) -> list[int]:
        """Atomically adds `amount`, which may be negative, to durable counters, and returns them."""

    # Small values and the lease

    async def get(self, store: str, name: str) -> bytes | None: ...

    async def put(self, store: str, name: str, value: bytes) -> None: ...

    async def stores(self) -> list[str]:
        """Every store that a value was put for, whether or not it is still configured."""

    async def lease(self, name: str, holder: str, now: float, until: float) -> bool:
        """Takes or renews a lease. False while another holder has it."""

    async def close(self) -> None: ...
