"""The shopper's own changes to their facts, from the widget's memory panel."""

from collections.abc import Mapping
from dataclasses import replace

from shopmem.errors import FactRefused
from shopmem.memory.layered import signals
from shopmem.memory.layered.facts import Fact, Schema
from shopmem.memory.layered.notebook import BOOKMARK, Notebook
from shopmem.memory.recall import FACT
from shopmem.memory.sessions import Memory


async def edit(
    memory: Memory,
    schema: Schema,
    token: str,
    remember: bool | None,
    keep: bool | None,
    values: Mapping[str, str | None],
) -> None:
    """None leaves a switch as it is, and deletes a fact. Raises FactRefused before it changes anything."""
    session = (await memory.recall(token)).session
    now = memory.now()
    given = {key: Fact.of(schema, key, text, now) for key, text in values.items() if text and text.strip()}
    if (given or keep) and not (session.remember if remember is None else remember):
        raise FactRefused('Facts are kept only in a session with "remember": true.')
    if remember is not None:
        await memory.set_consent(token, remember)
    while keep is not None or values:
        book = Notebook(await memory.recall(token))
        if not book.session.remember or await _revise(memory, schema, book, keep, given, set(values)):
            return


async def _revise(
    memory: Memory,
    schema: Schema,
    book: Notebook,
    keep: bool | None,
    given: Mapping[str, Fact],
    changed: set[str],
) -> bool:
    session = book.session if keep is None else replace(book.session, keep_facts=keep)
    replaced = [fact for key, fact in book.facts.items() if key in changed]
    facts = {key: fact for key, fact in book.facts.items() if key not in changed} | dict(given)
    # What has outlasted its turn did so only by the shopper's yes.
    cutoff = memory.clocks.transcript.cutoff(memory.now())
    facts = {key: fact for key, fact in facts.items() if session.keep_facts or fact.since > cutoff}
    struck, outdated = book.strike([_taken_out(fact, given.get(fact.key)) for fact in replaced])
    # Every fact and the bookmark are written as read, so what was extracted since is extracted again.
    bookmark = [book.notes[BOOKMARK]] if BOOKMARK in book.notes else []
    return await memory.revise(
        session,
        notes=[*(fact.note(session.keep_facts) for fact in facts.values()), *bookmark, *struck],
        drop=[
            *(FACT + key for key in {*schema, *book.facts} - {*facts}),
            *outdated,
            *([] if bookmark else [BOOKMARK]),
        ],
        erases=bool(replaced) or not facts.keys() >= book.facts.keys(),
    )


def _taken_out(old: Fact, new: Fact | None) -> Fact:
    """The items of the old value that the new one no longer has."""
    kept = signals.plain(new.value if new else "")
    return replace(
        old, value=";".join(item for item in old.value.split(";") if signals.plain(item) not in kept)
    )
