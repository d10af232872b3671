"""The work that follows a reply: vectors, facts and the summary for one session.

Each step reads the session afresh and writes only if it is still there, unrevised, so an erasure or a
shopper's edit beats work in flight. What a step leaves undone is found again after the next turn.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from shopmem.logs import log
from shopmem.memory.layered import extraction, summary
from shopmem.memory.layered.asking import Request
from shopmem.memory.layered.background import Background
from shopmem.memory.layered.corrections import doubts
from shopmem.memory.layered.embedder import Embedder, Loader
from shopmem.memory.layered.facts import Fact, Schema
from shopmem.memory.layered.notebook import Notebook, bookmark, vectors_note
from shopmem.memory.layered.passages import by_importance
from shopmem.memory.layered.recollection import split
from shopmem.memory.sessions import Memory
from shopmem.memory.totals import usage_totals
from shopmem.model.allowance import Allowance
from shopmem.model.client import Model
from shopmem.model.faults import ModelFault
from shopmem.model.money import Budget
from shopmem.model.tokens import Tokens
from shopmem.records import Note, Turn

Ask = Callable[[Request], Awaitable[str | None]]

VECTORS_PER_TURN = 8
TURNS_TO_EMBED = 8  # at a time, so that one session's backlog does not hold up the others
MOST_ROUNDS = 30  # of one step; enough for a whole window of unread turns
HOPELESS = ("refusal", "cut")  # asking again about the same words would end the same way


class Overtaken(Exception):
    """The session was erased, expired or revised while the work was under way."""


@dataclass(frozen=True, slots=True)
class Upkeep:
    memory: Memory
    schema: Schema
    model: Model
    tokens: Tokens
    loader: Loader
    background: Background

    async def run(self, reference: str, budget: Budget) -> None:
        ask = partial(self._ask, budget)
        # A step returns whether it may have more to do.
        for step in (
            self._embed,
            partial(self._extract, ask),
            self._mark_doubts,
            partial(self._summarise, ask),
        ):
            for _ in range(MOST_ROUNDS):
                if self.background.stopping.done() or not (book := await self._read(reference)):
                    return
                with contextlib.suppress(Overtaken):
                    if not await step(book):
                        break

    async def _embed(self, book: Notebook) -> bool:
        if not (embedder := self.loader.embedder):
            return False
        waiting = [turn for turn in book.turns if book.vectors(turn, embedder.id) is None]
        batch = waiting[:TURNS_TO_EMBED]
        await self._write(
            book, [await self.background.compute(_vectors, book, turn, embedder) for turn in batch]
        )
        return len(waiting) > len(batch)

    async def _extract(self, ask: Ask, book: Notebook) -> bool:
        if not (turns := book.unread[: extraction.MOST_TURNS]):
            return False
        notes, drop = [bookmark(turns[-1])], book.orphans()
        if book.session.remember and self.schema and (said := extraction.statements(book, turns)):
            if (answer := await ask(extraction.request(self.schema, book.facts, said))) is None:
                return False
            # Another server may have read these turns, and later ones, meanwhile.
            fresh = await self._read(book.session.reference)
            if not fresh or fresh.bookmark != book.bookmark:
                raise Overtaken
            changed, gone = fresh.changes_to(extraction.apply(answer, self.schema, fresh, said))
            notes, drop = notes + changed, drop + gone
        await self._write(book, notes, drop)
        return len(book.unread) > len(turns)

    async def _mark_doubts(self, book: Notebook) -> bool:
        """A kept fact outlasts the sentence that corrected it, and must not then look settled again."""
        if book.facts:
            doubted = await self.background.compute(_newly_doubted, book)
            await self._write(book, [fact.note(book.session.keep_facts) for fact in doubted])
        return False

    async def _summarise(self, ask: Ask, book: Notebook) -> bool:
        (older, _), compute = split(book.turns, self.tokens), self.background.compute
        if summary.is_due(book.summary, older):
            passages = await compute(book.passages, older)
            answer = await ask(await compute(summary.request, passages, self.tokens))
            rebuilt = await compute(summary.checked, answer or "", older, passages, self.tokens)
            await self._write(book, [rebuilt.note()])
        return False

    async def _read(self, reference: str) -> Notebook | None:
        recall = await self.memory.look_up(reference)
        return Notebook(recall) if recall else None

    async def _write(self, book: Notebook, notes: Sequence[Note], drop: Sequence[str] = ()) -> None:
        if (notes or drop) and not await self.memory.put_notes(book.session, notes, drop):
            raise Overtaken

    async def _ask(self, budget: Budget, request: Request) -> str | None:
        """The answer's text. None if it is worth asking again later."""
        deadline = asyncio.get_running_loop().time() + self.model.config.timeout
        allowance = Allowance(budget, deadline, left=self.background.stopping)
        try:
            return (await self.model.call(request, allowance)).text
        except ModelFault as fault:
            if not self.background.stopping.done():
                log.warning("memory.upkeep_fault", store=self.memory.store, kind=fault.kind)
            return "" if fault.kind in HOPELESS else None
        finally:
            if allowance.usage.input_tokens:
                await self.memory.tally(usage_totals(allowance.usage))


def _newly_doubted(book: Notebook) -> list[Fact]:
    facts = book.facts.values()
    turns = [turn for turn in book.turns if any(turn.said_at >= fact.said_at for fact in facts)]
    said = [each for each in book.passages(turns) if each.by_shopper]
    return [replace(fact, doubted=True) for fact in doubts(facts, said) if not fact.doubted]


def _vectors(book: Notebook, turn: Turn, embedder: Embedder) -> Note:
    chosen = by_importance(book.passages_in(turn))[:VECTORS_PER_TURN]
    vectors = {each.key: embedder.embed(f"{each.answers} {each.text}") for each in chosen}
    return vectors_note(turn, embedder.id, vectors)
