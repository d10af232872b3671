"""The proofs that forgetting reaches the bytes, and that months of use leave only what they should."""

import asyncio
import random
import re
from collections import Counter

import pytest
from structlog.testing import capture_logs

from shopmem import retention
from shopmem.app import open_app
from shopmem.catalog import live, sync
from shopmem.chat import Message, take_turn
from shopmem.errors import SessionEnded
from shopmem.memory.rights import export
from shopmem.records import Note
from shopmem.storage.protocol import Overdue
from shopmem.times import DAY, HOUR, SkippableTime, day_of
from tests.support.shop import make_config

pytestmark = pytest.mark.anyio
MARKER = re.compile(rb"zq[0-9a-f]{12}|[0-9A-Z]{4}-[0-9A-Z]{4}-[0-9A-Z]{4}")  # a marker, or a reference


@pytest.fixture
async def app(tmp_path, monkeypatch):
    monkeypatch.setattr(live, "run_in_child", lambda *given: asyncio.to_thread(sync.run, *given))
    async with open_app(make_config(tmp_path), SkippableTime(lambda: 20_000.0 * DAY)) as app:
        await app.stores["manga"].catalog.start()
        yield app


def on_disk(app):
    files = [path for path in app.config.data_dir.rglob("*") if path.is_file()]
    return {found.decode() for path in files for found in MARKER.findall(path.read_bytes())}


async def test_of_ten_thousand_markers_expired_or_erased_under_churn_none_is_left(app):
    store, chance, written = app.stores["manga"], random.Random(1), {}

    async def visit():
        token, recall = await store.memory.open(remember=chance.random() < 0.8)
        mine = written[token] = {recall.session.reference}
        for _ in range(chance.randint(1, 8)):  # past six, the window drops the oldest
            *said, noted = markers = [f"zq{chance.getrandbits(48):012x}" for _ in range(6)]
            opening = chance.choice(["Do you have", "Frieren", "Hello, I am", "Where is my order"])
            text = " ".join([opening, *said[1:], "." * chance.choice([0, 40, 400, 1800])])
            await take_turn(store, token, Message(text, id=said[0]))
            await store.memory.put_notes(recall.session, [Note("summary", noted, app.now())], [])
            mine.update(markers)
        return token

    async def crowd():
        return await asyncio.gather(*(visit() for _ in range(110)))

    async def erase(tokens):
        for token in tokens:
            await store.memory.forget((await store.memory.recall(token)).session.reference)

    with capture_logs() as logs:
        await crowd()
        app.now.skip(89.5 * DAY)
        later = await crowd()
        app.now.skip(DAY / 2)  # the first crowd's last clock has ended
        for _ in range(2):
            latest, *_ = await asyncio.gather(crowd(), app.reconcile(), erase(later[5:]))
            later = latest
        await erase(later[5:])
        staying = {token for token in written if await store.memory.entries(min(written[token]))}
        gone = {marker for token in written.keys() - staying for marker in written[token]}
        assert gone & on_disk(app), "deleting alone leaves some, or this test proves nothing"
        await retention.scrub(app.storage, app.now())

    left = on_disk(app)
    assert sum(marker.startswith("zq") for marker in gone) >= 10_000
    assert not gone & left
    assert len(staying) == 15
    assert all(len(written[token] & left) > 5 for token in staying)
    assert not MARKER.search(repr(logs).encode())


async def test_120_days_of_shoppers_with_the_scheduler_down_for_some(app):
    store, chance, first_day = app.stores["manga"], random.Random(2), day_of(app.now())
    memory, shoppers, turns, sizes = store.memory, [], Counter(), {}
    down = {*range(28, 35), *range(88, 96)}  # over the first sessions' end, and the first anonymising

    async def say(shopper, message):
        try:
            await take_turn(store, shopper["token"], Message(message))
        except SessionEnded:
            assert app.now() - shopper["began"] >= 30 * DAY
        else:
            shopper["said"].append(app.now())
            turns[day_of(app.now())] += 1

    async def arrive():
        token, recall = await memory.open()
        shoppers.append(
            {"token": token, "reference": recall.session.reference, "began": app.now(), "said": []}
        )
        await say(shoppers[-1], "Do you have Frieren?")

    async def check(shopper):
        ages, live = [app.now() - at for at in shopper["said"]], app.now() - shopper["began"] < 30 * DAY
        found = await export(memory, shopper["reference"]) or {}
        assert len(found.get("transcript", [])) == live * min(6, sum(age < DAY for age in ages))
        assert found.get("subject") == ("Frieren" if live else None)
        assert len(found.get("conversation_record", [])) == sum(age < 90 * DAY for age in ages)

    async def daily_totals():
        return await app.storage.tallies("manga", "totals", range(first_day, first_day + 121))

    for day in range(120):
        for hours in (9, 15):
            returning = chance.sample(shoppers[-420:], min(4, len(shoppers)))
            await asyncio.gather(
                *(arrive() for _ in range(6)), *(say(who, "Anything new?") for who in returning)
            )
            app.now.skip(hours * HOUR)
        for shopper in shoppers if day in (34, 95) else chance.sample(shoppers, 12):
            await check(shopper)
        if day not in down:
            before = await daily_totals()
            await app.reconcile()
            assert await app.storage.overdue("manga", memory.clocks.cutoffs(app.now())) == Overdue()
            assert await daily_totals() == before
        if day in (10, 30, 99, 119):
            await retention.scrub(app.storage, app.now())
            sizes[day] = (app.config.data_dir / "shopmem.db").stat().st_size

    assert {day: totals["turns"] for day, totals in (await daily_totals()).items()} == turns
    assert on_disk(app) == {who["reference"] for who in shoppers if app.now() - who["said"][-1] < 90 * DAY}
    assert sizes[119] - sizes[99] < (sizes[30] - sizes[10]) / 10, sizes  # only daily totals still grow
