"""Through any history of writes, erasures and sweeps, Redis answers as SQLite does."""

import random
from dataclasses import replace

import pytest

from shopmem.records import Note, Session
from shopmem.storage import redis as redis_storage
from shopmem.storage.protocol import Cutoffs
from shopmem.storage.sqlite import SqliteStorage
from tests.storage.records import BACKSTOP, TODAY, T, load, sweep, write

pytestmark = pytest.mark.anyio

TEXTS = ["", "Frieren", "ดันดาดัน" * 9, 'a\x00"b"\\/\u2028😀', "null", "1e3"]


async def history(storage, seed):
    """Yields every answer. Moments have all their digits, which a careless script would round."""
    dice, now, known = random.Random(seed), T, []

    def earlier():
        return now - dice.uniform(0, 60)

    for step in range(150):
        now += dice.random()
        if not known or dice.random() < 0.1:
            known.append(Session(f"REF-{step}", "hash", now, dice.choice([None, None, now])))
            await storage.add_session("shop", known[-1], BACKSTOP)
        session = dice.choice(known)
        if (stored := await load(storage, session)) and dice.random() < 0.9:  # otherwise work in flight
            session = stored.session
        dates = [dice.choice([None, earlier()]), dice.choice([None, now + 9])]
        notes, drop = [Note(dice.choice("abc"), dice.choice(TEXTS), *dates)], [dice.choice("abcdef")]

        match dice.choice(["turn"] * 9 + ["notes"] * 3 + ["action", "revise", "revise", "erase", "sweep"]):
            case "turn":
                subject = dice.choice([None, *TEXTS]) if session.remember else None
                turn = write(session, dice.choice(TEXTS), now, subject, dice.choice([2, 6]), earlier())
                yield await storage.add_turn("shop", turn)
            case "notes":
                yield await storage.put_notes("shop", session, notes, drop, BACKSTOP)
            case "action":
                await storage.add_action("shop", session.reference, dice.choice(["clicks", "cart_adds"]))
            case "revise":
                session = replace(session, brief_since=dice.choice([None, now]), keep_facts=step % 2 == 0)
                yield await storage.revise_session("shop", session, notes, drop, BACKSTOP)
            case "erase":
                yield await storage.erase("shop", session.reference)
            case "sweep":
                cutoffs = Cutoffs(now, earlier(), earlier(), earlier())
                overdue = await storage.overdue("shop", cutoffs)
                yield overdue.counts, round(overdue.seconds, 3), await storage.recent_turns("shop", 5)
                yield await sweep(storage, cutoffs, batch=3)

        stored = await load(storage, session)
        yield stored and (stored.session, list(stored.turns), set(stored.notes))
        yield await storage.entries("shop", session.reference)
    yield await storage.tallies("shop", "totals", range(TODAY + 2))
    yield await sweep(storage, Cutoffs(*[now + 99] * 4), batch=99)


@pytest.mark.parametrize("seed", range(5))
async def test_redis_answers_as_sqlite_does_and_ends_with_only_totals(
    seed, tmp_path, redis, connect, monkeypatch
):
    monkeypatch.setattr(redis_storage, "PAGE", 1)
    sqlite = SqliteStorage(tmp_path / "shopmem.db")
    expected = [answer async for answer in history(sqlite, seed)]
    await sqlite.close()
    assert [answer async for answer in history(await connect(redis.url), seed)] == expected
    assert [key for key in redis.client.scan_iter() if ":totals" not in key] == []
