"""The work that follows a reply: vectors, facts and the summary for one session.

Each step reads the session afresh and writes only if it is still there, unrevised, so an erasure or a
shopper's edit beats work in flight. What a step leaves undone is found again after the next turn.
"""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import TypeVar

from shopmem.logs import log
from shopmem.memory.layered import extraction, signals, summary
from shopmem.memory.layered.asking import Request
from shopmem.memory.layered.corrections import doubt
from shopmem.memory.layered.embedder import Embedder
from shopmem.memory.layered.facts import Fact, Schema
from shopmem.memory.layered.notebook import SUMMARY, Notebook, bookmark, vectors_note
from shopmem.memory.layered.passages import by_importance
from shopmem.memory.layered.recollection import split
from shopmem.memory.recall import FACT
from shopmem.memory.sessions import Memory
from shopmem.memory.totals import usage_totals
from shopmem.model.allowance import Allowance
from shopmem.model.client import Model
from shopmem.model.faults import ModelFault
from shopmem.model.money import Budget
from shopmem.model.tokens import Tokens
from shopmem.records import Note, Turn

T = TypeVar("T")

VECTORS_PER_TURN = 8
TURNS_TO_EMBED = 8  # at a time, so that one session's backlog does not hold up the others
HOPELESS = ("refusal", "cut")  # asking again about the same words would end the same way


class Overtaken(Exception):
    """The session was erased, expired or revised while the work was under way."""


@dataclass(frozen=True, slots=True)
class Upkeep:
    memory: Memory
    schema: Schema
    model: Model
    tokens: Tokens
    embedder: Embedder | None
    worker: Executor
    stopping: asyncio.Future[None]
    reference: str
    budget: Budget

    async def run(self) -> None:
        for step in (self._embed, self._extract, self._mark_doubts, self._summarise):
            more = True
            while more and not self.stopping.done() and (book := await self._read()):
                try:
                    more = await step(book)
                except Overtaken:
                    continue

    async def _embed(self, book: Notebook) -> bool:
        """Like each step, it returns whether there may be more to do."""
        if not (embedder := self.embedder):
            return False
        waiting = [turn for turn in book.turns if book.vectors(turn, embedder.id) is None]
        batch = waiting[:TURNS_TO_EMBED]
        await self._write(
            book, await self._off_loop(lambda: [_vectors(book, turn, embedder) for turn in batch])
        )
        return len(waiting) > len(batch)

    async def _extract(self, book: Notebook) -> bool:
        if not (turns := extraction.unread(book)):
            return False
        said = extraction.statements(book, turns) if book.session.remember and self.schema else []
        answer = await self._ask(extraction.request(self.schema, book.facts, said)) if said else ""
        if answer is None:
            return False
        # Another server may have read later turns meanwhile.
        if not (now := await self._read()) or now.read_until != book.read_until:
            raise Overtaken
        facts = extraction.apply(answer, self.schema, now, said)
        changed = [
            fact.note(book.session.keep_facts) for fact in facts.values() if fact not in now.facts.values()
        ]
        gone = [FACT + key for key in now.facts if key not in facts]
        replaced = [fact.value for fact in now.facts.values() if fact not in facts.values()]
        if now.summary and any(signals.holds(signals.plain(now.summary.whole), old) for old in replaced):
            gone.append(SUMMARY)  # the next step rebuilds it
        await self._write(book, [*changed, bookmark(turns[-1])], [*gone, *now.orphans()])
        return turns[-1] is not book.turns[-1]

    async def _mark_doubts(self, book: Notebook) -> bool:
        """A kept fact outlasts the sentence that corrected it, and must not then look settled again."""
        if settled := [fact for fact in book.facts.values() if not fact.doubted]:
            doubted = await self._off_loop(lambda: _doubted(book, settled))
            await self._write(book, [fact.note(book.session.keep_facts) for fact in doubted])
        return False

    async def _summarise(self, book: Notebook) -> bool:
        older, _ = split(book.turns, self.tokens)
        if summary.is_due(book.summary, older):
            passages = await self._off_loop(lambda: book.passages(older))
            answer = await self._ask(await self._off_loop(lambda: summary.request(passages, self.tokens)))
            rebuilt = await self._off_loop(
                lambda: summary.checked(answer or "", older, passages, self.tokens)
            )
            await self._write(book, [rebuilt.note()])
        return False

    async def _read(self) -> Notebook | None:
        recall = await self.memory.look_up(self.reference)
        return Notebook(recall) if recall else None

    async def _write(self, book: Notebook, notes: Sequence[Note], drop: Sequence[str] = ()) -> None:
        if (notes or drop) and not await self.memory.put_notes(book.session, notes, drop):
            raise Overtaken

    async def _ask(self, request: Request) -> str | None:
        """The answer's text. None if it is worth asking again later."""
        deadline = asyncio.get_running_loop().time() + self.model.config.timeout
        allowance = Allowance(self.budget, deadline, left=self.stopping)
        try:
            return (await self.model.call(request, allowance)).text
        except ModelFault as fault:
            if not self.stopping.done():
                log.warning("memory.upkeep_fault", store=self.memory.store, kind=fault.kind)
            return "" if fault.kind in HOPELESS else None
        finally:
            if allowance.usage.input_tokens:
                await self.memory.tally(usage_totals(allowance.usage))

    async def _off_loop(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self.worker, work)


def _doubted(book: Notebook, facts: Sequence[Fact]) -> list[Fact]:
    turns = [turn for turn in book.turns if any(turn.said_at >= fact.said_at for fact in facts)]
    said = [each for each in book.passages(turns) if each.by_shopper]
    return [replace(fact, doubted=True) for fact in facts if doubt(fact, said)]


def _vectors(book: Notebook, turn: Turn, embedder: Embedder) -> Note:
    chosen = by_importance(book.passages_in(turn))[:VECTORS_PER_TURN]
    vectors = {each.key: embedder.embed(f"{each.answers} {each.text}") for each in chosen}
    return vectors_note(turn, embedder.id, vectors)
