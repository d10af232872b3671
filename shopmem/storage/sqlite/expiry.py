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
    values = asdict(cutoffs) | {"store": store, "batch": batch}
    for table in ("turns", "notes", "entries"):
        sql = f"DELETE FROM {table} WHERE rowid IN ({_expired('rowid', table)} LIMIT :batch)"
        if deleted := db.execute(sql, values).rowcount:
            return Counts(**{table: deleted})
    ended = db.execute(f"{_expired('store, reference', 'sessions')} LIMIT :batch", values).fetchall()
    return sessions.delete(db, ended)


def drop_counts(db: Connection, store: str, cutoffs: Cutoffs, batch: int) -> bool:
    """Deletes some ended counters and old counts of subjects, and says whether there were any."""

    def drop(table: str, ended: str, cutoff: float) -> int:
        rows = f"SELECT rowid FROM {table} WHERE store = ? AND {ended} LIMIT ?"
        return db.execute(f"DELETE FROM {table} WHERE rowid IN ({rows})", (store, cutoff, batch)).rowcount

    counters = drop("counters", "until <= ?", cutoffs.now)
    return counters + drop("tallies", "ledger = 'subjects' AND day < ?", day_of(cutoffs.anonymise)) > 0


def overdue(db: Connection, store: str, cutoffs: Cutoffs) -> Overdue:
    values = asdict(cutoffs) | {"store": store}
    delays = [
        f"SELECT :{cutoff} - min({column}) AS delay FROM {table} WHERE store = :store"
        for table, ends in ENDS.items()
        for column, cutoff in ends.items()
    ]
    (delay,) = db.execute(f"SELECT max(delay) FROM ({' UNION ALL '.join(delays)})", values).fetchone()
    if delay is None or delay < 0:
        return Overdue()

    def count(table: str, column: str = "rowid") -> int:
        rows = _expired(f"{column} AS counted", table)
        if table in ("turns", "notes"):  # those with time left go with their session
            rows += f""" UNION ALL SELECT rowid FROM {table} WHERE store = :store
                AND reference IN ({_expired("reference", "sessions")}) AND {_live(ENDS[table])}"""
        return int(db.execute(f"SELECT count(counted) FROM ({rows})", values).fetchone()[0])

    return Overdue(
        Counts(subjects=count("sessions", "subject"), **{table: count(table) for table in ENDS}), delay
    )


def _expired(columns: str, table: str) -> str:
    """A union, so that each column's index is used. A row appears once, under the first that ended it."""
    ends = list(ENDS[table].items())
    return " UNION ALL ".join(
        f"""SELECT {columns} FROM {table}
        WHERE store = :store AND {column} <= :{cutoff} AND {_live(dict(ends[:position]))}"""
        for position, (column, cutoff) in enumerate(ends)
    )


def _live(ends: dict[str, str]) -> str:
    return " AND ".join(f"({column} <= :{cutoff}) IS NOT TRUE" for column, cutoff in ends.items()) or "TRUE"
