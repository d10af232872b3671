"""The three clocks.

A record holds only the moment it began. It lives for the shortest length that its clock has had since
then, so shortening a clock applies to existing data and lengthening one never revives or extends it,
and neither rewrites a row. Later records never end earlier, so one cutoff a clock says what has expired.
"""

from dataclasses import dataclass

import orjson

from shopmem.config import Lifetimes
from shopmem.records import Note, Session, Turn
from shopmem.storage.protocol import Backstop, Cutoffs, Storage


@dataclass(frozen=True, slots=True)
class Clock:
    length: float
    shorter: tuple[tuple[float, float], ...] = ()  # (until when, length) of earlier settings; both ascend

    def end(self, began: float) -> float:
        return began + next((length for until, length in self.shorter if began <= until), self.length)

    def cutoff(self, now: float) -> float:
        """What began at or before this has ended."""
        return max([now - self.length, *(min(until, now - length) for until, length in self.shorter)])

    def set_to(self, length: float, now: float) -> "Clock":
        return Clock(length, tuple(past for past in (*self.shorter, (now, self.length)) if past[1] < length))


@dataclass(frozen=True, slots=True)
class Clocks:
    transcript: Clock
    session: Clock
    anonymise: Clock

    def cutoffs(self, now: float) -> Cutoffs:
        return Cutoffs(now, self.transcript.cutoff(now), self.session.cutoff(now), self.anonymise.cutoff(now))

    def session_end(self, session: Session) -> float:
        """The subject's end too. Use never moves it."""
        end = self.session.end(session.created_at)
        return end if session.brief_since is None else min(end, self.transcript.end(session.brief_since))

    def turn_end(self, session: Session, turn: Turn) -> float:
        return min(self.transcript.end(turn.said_at), self.session_end(session))

    def note_end(self, session: Session, note: Note) -> float:
        ends = (self.session_end(session), note.until, note.since and self.transcript.end(note.since))
        return min(filter(None, ends))

    def backstop(self, session: Session, now: float) -> Backstop:
        end = self.session_end(session)
        return Backstop(min(self.transcript.end(now), end), end, self.anonymise.end(now))


def session_is_live(session: Session, cutoffs: Cutoffs) -> bool:
    brief_over = session.brief_since is not None and session.brief_since <= cutoffs.transcript
    return session.created_at > cutoffs.session and not brief_over


def turn_is_live(turn: Turn, cutoffs: Cutoffs) -> bool:
    return turn.said_at > cutoffs.transcript


def note_is_live(note: Note, cutoffs: Cutoffs) -> bool:
    within_transcript = note.since is None or note.since > cutoffs.transcript
    return within_transcript and (note.until is None or note.until > cutoffs.now)


async def load_clocks(storage: Storage, store: str, lifetimes: Lifetimes | None, now: float) -> Clocks:
    """The stored clocks, set to `lifetimes`. A store that has left the config keeps its last ones."""
    stored = orjson.loads(await storage.get(store, "clocks") or "{}")

    def clock(name: str) -> Clock:
        length = getattr(lifetimes or Lifetimes(), name)
        if name not in stored:
            return Clock(length)
        known = Clock(stored[name]["length"], tuple(map(tuple, stored[name]["shorter"])))
        return known.set_to(length, now) if lifetimes else known

    return Clocks(clock("transcript"), clock("session"), clock("anonymise"))


async def save_clocks(storage: Storage, store: str, clocks: Clocks) -> None:
    encoded = orjson.dumps(clocks)
    if await storage.get(store, "clocks") != encoded:
        await storage.put(store, "clocks", encoded)
