"""What Redis forgets by itself, what a scrub clears from its files, and what still works when it is full."""

from dataclasses import replace
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from shopmem.errors import StorageUnavailable
from shopmem.records import Note
from shopmem.storage.protocol import SERVER, Backstop, Counts, Cutoffs
from shopmem.times import DAY, HOUR
from tests.storage.records import ANN, BACKSTOP, BEN, NOTHING_EXPIRED, T, load, sweep, write
from tests.storage.servers import RedisServer
from tests.support.served import wait_for

pytestmark = pytest.mark.anyio

SECRET = "zqsecretwords"
ADVISED = Path(__file__).parents[2] / "deploy" / "redis.conf"


async def visit(storage, session=ANN, backstop=BACKSTOP, words=SECRET):
    turn = write(session, words, subject=words)
    notes = [Note("summary", words, since=T), Note("size", words)]
    await storage.add_session("shop", session, backstop)
    await storage.put_notes("shop", session, notes, [], backstop)
    assert await storage.add_turn("shop", replace(turn, backstop=backstop))


def ends(redis):
    """When each of Ann's keys expires, in days from T."""
    keys = redis.client.keys(f"*{ANN.reference}")
    return {key.split(":")[-2]: (redis.client.pexpiretime(key) / 1000 - T) / DAY for key in keys}


async def test_each_key_ends_with_its_clock_and_only_totals_have_no_end(redis, connect):
    storage = await connect(redis.url)
    await visit(storage)
    await storage.add_action("shop", ANN.reference, "clicks")
    await storage.add_turn("shop", replace(write(), tallies={"subjects": {"Frieren": 1}}))
    await storage.hit("requests:a", T, T + 60)
    await storage.spend("shop", ["all"], 1, T + DAY)
    await storage.lease("job", "me", T, T + 60)
    assert ends(redis) == {"turns": 1, "notes": 1, "session": 30, "lasting-notes": 30, "entries": 90}
    endless = [key for key in redis.client.scan_iter() if redis.client.ttl(key) < 0]
    assert {key.split(":")[3] for key in endless} == {"totals", "days"}


async def test_consent_moves_the_ends_both_ways_and_a_turn_in_flight_does_not_undo_that(redis, connect):
    storage, soon = await connect(redis.url), T + 12 * HOUR
    await visit(storage)
    await storage.revise_session("shop", replace(ANN, brief_since=T), [], [], Backstop(soon, soon, soon))
    assert await storage.add_turn("shop", write(turn_id="in flight"))
    assert ends(redis) == {"turns": 0.5, "notes": 0.5, "session": 0.5, "lasting-notes": 0.5, "entries": 90}
    await storage.revise_session("shop", replace(ANN, revision=1), [], [], BACKSTOP)
    assert ends(redis) == {"turns": 1, "notes": 1, "session": 30, "lasting-notes": 30, "entries": 90}


async def test_with_no_reconciler_the_words_go_and_a_later_one_still_counts_them(redis, connect):
    storage = await connect(redis.url)
    await visit(storage)
    held = redis.client.dbsize()
    for key in redis.client.keys(f"*{ANN.reference}"):
        redis.client.pexpire(key, 1, xx=True)  # brings its own end forward
    wait_for(lambda: redis.client.dbsize() == held - 5)
    redis.client.save()
    assert ends(redis) == {} and SECRET.encode() not in redis.bytes_on_disk()
    assert await storage.recent_turns("shop", 9) == []
    cutoffs, everything = Cutoffs(T, T, T, T), Counts(turns=1, subjects=1, sessions=1, entries=1, notes=2)
    assert (await storage.overdue("shop", cutoffs)).counts == everything
    assert await sweep(storage, cutoffs) == everything


async def test_a_transcript_that_redis_expired_is_counted_and_the_next_one_is_kept(redis, connect):
    storage = await connect(redis.url)
    await visit(storage, backstop=replace(BACKSTOP, transcript=T - 1))
    await storage.add_turn("shop", write(turn_id="later", at=T + 5))
    assert await sweep(storage, replace(NOTHING_EXPIRED, transcript=T)) == Counts(turns=1, notes=1)
    assert [turn.id for turn in (await load(storage)).turns] == ["later"]


