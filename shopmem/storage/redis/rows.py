"""Records as Redis holds them. Dates travel as text, which Lua's JSON would otherwise round."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from shopmem.records import Entry, Note, Session, Usage


def pairs(flat: Iterable[str]) -> Iterator[tuple[Any, Any]]:
    """Redis lists a hash as name, value, name, value."""
    items = iter(flat)
    return zip(items, items, strict=True)


def session_fields(session: Session) -> list[str]:
    subject = [] if session.subject is None else ["subject", session.subject]
    fixed = ["token_hash", session.token_hash, "created_at", repr(session.created_at)]
    return fixed + subject + consent_fields(session, session.revision)


def consent_fields(session: Session, revision: int) -> list[str]:
    brief = [] if session.brief_since is None else ["brief_since", repr(session.brief_since)]
    return ["revision", str(revision), *brief, *(["keep_facts", "1"] if session.keep_facts else [])]


def read_session(reference: str, flat: Iterable[str]) -> Session:
    fields = dict(pairs(flat))
    return Session(
        reference=reference,
        token_hash=fields["token_hash"],
        created_at=float(fields["created_at"]),
        brief_since=float(fields["brief_since"]) if "brief_since" in fields else None,
        subject=fields.get("subject"),
        keep_facts="keep_facts" in fields,
        revision=int(fields["revision"]),
    )


def note_row(note: Note) -> dict[str, object]:
    body = orjson.dumps([note.body, note.since, note.until]).decode()
    return {"name": note.name, "since": note.since, "ends": note.until, "body": body}


def read_note(name: str, body: str) -> Note:
    return Note(name, *orjson.loads(body))


def entry_body(entry: Entry) -> str:
    """Terse, because entries are most of what Redis holds, and it packs members of up to 64 bytes."""
    labels = f"{entry.intent} {entry.outcome} {entry.hint} {entry.responder}"
    used = f"{entry.usage.input_tokens} {entry.usage.output_tokens} {entry.usage.cost}"
    return f"{labels} {entry.latency_ms} {used} {entry.clicks} {entry.cart_adds}"


def read_entry(member: Any, at: str) -> Entry:
    _serial, intent, outcome, hint, responder, *numbers = member.split()
    latency_ms, *used, clicks, cart_adds = map(int, numbers)
    return Entry(float(at), intent, outcome, hint, responder, latency_ms, Usage(*used), clicks, cart_adds)
