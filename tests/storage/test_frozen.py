"""What a released version stored opens in every later one.

`frozen/` holds one layered shop's data as its server wrote it, dated in 2100 so that Redis expires none of
it. Never edit a dump: when a format changes, migrate it, and add a dump of the new one.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from shopmem import retention
from shopmem.memory import rights
from shopmem.storage.protocol import Counts
from shopmem.times import DAY, HOUR, SkippableTime, day_of
from tests.support.served import Served
from tests.support.shop import make_config

FROZEN = Path(__file__).with_name("frozen")
THEN = 4102488420.25
REFERENCE, TOKEN = "R173-XJ8T-3MT4", "frozen-token"


@pytest.fixture(params=["sqlite", "redis"])
def thawed(request, tmp_path, model, imports_in_a_thread):
    where = {}
    if request.param == "sqlite":
        (tmp_path / "data").mkdir()
        with closing(sqlite3.connect(tmp_path / "data" / "shopmem.db")) as db:
            db.executescript((FROZEN / "1.sql").read_text("utf-8"))
    else:
        redis = request.getfixturevalue("redis")
        where["redis_url"] = redis.url
        for line in (FROZEN / "1.redis.jsonl").read_text("utf-8").splitlines():
            command, *words = json.loads(line)
            redis.client.execute_command(command, *(word.encode(errors="surrogateescape") for word in words))
    config = make_config(tmp_path, model=model, embedding_model="", store={"memory": "layered"}, **where)
    with Served(config, now=SkippableTime(lambda: THEN)) as server:
        yield server


def call(server, method, route, token=TOKEN, **body):
    headers = {"Authorization": f"Bearer {token}"}
    return server.http.request(method, f"/v1/stores/manga/{route}", json=body, headers=headers)


def without_newer_fields(found, frozen):
    if isinstance(frozen, dict):
        return {name: without_newer_fields(found[name], value) for name, value in frozen.items()}
    if isinstance(frozen, list):
        return [without_newer_fields(*pair) for pair in zip(found, frozen, strict=True)]
    return found


def test_every_record_reads_back_whole(thawed):
    storage, today = thawed.app.storage, range(day_of(THEN), day_of(THEN) + 1)
    found = json.loads(
        rights.as_json(thawed.run(rights.export(thawed.app.stores["manga"].memory, REFERENCE)))
    )
    frozen = json.loads((FROZEN / "1.export.json").read_text("utf-8"))
    for export in (found, frozen):
        export["notes"].sort(key=lambda note: note["name"])
    assert without_newer_fields(found, frozen) == frozen

    (totals,) = thawed.run(storage.tallies("manga", "totals", today)).values()
    assert (totals["turns"], totals["outcome.matched"], totals["clicks"], totals["cost"]) == (6, 2, 1, 720)
    (subjects,) = thawed.run(storage.tallies("manga", "subjects", today)).values()
    assert subjects == {"ฟรีเรน": 1, "Pikachu Plush": 1}
    assert thawed.run(retention.history(storage, 9))[-1].at == 4102488000.25


def test_the_conversation_carries_on_and_still_ends_on_its_clocks(thawed, model):
    thawed.time.skip(HOUR)
    assert call(thawed, "POST", "chat", message="What did I say I love?").json()["responder"] == "claude"
    prompt = json.dumps(model.requests[0], ensure_ascii=False)
    assert "budget: 900 baht" in prompt
    assert "horror" not in prompt  # the shopper had deleted it
    assert call(thawed, "GET", "memory", "brief-token").json()["remember"] is False
    # This one spoke while the transcript's clock was an hour.
    old = call(thawed, "GET", "memory", "old-token").json()
    assert (old["transcript"], old["subject"]["text"]) == ([], "Pikachu Plush")

    thawed.time.skip(91 * DAY)
    gone = thawed.run(thawed.app.reconcile()).gone
    assert gone == Counts(turns=7, subjects=2, sessions=3, entries=7, notes=gone.notes)
    assert thawed.run(thawed.app.storage.load("manga", REFERENCE, notes=True)) is None