@pytest.mark.parametrize("settings", [{"include": ADVISED}, {"save": "3600 1"}, {}])
async def test_a_scrub_clears_an_erased_session_from_the_files(start_redis, connect, settings):
    redis = start_redis(**settings)
    storage = await connect(redis.url)
    await visit(storage)
    await visit(storage, BEN, words="neighbour")
    if "include" not in settings:
        redis.client.config_set("rdb-key-save-delay", 10_000)  # still being written when the scrub begins
        redis.client.bgsave(schedule=False)
    else:
        assert SECRET.encode() in redis.bytes_on_disk()
    await storage.erase("shop", ANN.reference)
    await storage.scrub()
    left = redis.bytes_on_disk()
    assert b"neighbour" in left and SECRET.encode() not in left and ANN.reference.encode() not in left


async def test_a_scrub_reaches_a_replica(start_redis, connect, tmp_path):
    primary = start_redis(repl_diskless_sync="no")
    storage = await connect(primary.url)
    await visit(storage)
    with RedisServer(tmp_path / "replica", replicaof=f"127.0.0.1 {primary.port}") as replica:
        wait_for(lambda: replica.client.info()["master_link_status"] == "up")
        assert SECRET.encode() in replica.bytes_on_disk()
        await storage.erase("shop", ANN.reference)
        wait_for(lambda: not ends(replica))
        await storage.scrub()
        assert SECRET.encode() not in primary.bytes_on_disk() + replica.bytes_on_disk()


async def test_a_scrub_clears_the_slow_log(start_redis, connect):
    redis = start_redis(slowlog_log_slower_than="0")
    storage = await connect(redis.url)
    await visit(storage)
    assert SECRET in str(redis.client.slowlog_get(128))
    await storage.scrub()
    assert SECRET not in str(redis.client.slowlog_get(128))


async def test_a_scrub_writes_no_file_for_a_redis_that_keeps_none(start_redis, connect):
    redis = start_redis()
    await (await connect(redis.url)).scrub()
    assert [path.name for path in redis.folder.iterdir()] == ["redis.conf"]


@pytest.mark.parametrize(
    "settings",
    [{"rename_command": 'BGREWRITEAOF ""'}, {"user": "default on nopass ~shopmem:* +@all -@dangerous"}],
)
async def test_a_hosted_redis_works_and_the_scrub_says_that_it_was_forbidden(start_redis, connect, settings):
    storage = await connect(start_redis(appendonly="yes", **settings).url)
    await visit(storage)
    assert await storage.risks() == []
    with capture_logs() as logs:
        await storage.scrub()
    assert [entry["event"] for entry in logs] == ["retention.scrub_skipped"]


async def test_the_advised_settings_carry_no_risk(start_redis, connect):
    assert await (await connect(start_redis(include=ADVISED).url)).risks() == []


async def test_settings_that_lose_data_are_named(start_redis, connect):
    storage = await connect(start_redis(maxmemory="1gb", maxmemory_policy="volatile-lru").url)
    eviction, persistence = await storage.risks()
    assert "noeviction" in eviction and "appendonly" in persistence


async def test_a_full_redis_refuses_turns_whole_and_still_reads_erases_and_sweeps(start_redis, connect):
    redis = start_redis()
    storage = await connect(redis.url)
    await visit(storage)
    await visit(storage, BEN)
    before = await load(storage)
    redis.client.config_set("maxmemory", 1)
    with pytest.raises(StorageUnavailable, match="maxmemory"):
        await storage.add_turn("shop", write(subject="Blue Lock"))
    assert await load(storage) == before
    assert await storage.hit("requests:a", T, T + 60) and await storage.lease("job", "me", T, T + 60)
    assert await storage.revise_session("shop", replace(ANN, brief_since=T), [], [], BACKSTOP)
    assert (await storage.erase("shop", ANN.reference)).sessions == 1
    await storage.put(SERVER, "erased_at", b"1")
    assert (await sweep(storage, replace(NOTHING_EXPIRED, session=T + 10))).sessions == 1
