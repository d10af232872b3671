import contextlib

import pytest

from shopmem.storage.redis import RedisStorage
from shopmem.storage.sqlite import SqliteStorage
from tests.storage.servers import RedisServer, started_cluster


@pytest.fixture(scope="session")
def _redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="session")
def _cluster(tmp_path_factory):
    with started_cluster(tmp_path_factory.mktemp("cluster")) as nodes:
        yield nodes


@pytest.fixture
def redis(_redis):
    """An empty Redis that other tests share. To stop it or change its settings, use `start_redis`."""
    _redis.client.flushall()
    return _redis


@pytest.fixture
def cluster(_cluster):
    for node in _cluster:
        node.client.flushall()
    return _cluster


@pytest.fixture
def start_redis(tmp_path):
    with contextlib.ExitStack() as stack:
        yield lambda **settings: stack.enter_context(RedisServer(tmp_path / "redis", **settings))


@pytest.fixture
async def connect():
    async with contextlib.AsyncExitStack() as stack:

        async def opened(url):
            storage = await RedisStorage.open(url)
            stack.push_async_callback(storage.close)
            return storage

        yield opened


@pytest.fixture(params=["sqlite", "redis", "cluster"])
async def storage(request, tmp_path, connect):
    if request.param == "sqlite":
        opened = SqliteStorage(tmp_path / "shopmem.db")
        yield opened
        await opened.close()
    else:
        server = request.getfixturevalue(request.param)
        yield await connect((server[0] if request.param == "cluster" else server).url)
