"""The SQL for a session and what is linked to it. Each function runs inside a transaction."""

from collections.abc import Sequence
from dataclasses import astuple
from sqlite3 import Connection
from typing import Any

from shopmem.records import Entry, Note, Session, Turn, Usage
from shopmem.storage.codec import decode_turn, encode_turn
from shopmem.storage.protocol import Counts, Stored, Tallies, TurnWrite
from shopmem.times import day_of

Key = tuple[str, str]  # the store and the reference
OWNED = "store = ?1 AND reference = ?2"
SESSION = "reference, token_hash, created_at, brief_since, subject, keep_facts, revision"
ENTRY = (
    "at, intent, outcome, hint, responder, latency_ms, input_tokens, output_tokens, cost, clicks, cart_adds"
)


def add(db: Connection, store: str, session: Session) -> None:
    db.execute(
        f"INSERT INTO sessions (store, {SESSION}) VALUES (?,?,?,?,?,?,?,?)", (store, *astuple(session))
    )


def load(db: Connection, key: Key, with_notes: bool) -> Stored | None:
    row = db.execute(f"SELECT {SESSION} FROM sessions WHERE {OWNED}", key).fetchone()
    if not row:
        return None
    turns = db.execute(f"SELECT body FROM turns WHERE {OWNED} ORDER BY seq", key)
    notes = db.execute(f"SELECT name, body, since, until FROM notes WHERE {OWNED}", key) if with_notes else ()
    return Stored(_session(row), [decode_turn(body) for (body,) in turns], [Note(*note) for note in notes])


def add_turn(db: Connection, store: str, write: TurnWrite) -> bool:
    key, turn, entry = (store, write.session.reference), write.turn, write.entry
    added = db.execute(
        f"""INSERT INTO turns (store, reference, id, said_at, body)
        SELECT store, reference, ?3, ?4, ?5 FROM sessions WHERE {OWNED}
        AND NOT EXISTS (SELECT 1 FROM turns WHERE {OWNED} AND id = ?3 AND +said_at > ?6)""",
        (*key, turn.id, turn.said_at, encode_turn(turn), write.cutoff),
    )
    if not added.rowcount:
        return False
    db.execute(
        f"""DELETE FROM turns WHERE seq IN
        (SELECT seq FROM turns WHERE {OWNED} ORDER BY seq DESC LIMIT -1 OFFSET ?3)""",
        (*key, write.window),
    )
    if write.subject is not None:
        db.execute(
            f"UPDATE sessions SET subject = ?3 WHERE {OWNED} AND revision = ?4",
            (*key, write.subject, write.session.revision),
        )
    labels = (entry.at, entry.intent, entry.outcome, entry.hint, entry.responder, entry.latency_ms)
    used = (entry.usage.input_tokens, entry.usage.output_tokens, entry.usage.cost)
    db.execute(
        f"INSERT INTO entries (store, reference, {ENTRY}) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)",
        (*key, *labels, *used, entry.clicks, entry.cart_adds),
    )
    tally(db, store, day_of(entry.at), write.tallies)
    return True


def revise(db: Connection, store: str, session: Session, notes: Sequence[Note], drop: Sequence[str]) -> bool:
    if not put_notes(db, store, session, notes, drop):
        return False
    db.execute(
        f"""UPDATE sessions SET brief_since = ?3, keep_facts = ?4, revision = revision + 1,
        subject = CASE WHEN ?3 IS NULL THEN subject END WHERE {OWNED}""",
        (store, session.reference, session.brief_since, session.keep_facts),
    )
    return True


def put_notes(
    db: Connection, store: str, session: Session, notes: Sequence[Note], drop: Sequence[str]
) -> bool:
    key = (store, session.reference)
    if db.execute(f"SELECT revision FROM sessions WHERE {OWNED}", key).fetchone() != (session.revision,):
        return False
    db.executemany(f"DELETE FROM notes WHERE {OWNED} AND name = ?3", [(*key, name) for name in drop])
    db.executemany(
        "REPLACE INTO notes (store, reference, name, body, since, until) VALUES (?,?,?,?,?,?)",
        [(*key, *astuple(note)) for note in notes],
    )
    return True


def add_action(db: Connection, key: Key, action: str) -> None:
    latest = f"SELECT max(seq) FROM entries WHERE {OWNED}"
    db.execute(f"UPDATE entries SET {action} = {action} + 1 WHERE seq = ({latest})", key)


def entries(db: Connection, key: Key) -> list[Entry]:
    rows = db.execute(f"SELECT {ENTRY} FROM entries WHERE {OWNED} ORDER BY seq", key)
    return [
        Entry(at, intent, outcome, hint, responder, latency, Usage(*used), clicks, cart_adds)
        for at, intent, outcome, hint, responder, latency, *used, clicks, cart_adds in rows
    ]


def delete(db: Connection, keys: Sequence[Key]) -> Counts:
    """Deletes sessions with their turns and notes. Their entries stay."""

    def run(sql: str) -> int:
        return max(0, db.executemany(sql, keys).rowcount)

    with_subject = run(f"DELETE FROM sessions WHERE {OWNED} AND subject IS NOT NULL")
    return Counts(
        subjects=with_subject,
        sessions=with_subject + run(f"DELETE FROM sessions WHERE {OWNED}"),
        turns=run(f"DELETE FROM turns WHERE {OWNED}"),
        notes=run(f"DELETE FROM notes WHERE {OWNED}"),
    )


def erase(db: Connection, key: Key) -> Counts:
    return delete(db, [key]) + Counts(entries=db.execute(f"DELETE FROM entries WHERE {OWNED}", key).rowcount)


def recent_turns(db: Connection, store: str, limit: int) -> list[tuple[Session, Turn]]:
    rows = db.execute(
        f"""SELECT {SESSION}, body FROM turns CROSS JOIN sessions USING (store, reference)
        WHERE store = ? ORDER BY said_at DESC, seq DESC LIMIT ?""",
        (store, limit),
    )
    return [(_session(row[:-1]), decode_turn(row[-1])) for row in rows]


def tally(db: Connection, store: str, day: int, tallies: Tallies) -> None:
    rows = [(ledger, *count) for ledger, counts in tallies.items() for count in counts.items()]
    if rows:  # one statement, because each one hands the interpreter to the event loop and waits for it
        db.execute(
            f"""INSERT INTO tallies (store, day, ledger, name, amount)
            VALUES {",".join(["(?1,?2,?,?,?)"] * len(rows))}
            ON CONFLICT DO UPDATE SET amount = amount + excluded.amount""",
            (store, day, *(value for row in rows for value in row)),
        )


def _session(row: Sequence[Any]) -> Session:
    reference, token_hash, created_at, brief_since, subject, keep_facts, revision = row
    return Session(reference, token_hash, created_at, brief_since, subject, bool(keep_facts), revision)
