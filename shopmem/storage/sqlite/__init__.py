"""Storage in one SQLite file. One server runs per file, so rate counters and leases stay in memory."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Literal

from shopmem.records import Entry, Note, Session, Turn
from shopmem.storage.protocol import (
    SERVER,
    Backstop,
    Counts,
    Cutoffs,
    Ledger,
    Overdue,
    Stored,
    Tallies,
    TurnWrite,
)
from shopmem.storage.sqlite import expiry, sessions
from shopmem.storage.sqlite.database import Database


class SqliteStorage:
    def __init__(self, path: Path) -> None:
        self._db = Database(path)
        self._hits: dict[float, Counter[str]] = {}  # by the end of their window
        self._leases: dict[str, tuple[str, float]] = {}

    async def add_session(self, store: str, session: Session, backstop: Backstop) -> None:
        await self._db.write(lambda db: sessions.add(db, store, session))

    async def load(self, store: str, reference: str, *, notes: bool) -> Stored | None:
        return self._db.read(lambda db: sessions.load(db, (store, reference), notes))

    async def add_turn(self, store: str, write: TurnWrite) -> bool:
        return await self._db.write(lambda db: sessions.add_turn(db, store, write))

    async def revise_session(
        self, store: str, session: Session, notes: Sequence[Note], drop: Sequence[str], backstop: Backstop
    ) -> bool:
        return await self._db.write(lambda db: sessions.revise(db, store, session, notes, drop))

    async def put_notes(
        self, store: str, session: Session, notes: Sequence[Note], drop: Sequence[str], backstop: Backstop
    ) -> bool:
        return await self._db.write(lambda db: sessions.put_notes(db, store, session, notes, drop))

    async def add_action(self, store: str, reference: str, action: Literal["clicks", "cart_adds"]) -> None:
        await self._db.write(lambda db: sessions.add_action(db, (store, reference), action))

    async def entries(self, store: str, reference: str) -> list[Entry]:
        return self._db.read(lambda db: sessions.entries(db, (store, reference)))

    async def erase(self, store: str, reference: str) -> Counts:
        return await self._db.write(lambda db: sessions.erase(db, (store, reference)))

    async def recent_turns(self, store: str, limit: int) -> list[tuple[Session, Turn]]:
        return await self._db.scan(lambda db: sessions.recent_turns(db, store, limit))

    async def sweep(self, store: str, cutoffs: Cutoffs, batch: int) -> Counts:
        swept = await self._db.write(lambda db: expiry.sweep(db, store, cutoffs, batch))
        while not swept.total and await self._db.write(
            lambda db: expiry.drop_counts(db, store, cutoffs, batch)
        ):
            pass
        return swept

    async def overdue(self, store: str, cutoffs: Cutoffs) -> Overdue:
        return await self._db.scan(lambda db: expiry.overdue(db, store, cutoffs))

    async def scrub(self) -> None:
        await self._db.scrub()

    async def risks(self) -> list[str]:
        return []

    async def add_run(self, at: float, report: str, keep_since: float) -> None:
        def append(db: Connection) -> None:
            db.execute("INSERT INTO runs (at, report) VALUES (?, ?)", (at, report))
            db.execute("DELETE FROM runs WHERE at < ?", (keep_since,))

        await self._db.write(append)

    async def runs(self, limit: int) -> list[str]:
        return [
            report for (report,) in self._db.rows("SELECT report FROM runs ORDER BY seq DESC LIMIT ?", limit)
        ]

    async def tally(self, store: str, day: int, tallies: Tallies) -> None:
        await self._db.write(lambda db: sessions.tally(db, store, day, tallies))

    async def tallies(self, store: str, ledger: Ledger, days: range) -> dict[int, dict[str, int]]:
        def by_day(db: Connection) -> dict[int, dict[str, int]]:
            found: dict[int, dict[str, int]] = {}
            sql = """SELECT day, name, amount FROM tallies
                WHERE store = ? AND ledger = ? AND day >= ? AND day < ?"""
            for day, name, amount in db.execute(sql, (store, ledger, days.start, days.stop)):
                found.setdefault(day, {})[name] = amount
            return found

        return await self._db.scan(by_day)

    async def hit(self, name: str, now: float, until: float) -> int:
        if until not in self._hits:
            self._hits = {end: hits for end, hits in self._hits.items() if end > now} | {until: Counter()}
        self._hits[until][name] += 1
        return self._hits[until][name]

    async def spend(self, store: str, names: Sequence[str], amount: int, until: float) -> list[int]:
        rows = ",".join(["(?1,?2,?3,?)"] * len(names))
        sql = f"""INSERT INTO counters (store, amount, until, name) VALUES {rows}
            ON CONFLICT DO UPDATE SET amount = amount + ?2 RETURNING name, amount"""
        totals = await self._db.write(lambda db: dict(db.execute(sql, (store, amount, until, *names))))
        return [totals[name] for name in names]

    async def get(self, store: str, name: str) -> bytes | None:
        rows = self._db.rows("SELECT value FROM settings WHERE store = ? AND name = ?", store, name)
        return rows[0][0] if rows else None

    async def put(self, store: str, name: str, value: bytes) -> None:
        sql = "REPLACE INTO settings (store, name, value) VALUES (?, ?, ?)"
        await self._db.write(lambda db: db.execute(sql, (store, name, value)).rowcount)

    async def stores(self) -> list[str]:
        return [
            store
            for (store,) in self._db.rows("SELECT DISTINCT store FROM settings WHERE store != ?", SERVER)
        ]

    async def lease(self, name: str, holder: str, now: float, until: float) -> bool:
        present, end = self._leases.get(name, (holder, now))
        if present != holder and end > now:
            return False
        self._leases[name] = (holder, until)
        return True

    async def close(self) -> None:
        await self._db.close()
