import json

import pytest

from catalog_adapters import web
from tests.catalog_adapters.reading import Reading


@pytest.fixture
def read(tmp_path):
    """Reads text, bytes or JSON from a file whose name says nothing of its format."""

    def read(content, **settings):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / "catalog"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Reading(path, **settings)

    return read


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(web, "FIRST_PAUSE", 0.001)
