import pytest

from shopmem.storage.sqlite import SqliteStorage


@pytest.fixture(params=["sqlite"])
async def storage(request, tmp_path):
    opened = SqliteStorage(tmp_path / "shopmem.db")
    yield opened
    await opened.close()
