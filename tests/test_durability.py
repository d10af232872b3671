"""What a crash, a full disk, a scrub and a restore do to turns."""

import asyncio
import contextlib
import resource
import shutil
import sqlite3
import subprocess
import sys

import pytest

from benchmarks.crashes import crash
from benchmarks.sweep import fill
from shopmem import retention
from shopmem.app import open_app
from shopmem.chat import Message, take_turn
from shopmem.errors import ConfigError, StorageUnavailable
from shopmem.storage.sqlite import SqliteStorage
from tests.support import need
from tests.support.owner import scrape
from tests.support.served import Spawned
from tests.support.shop import make_config, write_config

LARGEST_FILE, NO_LIMIT = 1, resource.RLIM_INFINITY


@pytest.mark.anyio
async def test_sigkill_loses_no_acknowledged_turn_and_tears_none(tmp_path):
    found = await crash(tmp_path, kills=1)
    assert found["acknowledged"] >= 1
    assert (found["lost"], found["torn"]) == (0, 0)


def test_a_full_disk_gives_a_clear_error_and_service_resumes_when_there_is_room(tmp_path, admin_token):
    with Spawned(write_config(tmp_path)) as server:
        shopper = server.shopper()
        shopper.say("Do you have Frieren?")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (LARGEST_FILE, NO_LIMIT))
        refused = [shopper.call("POST", route, {"message": "Blue Lock"}) for route in ("chat", "sessions")]
        assert {(answer.status_code, "disk is full" in answer.text) for answer in refused} == {(503, True)}
        assert shopper.stream("Blue Lock")[-1][1]["error"]["code"] == "storage_unavailable"
        assert (len(shopper.transcript()), shopper.subject()) == (2, "Frieren")
        assert scrape(server)["request_failures_total storage"] == 3

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (NO_LIMIT, NO_LIMIT))
        shopper.say("Blue Lock")
        assert (len(shopper.transcript()), shopper.subject()) == (4, "Blue Lock")


def test_a_scrub_that_runs_out_of_room_says_so_and_gives_the_room_back(server, tmp_path):
    database = server.config.data_dir / "shopmem.db"
    fill(database, 500, server.time(), server.time())
    server.run(server.app.storage.scrub())
    limit = [need("prlimit"), f"--fsize={database.stat().st_size // 2}"]
    done = subprocess.run(
        [*limit, sys.executable, "-m", "shopmem", "reconcile", "--config", write_config(tmp_path)],
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Cannot use" in done.stderr) == (2, True)
    assert database.with_suffix(".db-wal").stat().st_size == 0


@pytest.mark.anyio
async def test_no_turn_fails_during_scrubs_even_behind_another_programs_long_read(tmp_path):
    async def talk():
        token, _ = await store.memory.open()
        for _ in range(20):
            await take_turn(store, token, Message("Hello"))
        return len((await store.memory.recall(token)).turns)

    async with open_app(config := make_config(tmp_path)) as app, open_app(config) as beside:
        store, path = app.stores["manga"], config.data_dir / "shopmem.db"
        with contextlib.closing(sqlite3.connect(path)) as reader:
            reader.executescript("BEGIN; SELECT count(*) FROM turns")
            scrubs = asyncio.gather(*(retention.scrub(each.storage, app.now()) for each in (app, beside)))
            assert await asyncio.gather(*(talk() for _ in range(5))) == [6] * 5
            assert not scrubs.done()
        await scrubs


@pytest.mark.anyio
async def test_a_write_that_fails_takes_none_of_its_group_with_it(tmp_path):
    storage = SqliteStorage(tmp_path / "shopmem.db")
    names = ["a", "b", "\ud800", "c"]
    with storage._db._writing:  # so that they are all taken up at once
        writes = asyncio.gather(*(storage.put("manga", name, b"1") for name in names), return_exceptions=True)
        await asyncio.sleep(0)
    assert [result is None for result in await writes] == [True, True, False, True]
    assert await storage.get("manga", "c") == b"1"
    await storage.close()
    with pytest.raises(StorageUnavailable):
        await storage.put("manga", "late", b"1")


def test_a_backup_taken_as_the_docs_say_restores_and_still_expires(serve, tmp_path):
    server, restored = serve(), tmp_path / "restored"
    shopper = server.shopper()
    shopper.say("Do you have Frieren?")
    restored.mkdir()
    database = server.config.data_dir / "shopmem.db"
    subprocess.run([need("sqlite3"), database, f"VACUUM INTO '{tmp_path}/backup.db'"], check=True)
    shutil.copy(tmp_path / "backup.db", restored / "shopmem.db")

    shopper.server = serve(data_dir=str(restored))
    shopper.server.time.skip(shopper.server.config.retention.transcript)
    assert (shopper.transcript(), shopper.say("Anything new?")["hint"]) == ([], "used")


@pytest.mark.anyio
async def test_a_newer_or_damaged_database_is_refused_by_name(tmp_path):
    await SqliteStorage(path := tmp_path / "shopmem.db").close()
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('shopmem', 'm999_later')")
    with pytest.raises(ConfigError, match="newer shopmem"):
        SqliteStorage(path)
    (other := tmp_path / "other.db").write_text("not a database" * 100)
    with pytest.raises(StorageUnavailable, match=r"other\.db: file is not a database"):
        SqliteStorage(other)
