import asyncio
import contextlib
import os
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

from shopmem.catalog import live, sync
from shopmem.model.tokens import Tokens
from tests.support import KEY, close_world
from tests.support.model import MockModel
from tests.support.served import Served
from tests.support.shop import make_config

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def closed_world(tmp_path_factory):
    close_world(os.environ, tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="module")
def tokens():
    loaded = Tokens()
    loaded.load()
    return loaded


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def model(monkeypatch):
    """A mock of the Messages API. A test fails if it sent a request that the real one would refuse."""
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with MockModel() as mock:
        yield mock
    assert mock.refused == []


@pytest.fixture
def imports_in_a_thread(monkeypatch):
    """A child process for each tiny import would double the suite's time."""
    monkeypatch.setattr(live, "run_in_child", partial(asyncio.to_thread, sync.run))


@pytest.fixture
def serve(tmp_path, imports_in_a_thread):
    """Starts a server for the sample shop. It takes the arguments of `make_config`."""
    with contextlib.ExitStack() as stack:
        yield lambda **changes: stack.enter_context(Served(make_config(tmp_path, **changes)))


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def admin_token(monkeypatch):
    """Turns the dashboard and /metrics on, for servers started after it."""
    from tests.support.owner import TOKEN

    monkeypatch.setenv("SHOPMEM_ADMIN_TOKEN", TOKEN)
