"""One store's memory of its shoppers: sessions, their transcripts and their subjects."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from typing import Literal
from weakref import WeakValueDictionary

from shopmem.errors import SessionEnded
from shopmem.memory.clocks import Clocks, note_is_live, session_is_live, turn_is_live
from shopmem.memory.recall import FACT, Recall
from shopmem.memory.tokens import hash_of, new_token, reference_of
from shopmem.memory.totals import Meter, turn_tallies, usage_totals
from shopmem.records import Entry, Note, Session, Turn
from shopmem.storage.protocol import SERVER, Counts, Storage, TurnWrite
from shopmem.times import Now, day_of

WINDOW = 6  # turns, which is 12 messages
LAYERED_WINDOW = 200


class Memory:
    """Every read ignores what has expired, so a dead scheduler cannot extend a clock."""

    def __init__(self, store: str, clocks: Clocks, storage: Storage, now: Now, layered: bool = False) -> None:
        self.store, self.clocks, self.storage, self.now = store, clocks, storage, now
        self.meter = Meter()
        self._layered, self._window = layered, LAYERED_WINDOW if layered else WINDOW
        self._speaking: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def open(self, remember: bool = True) -> tuple[str, Recall]:
        """A new session and its token, which is not kept."""
        token, now = new_token(), self.now()
        token_hash = hash_of(token)
        session = Session(reference_of(token_hash), token_hash, now, brief_since=None if remember else now)
        await self.storage.add_session(self.store, session, self.clocks.backstop(session, now))
        return token, Recall(session, self.clocks.session_end(session))

    async def recall(self, token: str) -> Recall:
        token_hash = hash_of(token)
        recall = await self.look_up(reference_of(token_hash))
        if not recall or not hmac.compare_digest(recall.session.token_hash, token_hash):
            raise SessionEnded
        return recall

    async def look_up(self, reference: str, *, whole: bool = False) -> Recall | None:
        """For the owner. A reference opens nothing to a shopper.

        `whole` adds what is still live from when the store was layered, and that a turn no longer uses.
        """
        stored = await self.storage.load(self.store, reference, notes=whole or self._layered)
        cutoffs = self.clocks.cutoffs(self.now())
        if not stored or not session_is_live(stored.session, cutoffs):
            return None
        turns = [turn for turn in stored.turns if turn_is_live(turn, cutoffs)]
        turns = turns if whole else turns[-self._window :]
        notes = [note for note in stored.notes if note_is_live(note, cutoffs)]
        return Recall(stored.session, self.clocks.session_end(stored.session), tuple(turns), tuple(notes))

    def floor(self, token: str) -> asyncio.Lock:
        """Held for a whole turn, so that two tabs take turns and each sees the other's."""
        return self._speaking.setdefault(token, asyncio.Lock())

    async def save(self, recall: Recall, turn: Turn, entry: Entry, subject: str | None) -> bool:
        """Saves the turn whole. False if its session has ended meanwhile, or its id is taken."""
        session, cutoffs = recall.session, self.clocks.cutoffs(self.now())
        write = TurnWrite(
            session=session,
            turn=turn,
            cutoff=cutoffs.transcript,
            window=self._window,
            subject=subject if session.remember else None,
            entry=entry,
            tallies=turn_tallies(recall, entry, subject),
            backstop=self.clocks.backstop(session, turn.said_at),
        )
        if session_is_live(session, cutoffs) and await self.storage.add_turn(self.store, write):
            self.meter.add(write.tallies["totals"])
            return True
        await self.tally(usage_totals(entry.usage))
        return False

    async def tally(self, totals: dict[str, int]) -> None:
        """Adds to today's totals what no saved turn carries."""
        self.meter.add(totals)
        await self.storage.tally(self.store, day_of(self.now()), {"totals": totals})

    async def set_consent(self, token: str, remember: bool) -> None:
        """Without consent the subject and facts are erased, and the session ends one transcript from now."""
        while True:  # until it reads as wanted, since a fact can arrive between a read and its write
            session = (await self.recall(token)).session
            facts = [] if remember else await self._fact_names(session)
            if session.remember == remember and not facts:
                return
            brief_since = None if remember else session.brief_since or self.now()
            changed = replace(session, brief_since=brief_since, keep_facts=False)
            await self.revise(changed, drop=facts, erases=not remember)

    async def revise(
        self, session: Session, notes: Sequence[Note] = (), drop: Sequence[str] = (), erases: bool = False
    ) -> bool:
        """A change that the shopper made, which voids work in flight. False if another came first."""
        backstop = self.clocks.backstop(session, self.now())
        async with self._erasing() if erases else nullcontext():
            return await self.storage.revise_session(self.store, session, notes, drop, backstop)

    async def put_notes(self, session: Session, notes: Sequence[Note], drop: Sequence[str]) -> bool:
        """False, with nothing written, if the session has been erased or revised since it was read."""
        backstop = self.clocks.backstop(session, self.now())
        return await self.storage.put_notes(self.store, session, notes, drop, backstop)

    async def count_action(self, recall: Recall, action: Literal["clicks", "cart_adds"]) -> None:
        await asyncio.gather(
            self.storage.add_action(self.store, recall.session.reference, action),
            self.tally({action: 1}),
        )

    async def entries(self, reference: str) -> list[Entry]:
        """The conversation record, which outlasts its session."""
        cutoff = self.clocks.anonymise.cutoff(self.now())
        return [entry for entry in await self.storage.entries(self.store, reference) if entry.at > cutoff]

    async def recent_turns(self, limit: int) -> list[tuple[Session, Turn]]:
        """The store's live turns, newest first."""
        found = await self.storage.recent_turns(self.store, limit)
        cutoffs = self.clocks.cutoffs(self.now())
        return [
            (who, turn)
            for who, turn in found
            if session_is_live(who, cutoffs) and turn_is_live(turn, cutoffs)
        ]

    async def forget(self, reference: str) -> Counts:
        """Erases the session and all that is linked to it. Work in flight then finds nothing to write to."""
        async with self._erasing():
            return await self.storage.erase(self.store, reference)

    async def _fact_names(self, session: Session) -> list[str]:
        """In any store: it may have been layered before."""
        stored = await self.storage.load(self.store, session.reference, notes=True)
        return [note.name for note in stored.notes if note.name.startswith(FACT)] if stored else []

    @asynccontextmanager
    async def _erasing(self) -> AsyncIterator[None]:
        """Brings the next scrub forward: before, in case we die, and after, in case one has just begun."""
        await self.storage.put(SERVER, "erased_at", str(self.now()).encode())
        yield
        await self.storage.put(SERVER, "erased_at", str(self.now()).encode())
