"""A wrong address is named in one line. A Redis that is away fails quickly, and is used when it returns."""

import asyncio
import sys

import pytest

from shopmem.app import open_app
from shopmem.errors import ConfigError, StorageUnavailable
from shopmem.storage.redis import link
from tests.storage.records import ANN, BACKSTOP, T, load, write
from tests.storage.servers import eventually
from tests.support.served import free_port, run_command, wait_for
from tests.support.shop import make_config, write_config

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1:6379",
        "http://:hunter2@127.0.0.1",
        "redis://",
        "redis://:hunter2",
        "redis://:hunter2/x@127.0.0.1",
        "redis://127.0.0.1:1#hunter2@127.0.0.1",
        "redis://:hunter2@127.0.0.1:99999",
        "redis://:hunter2@127.0.0.1:1/zero",
        "redis://127.0.0.1:1?pasword=hunter2",
        "redis://127.0.0.1:1?protocol=3",
        "redis://[hunter2",
    ],
)
async def test_a_malformed_address_is_refused_without_being_quoted(connect, url):
    with pytest.raises(ConfigError, match="write it like redis://") as refusal:
        await connect(url)
    assert "hunter2" not in str(refusal.value)


def test_a_command_names_an_address_where_nothing_listens_in_one_line(tmp_path):
    where = f"127.0.0.1:{free_port()}"
    ended = run_command(
        "reconcile", "--config", write_config(tmp_path, redis_url=f"redis://:hunter2@{where}")
    )
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and where in line and "hunter2" not in line


async def test_a_missing_extra_is_named(tmp_path, monkeypatch, redis):
    monkeypatch.setitem(sys.modules, "redis", None)
    with pytest.raises(ConfigError, match="needs the redis extra"):
        async with open_app(make_config(tmp_path, redis_url=redis.url)):
            pass


async def test_the_password_comes_from_the_environment_or_the_address(start_redis, connect, monkeypatch):
    url = start_redis(requirepass="a/b#c").url
    for wrong in (url, url.replace("//", "//:hunter2@")):
        with pytest.raises(ConfigError, match="refused the login") as refusal:
            await connect(wrong)
        assert "hunter2" not in str(refusal.value)
    assert await (await connect(url.replace("//", "//:a%2Fb%23c@"))).stores() == []
    monkeypatch.setenv("SHOPMEM_REDIS_PASSWORD", "a/b#c")
    assert await (await connect(url)).stores() == []


async def test_a_database_that_does_not_exist_or_another_kind_of_server_is_named(redis, connect, server):
    with pytest.raises(ConfigError, match="DB index is out of range"):
        await connect(redis.url.replace("/0", "/99"))
    with pytest.raises(ConfigError, match="is not Redis"):
        await connect(f"redis://127.0.0.1:{server.port}")


async def test_a_unix_socket_works(start_redis, connect, tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "s"
    start_redis(unixsocket=path)
    assert await (await connect(f"unix://{path}")).hit("a", T, T + 60) == 1


async def test_the_first_call_after_a_restart_works_and_finds_every_turn(start_redis, connect):
    redis = start_redis(appendonly="yes", appendfsync="always")
    storage = await connect(redis.url)
    await storage.add_session("shop", ANN, BACKSTOP)
    await asyncio.gather(*(storage.add_turn("shop", write(turn_id=str(n))) for n in range(5)))
    await asyncio.to_thread(redis.kill)
    with pytest.raises(StorageUnavailable, match="Cannot reach"):
        await load(storage)
    await asyncio.to_thread(redis.start)
    assert [len(stored.turns) for stored in await asyncio.gather(*(load(storage) for _ in range(5)))] == [
        5
    ] * 5


async def test_once_redis_is_seen_to_hang_calls_fail_without_waiting_or_being_sent(
    redis, connect, monkeypatch
):
    storage = await connect(redis.url)
    await storage.hit("a", T, T + 60)
    with redis.frozen(), monkeypatch.context() as impatient:
        impatient.setattr(link, "PATIENCE", 0.2)
        crowd = await asyncio.gather(
            *(storage.hit("a", T, T + 60) for _ in range(500)), return_exceptions=True
        )
        assert {type(error) for error in crowd} == {StorageUnavailable}
        with pytest.raises(StorageUnavailable, match="does not answer"):
            storage.hit("a", T, T + 60).send(None)  # raises before its first wait
    assert await eventually(lambda: storage.hit("a", T, T + 60)) <= 2 + link.CALLS_AT_ONCE


async def test_connections_to_a_primary_that_has_stepped_down_are_dropped(start_redis, connect):
    redis = start_redis()
    storage = await connect(redis.url)
    redis.client.replicaof("127.0.0.1", redis.port)
    with pytest.raises(StorageUnavailable, match="replica"):
        await storage.hit("a", T, T + 60)
    wait_for(lambda: len(redis.client.client_list("normal")) == 1)  # the test's own


async def test_a_crowd_queues_for_a_few_connections(start_redis, connect):
    redis = start_redis(maxclients=link.CALLS_AT_ONCE + 1)
    storage = await connect(redis.url)
    assert sorted(await asyncio.gather(*(storage.hit("a", T, T + 60) for _ in range(500)))) == [
        *range(1, 501)
    ]
