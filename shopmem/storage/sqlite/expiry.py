"""The SQL that finds and deletes what has expired."""

from dataclasses import asdict
from sqlite3 import Connection

from shopmem.storage.protocol import Counts, Cutoffs, Overdue
from shopmem.storage.sqlite import sessions
from shopmem.times import day_of

# For each table, the columns that can end a row and the cutoff that each is held against.
ENDS = {
    "turns": {"said_at": "transcript"},
    "notes": {"since": "transcript", "until": "now"},
    "entries": {"at": "anonymise"},
    "sessions": {"created_at": "session", "brief_since": "transcript"},
}


def sweep(db: Connection, store: str, cutoffs: Cutoffs, batch: int) -> Counts:
    values = asdict(cutoffs) | {"store": store, "batch": batch, "day": day_of(cutoffs.anonymise)}
    for table in ("turns", "notes", "entries"):
        sql = f"DELETE FROM {table} WHERE rowid IN ({_expired('rowid', table)} LIMIT :batch)"
        if deleted := db.execute(sql, values).rowcount:
            return Counts(**{table: deleted})
    if ended := db.execute(f"{_expired('store, reference', 'sessions')} LIMIT :batch", values).fetchall():
        return sessions.delete(db, ended)
    db.execute("DELETE FROM counters WHERE store = :store AND until <= :now", values)
    db.execute("DELETE FROM tallies WHERE store = :store AND ledger = 'subjects' AND day < :day", values)
    return Counts()


def overdue(db: Connection, store: str, cutoffs: Cutoffs) -> Overdue:
    values = asdict(cutoffs) | {"store": store}

    def count(table: str, only: str = "1") -> int:
        rows = _expired("rowid", table)
        if table in ("turns", "notes"):
            ended = _expired("reference", "sessions")
            rows += f" UNION ALL SELECT rowid FROM {table} WHERE store = :store AND reference IN ({ended})"
        sql = f"SELECT count(*) FROM {table} WHERE rowid IN ({rows}) AND {only}"
        return int(db.execute(sql, values).fetchone()[0])

    delays = [
        db.execute(f"SELECT :{cutoff} - min({column}) FROM {table} WHERE store = :store", values).fetchone()[
            0
        ]
        for table, ends in ENDS.items()
        for column, cutoff in ends.items()
    ]
    counts = Counts(
        subjects=count("sessions", "subject IS NOT NULL"), **{table: count(table) for table in ENDS}
    )
    return Overdue(counts, max([0, *filter(None, delays)]))


def _expired(columns: str, table: str) -> str:
    """A union, so that each column's index is used. A row can appear twice."""
    return " UNION ALL ".join(
        f"SELECT {columns} FROM {table} WHERE store = :store AND {column} <= :{cutoff}"
        for column, cutoff in ENDS[table].items()
    )
