"""Storage in Redis 7 or Valkey, alone or as a cluster, for any number of servers.

Whatever concerns one session is one script in `lua/shard/`: one round trip, and atomic.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, Literal, Self

import orjson

from shopmem.records import Entry, Note, Session, Turn
from shopmem.storage.codec import decode_turn, encode_turn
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
from shopmem.storage.redis import files, keys, rows
from shopmem.storage.redis.address import read_address
from shopmem.storage.redis.link import Link, connect
from shopmem.times import day_of

PAGE = 100  # sessions that one script counts; turns wait behind it


class RedisStorage:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._sweeping: Counter[str] = Counter()  # by store, the shard that its sweep has reached

    @classmethod
    async def open(cls, url: str) -> Self:
        return cls(await connect(read_address(url)))

    async def add_session(self, store: str, session: Session, backstop: Backstop) -> None:
        await self._for_session(
            "add_session",
            store,
            session.reference,
            fields=rows.session_fields(session),
            created_at=session.created_at,
            brief_since=session.brief_since,
            has_subject=session.subject is not None,
            backstop=backstop,
        )

    async def load(self, store: str, reference: str, *, notes: bool) -> Stored | None:
        found = await self._for_session("load", store, reference, notes=notes)
        if not found["session"]:
            return None
        return Stored(
            rows.read_session(reference, found["session"]),
            [decode_turn(body) for _serial, body in sorted(rows.pairs(found["turns"]))],
            [rows.read_note(*note) for kind in found["notes"] for note in rows.pairs(kind)],
        )

    async def add_turn(self, store: str, write: TurnWrite) -> bool:
        written = await self._for_session(
            "add_turn",
            store,
            write.session.reference,
            revision=write.session.revision,
            turn={"id": write.turn.id, "said_at": write.turn.said_at, "body": encode_turn(write.turn)},
            cutoff=write.cutoff,
            window=write.window,
            subject=write.subject,
            entry={"at": write.entry.at, "body": rows.entry_body(write.entry)},
            day=day_of(write.entry.at),
            tallies=write.tallies,
            backstop=write.backstop,
        )
        return bool(written)

    async def revise_session(
        self, store: str, session: Session, notes: Sequence[Note], drop: Sequence[str], backstop: Backstop
    ) -> bool:
        fields = rows.consent_fields(session, session.revision + 1)
        consent = {"brief_since": session.brief_since, "fields": fields}
        return await self._change(store, session, notes, drop, backstop, consent)

    async def put_notes(
        self, store: str, session: Session, notes: Sequence[Note], drop: Sequence[str], backstop: Backstop
    ) -> bool:
        return await self._change(store, session, notes, drop, backstop, None)

    async def add_action(self, store: str, reference: str, action: Literal["clicks", "cart_adds"]) -> None:
        await self._for_session("add_action", store, reference, action=action)

    async def entries(self, store: str, reference: str) -> list[Entry]:
        found = await self._for_session("entries", store, reference)
        return [rows.read_entry(*entry) for entry in rows.pairs(found)]

    async def erase(self, store: str, reference: str) -> Counts:
        return Counts(**await self._for_session("erase", store, reference))

    async def recent_turns(self, store: str, limit: int) -> list[tuple[Session, Turn]]:
        # Sessions are dealt evenly, so twice a shard's share is nearly always deep enough.
        depth = 2 * limit // keys.SHARDS + 8
        while True:
            shards = [await self._for_shard("recent", shard, depth=depth) for shard in keys.shards(store)]
            latest = sorted((row for shard in shards for row in shard), key=_said_at, reverse=True)[:limit]
            cut_short = (shard[-1] for shard in shards if len(shard) == depth)
            if depth >= limit or all(_said_at(last) < _said_at(latest[-1]) for last in cut_short):
                return [
                    (rows.read_session(row["reference"], row["session"]), decode_turn(row["body"]))
                    for row in latest
                    if row["session"] and row["body"]
                ]
            depth *= 2

    async def sweep(self, store: str, cutoffs: Cutoffs, batch: int) -> Counts:
        shards, start = keys.shards(store), self._sweeping[store]
        order = {"cutoffs": cutoffs, "batch": batch, "first_day_kept": day_of(cutoffs.anonymise)}
        for step in range(keys.SHARDS):
            self._sweeping[store] = position = (start + step) % keys.SHARDS
            if (swept := Counts(**await self._for_shard("sweep", shards[position], **order))).total:
                return swept
        return Counts()

    async def overdue(self, store: str, cutoffs: Cutoffs) -> Overdue:
        counts, seconds = Counts(), 0
        for shard in keys.shards(store):
            offset, more = 0, True
            while more:
                page = await self._for_shard("overdue", shard, cutoffs=cutoffs, offset=offset, page=PAGE)
                counts, seconds = counts + Counts(**page["counts"]), max(seconds, page["seconds"])
                offset, more = offset + PAGE, page["more"]
        return Overdue(counts, seconds)

    async def scrub(self) -> None:
        await files.scrub(self._link)

    async def risks(self) -> list[str]:
        return await files.risks(self._link)

    async def add_run(self, at: float, report: str, keep_since: float) -> None:
        await self._link.run("add_run", [keys.RUNS], at, report, keep_since)

    async def runs(self, limit: int) -> list[str]:
        newest = await self._link.call("ZREVRANGEBYSCORE", keys.RUNS, "+inf", "-inf", "LIMIT", 0, limit)
        return [report.decode() for report in newest]

    async def tally(self, store: str, day: int, tallies: Tallies) -> None:
        await self._for_shard("tally", random.choice(keys.shards(store)), day=day, tallies=tallies)

    async def tallies(self, store: str, ledger: Ledger, days: range) -> dict[int, dict[str, int]]:
        found: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for shard in keys.shards(store):
            by_day = await self._for_shard("tallies", shard, ledger=ledger, start=days.start, stop=days.stop)
            for day, amounts in by_day.items():
                for name, amount in rows.pairs(amounts):
                    found[int(day)][name] += int(amount)
        return {day: dict(found[day]) for day in sorted(found)}

    async def hit(self, name: str, now: float, until: float) -> int:
        return int(await self._link.run("hit", [keys.hits(name, until)], math.ceil((until - now) * 1000)))

    async def spend(self, store: str, names: Sequence[str], amount: int, until: float) -> list[int]:
        counters = [keys.counter(store, name) for name in names]
        return list(await self._link.run("spend", counters, amount, math.ceil(until * 1000)))

    async def get(self, store: str, name: str) -> bytes | None:
        value: bytes | None = await self._link.call("HGET", keys.VALUES, f"{store}:{name}")
        return value

    async def put(self, store: str, name: str, value: bytes) -> None:
        await self._link.run("put", [keys.VALUES], f"{store}:{name}", value)

    async def stores(self) -> list[str]:
        names = await self._link.call("HKEYS", keys.VALUES)
        return sorted({name.decode().partition(":")[0] for name in names} - {SERVER})

    async def lease(self, name: str, holder: str, now: float, until: float) -> bool:
        return bool(await self._link.run("lease", [keys.lease(name)], holder, now, until))

    async def close(self) -> None:
        await self._link.close()

    async def _change(
        self,
        store: str,
        session: Session,
        notes: Sequence[Note],
        drop: Sequence[str],
        backstop: Backstop,
        consent: object,
    ) -> bool:
        changed = await self._for_session(
            "change",
            store,
            session.reference,
            revision=session.revision,
            notes=[rows.note_row(note) for note in notes],
            drop=list(drop),
            backstop=backstop,
            consent=consent,
        )
        return bool(changed)

    async def _for_session(self, script: str, store: str, reference: str, **args: object) -> Any:
        return await self._for_shard(script, keys.shard_of(store, reference), reference=reference, **args)

    async def _for_shard(self, script: str, shard: str, **args: object) -> Any:
        """Arguments and answer are each one JSON text, which is the least work for both sides."""
        answer = await self._link.run(f"shard/{script}", keys.declared(shard), orjson.dumps(args))
        return answer and orjson.loads(answer)


def _said_at(row: dict[str, Any]) -> float:
    return float(row["said_at"])
