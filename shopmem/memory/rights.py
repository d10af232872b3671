"""Answers to a shopper's request, by reference: all that is kept, or its erasure."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import orjson

from shopmem.errors import ShopmemError
from shopmem.memory.clocks import Clocks
from shopmem.memory.sessions import Memory
from shopmem.records import Entry, Note, Session, Turn
from shopmem.storage.protocol import Counts
from shopmem.times import rfc3339

Export = dict[str, Any]


class NothingKept(ShopmemError):
    def __init__(self, reference: str) -> None:
        super().__init__(
            f"Nothing is kept under {reference}. Check the code; if it is right, "
            "its records have already been erased or anonymised."
        )


async def find(memories: Mapping[str, Memory], reference: str) -> Export:
    """A reference is random, so at most one store has it."""
    for memory in memories.values():
        if found := await export(memory, reference):
            return found
    raise NothingKept(reference)


async def forget(memories: Mapping[str, Memory], reference: str) -> tuple[str, Counts]:
    """The store that had it, and what was erased."""
    for store, memory in memories.items():
        if (erased := await memory.forget(reference)).total:
            return store, erased
    raise NothingKept(reference)


async def export(memory: Memory, reference: str) -> Export | None:
    """Like every read, it leaves out what has expired. The token's hash is left out too."""
    recall = await memory.look_up(reference, whole=True)
    entries, clocks, now = await memory.entries(reference), memory.clocks, memory.now()
    held: Export = {"session": None, "subject": None, "transcript": [], "notes": []}
    if recall:
        session = recall.session
        held = {
            "session": _session(session, clocks),
            "subject": session.subject,
            "transcript": [_turn(turn, session, clocks) for turn in recall.turns],
            "notes": [_note(note, session, clocks) for note in recall.notes],
        }
    elif not entries:
        return None
    record = [_entry(entry, clocks) for entry in entries]
    about = {"reference": reference, "store": memory.store, "exported_at": rfc3339(now)}
    return about | held | {"conversation_record": record}


def as_json(found: Export) -> bytes:
    return orjson.dumps(found, default=str, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _session(session: Session, clocks: Clocks) -> Export:
    return {
        "created_at": rfc3339(session.created_at),
        "expires_at": rfc3339(clocks.session_end(session)),
        "remember": session.remember,
        "keep_facts": session.keep_facts,
    }


def _turn(turn: Turn, session: Session, clocks: Clocks) -> Export:
    end = clocks.turn_end(session, turn)
    return asdict(turn) | {"said_at": rfc3339(turn.said_at), "expires_at": rfc3339(end)}


def _note(note: Note, session: Session, clocks: Clocks) -> Export:
    from shopmem.memory.layered.notebook import readable

    return {"name": note.name, "body": readable(note), "expires_at": rfc3339(clocks.note_end(session, note))}


def _entry(entry: Entry, clocks: Clocks) -> Export:
    fields: Export = asdict(entry) | {
        "at": rfc3339(entry.at),
        "expires_at": rfc3339(clocks.anonymise.end(entry.at)),
    }
    usage = fields.pop("usage")
    return fields | {"cost_usd": usage.pop("cost") / 1e6, **usage}
