import asyncio
import json

import pytest
from structlog.testing import capture_logs

from shopmem import retention
from shopmem.app import open_app
from shopmem.chat import Message, take_turn
from shopmem.errors import StorageUnavailable
from shopmem.schedule import Jobs
from shopmem.times import DAY, HOUR, MINUTE, SkippableTime
from tests.support.served import Spawned, run_command, wait_for
from tests.support.shop import make_config, write_config

pytestmark = pytest.mark.anyio


@pytest.fixture
def time():
    return SkippableTime(lambda: 1_800_000_000.0)


@pytest.fixture
def start(tmp_path, time):
    return lambda **changes: open_app(make_config(tmp_path, **changes), time)


async def visit(app, message="Do you have Frieren?", store="manga"):
    await app.adopt_clocks()
    await app.stores[store].catalog.start()
    token, recall = await app.stores[store].memory.open()
    await take_turn(app.stores[store], token, Message(message))
    return recall.session.reference


def counts(report):
    return (
        report.transcripts_expired,
        report.subjects_expired,
        report.sessions_expired,
        report.conversations_anonymised,
    )


async def test_each_clock_is_reported_once_when_it_ends(start, time, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    async with start() as app:
        for message in ["Do you have Frieren?"] * 4 + ["Hello"]:
            await visit(app, message)
        seen = []
        for days in (0, 1, 0, 29, 60):
            time.skip(days * DAY)
            seen.append(counts(await app.reconcile()))
        assert seen == [(0, 0, 0, 0), (5, 0, 0, 0), (0, 0, 0, 0), (0, 4, 5, 0), (0, 0, 0, 5)]
        assert [counts(report) for report in await retention.history(app.storage, 2)] == seen[:-3:-1]


async def test_a_dry_run_counts_and_changes_nothing_even_with_a_shorter_clock(start, time):
    async with start() as app:
        reference = await visit(app)
    time.skip(2 * HOUR)
    async with start(retention={"transcript": "1h"}) as app:
        report = await app.reconcile(dry_run=True)
        assert (report.transcripts_expired, report.overdue, report.overdue_seconds) == (1, 1, HOUR)
    async with start() as app:
        assert (await app.stores["manga"].memory.look_up(reference)).turns


async def test_a_shortened_clock_applies_to_old_data_and_lengthening_it_again_extends_nothing(start, time):
    async with start() as app:
        old = await visit(app)
    for session in ("10d", "30d"):
        time.skip(DAY)
        async with start(retention={"session": session}) as app:
            await app.reconcile()
    time.skip(1)
    async with start() as app:
        new, memory = await visit(app), app.stores["manga"].memory
        time.skip(8 * DAY)
        assert await memory.look_up(old) is None
        assert (await memory.look_up(new)).expires_at == time() + 22 * DAY


async def test_a_store_that_leaves_the_config_still_expires_on_its_own_clocks(start, time):
    async with start(stores=("manga", "closed"), store={"retention": {"session": "2d"}}) as app:
        await visit(app, store="closed")
    time.skip(2 * DAY)
    async with start() as app:
        assert counts((await app.reconcile()).stores["closed"]) == (1, 1, 1, 0)


async def test_the_scrub_is_due_daily_and_within_an_hour_of_an_erasure(start, time):
    async def minutes_until_due():
        minutes = 0
        while not await retention.scrub_is_due(app.storage, time()):
            time.skip(retention.SCRUB_CHECK)
            minutes += retention.SCRUB_CHECK / MINUTE
        await retention.scrub(app.storage, time())
        time.skip(1)
        return minutes

    async with start() as app:
        reference = await visit(app)
        await minutes_until_due()
        assert 23 * 60 < await minutes_until_due() < 24 * 60
        await app.stores["manga"].memory.forget(reference)
        assert await minutes_until_due() < 60


def test_a_reconciler_that_was_down_says_that_it_is_late(serve):
    with capture_logs() as logs:
        server = serve(retention={"reconcile_every": "0.1s"})
        wait_for(lambda: server.run(retention.history(server.app.storage, 1)))
        server.time.skip(HOUR)
        wait_for(lambda: any(entry.get("seconds_since_success", 0) >= HOUR for entry in logs))


def test_the_server_reconciles_at_start_up_and_the_command_works_beside_it(tmp_path):
    config = write_config(tmp_path, retention={"transcript": "0.01s", "reconcile_every": "1h"})
    with Spawned(config) as server:
        wait_for(lambda: "retention.reconciled" in server.log.read_text())
        server.shopper().say("Do you have Frieren?")
        report = json.loads(run_command("reconcile", "--config", config, "--json").stdout)
    assert (report["transcripts_expired"], report["overdue"]) == (1, 0)
    assert all("event" in json.loads(line) for line in server.log.read_text().splitlines())
    assert "Frieren" not in server.log.read_text()


def test_a_reconciler_that_fails_or_hangs_is_reported_and_the_next_run_still_comes(serve, monkeypatch):
    async def sweep(*_):
        raise faults.pop(0) if faults else await asyncio.Future()

    def events():
        return [entry["event"] for entry in logs]

    faults = [StorageUnavailable("The disk is full."), KeyError()]
    with capture_logs() as logs:
        server = serve(retention={"reconcile_every": "0.05s"})
        wait_for(lambda: "retention.reconciled" in events())
        monkeypatch.setattr(server.app.storage, "sweep", sweep)
        wait_for(lambda: events().count("retention.failed") == 2)
        logs.clear()
        wait_for(lambda: events().count("retention.late") >= 3)


async def test_a_server_that_stops_at_once_leaves_no_job_behind(start):
    async with start() as app:
        before = asyncio.all_tasks()
        async with Jobs(app).scheduled():
            pass
        await asyncio.sleep(0)
        assert asyncio.all_tasks() == before
