"""Every layer obeys the clocks and erasure, and background work stays in the background."""

import subprocess
import sys
import time

import pytest

from shopmem import retention
from shopmem.memory.layered import background
from shopmem.memory.rights import export
from shopmem.model.faults import FAULTS_TO_OPEN
from shopmem.times import DAY, HOUR, day_of
from tests.support.served import wait_for
from tests.support.shop import write_config

MARKER = "Zqxwv"
LIKES = (f"I like {MARKER} a lot.", "likes", MARKER)


@pytest.fixture
def filled(shopper, scribe):
    """A session with something in every layer that needs no embedder."""
    scribe.summary = f"The shopper likes {MARKER}."
    shopper.tell(*LIKES)
    shopper.ramble(10)
    shopper.patch(facts={"owns": "grey"})
    assert {"fact:likes", "summary", "bookmark"} <= set(shopper.notes())
    return shopper


def on_disk(server):
    server.run(retention.scrub(server.app.storage, server.time()))
    return any(MARKER.encode() in file.read_bytes() for file in server.config.data_dir.glob("shopmem.db*"))


def test_every_layer_ends_with_the_transcript_even_without_the_reconciler(filled):
    filled.server.time.skip(DAY)
    memory = filled.memory()
    assert (memory["facts"], memory["summary"], memory["transcript"]) == ({}, None, [])
    assert on_disk(filled.server)
    assert filled.server.run(filled.server.app.reconcile()).overdue == 0
    assert filled.notes() == {}
    assert not on_disk(filled.server)


def test_the_summary_ends_with_the_oldest_turn_that_it_covers(shopper, scribe):
    scribe.summary = f"The shopper likes {MARKER}."
    shopper.tell(*LIKES)
    shopper.server.time.skip(20 * HOUR)
    shopper.ramble(11)
    assert MARKER in shopper.layer("summary")
    shopper.server.time.skip(4 * HOUR)
    assert MARKER not in shopper.prompt_for("What do I like?")
    assert MARKER not in scribe.summaries[-1]


def test_kept_facts_end_with_the_session(shopper):
    shopper.patch(keep_facts=True, facts={"likes": MARKER})
    shopper.server.time.skip(30 * DAY)
    shopper.server.run(shopper.server.app.reconcile())
    assert not on_disk(shopper.server)


def test_export_shows_every_layer_and_forget_leaves_no_byte(filled):
    server = filled.server
    exported = server.run(export(server.app.stores["manga"].memory, filled.reference))
    notes = {note["name"]: note["body"] for note in exported["notes"]}
    assert (notes["fact:likes"], len(exported["transcript"])) == (MARKER, 11)
    assert notes["summary"].startswith(f"The shopper likes {MARKER}.")
    assert filled.call("DELETE", "memory").status_code == 204
    assert not on_disk(server)


def test_deleting_a_fact_brings_the_scrub_forward(shopper):
    server = shopper.server
    shopper.patch(facts={"likes": MARKER})
    assert on_disk(server)
    server.time.skip(HOUR)
    shopper.patch(facts={"likes": None})
    assert server.run(retention.scrub_is_due(server.app.storage, server.time()))
    assert not on_disk(server)


def held_in_extraction(shopper, scribe):
    scribe.knows[LIKES[0]], scribe.background = LIKES[1:], {"hold_after": 1}
    shopper.say(LIKES[0])
    wait_for(lambda: scribe.extractions)


def test_replies_do_not_wait_for_background_work_which_then_catches_up(shopper, scribe, model):
    held_in_extraction(shopper, scribe)
    scribe.knows["My budget is 900."] = ("budget", "900")
    for message in ("My budget is 900.", "I have a cat."):
        assert shopper.say(message)["responder"] == "claude"
    model.release.set()
    shopper.settle()
    assert shopper.facts() == {"likes": MARKER, "budget": "900"}
    assert len(scribe.extractions) == 2


def test_work_in_flight_cannot_write_after_an_erasure(shopper, scribe, model):
    held_in_extraction(shopper, scribe)
    shopper.call("DELETE", "memory")
    model.release.set()
    shopper.settle()
    assert not on_disk(shopper.server)


@pytest.mark.parametrize(
    ("change", "facts"),
    [
        ({"remember": False}, {}),
        ({"facts": {"likes": "tea"}}, {"likes": "tea"}),
        ({"keep_facts": True}, {"likes": MARKER}),
    ],
)
def test_the_shoppers_change_beats_work_in_flight(shopper, scribe, model, change, facts):
    held_in_extraction(shopper, scribe)
    shopper.patch(**change)
    model.release.set()
    shopper.settle()
    assert shopper.facts() == facts


def totals(server):
    today = day_of(server.time())
    return server.run(server.app.storage.tallies("manga", "totals", range(today, today + 1)))[today]


def test_background_calls_are_counted_and_stop_with_the_budget(visit, scribe):
    shopper = visit(limits={"daily_budget_usd": 0.02})
    shopper.tell(*LIKES)
    assert totals(shopper.server)["input_tokens"] == 2 * 500

    scribe.background = {"usage": {"input_tokens": 50_000}}  # the whole share of one address
    shopper.tell("I have a cat.")
    assert shopper.say("I have a dog.")["responder"] == "builtin"
    shopper.settle()
    assert len(scribe.extractions) == 2


def test_failing_background_calls_do_not_open_the_replies_breaker(shopper, scribe, model):
    scribe.background = {"hold_after": 0, "events": 1}
    for _ in range(FAULTS_TO_OPEN):
        shopper.server.shopper().say("I have a cat.")
    wait_for(lambda: len(scribe.extractions) == FAULTS_TO_OPEN)
    model.release.set()
    shopper.settle()
    assert shopper.say("I have a dog.")["responder"] == "claude"


def test_shutdown_hangs_up_and_the_next_server_finishes_the_work(visit, scribe, monkeypatch):
    monkeypatch.setattr(background, "GRACE", 0.05)
    shopper = visit()
    held_in_extraction(shopper, scribe)
    began = time.monotonic()
    shopper.server.__exit__()
    assert time.monotonic() - began < shopper.server.config.model.timeout

    scribe.background, shopper.server = {}, visit().server
    assert totals(shopper.server)["input_tokens"] > 500
    shopper.tell("Hello")
    assert shopper.facts() == {"likes": MARKER}


def test_a_default_store_stores_and_asks_nothing_more(serve, model):
    server = serve(model=model)
    shopper = server.shopper()
    shopper.say(LIKES[0])
    for change in ({"keep_facts": True}, {"facts": {"likes": "tea"}}):
        assert shopper.call("PATCH", "memory", change).json()["error"]["code"] == "fact_refused"
    assert not server.run(server.app.storage.load("manga", shopper.reference, notes=True)).notes
    assert len(model.requests) == 1


def test_a_default_store_imports_nothing_more(tmp_path, model):
    script = """
import asyncio, pathlib, sys
from shopmem.chat import Message, take_turn
from shopmem.config import load_config
from shopmem.web.server import open_server
from shopmem.web.views import memory_view

async def main():
    async with open_server(load_config(pathlib.Path(sys.argv[1]))) as (app, _):
        store = app.stores["manga"]
        token, _ = await store.memory.open()
        await take_turn(store, token, Message("I like tea."))
        memory_view(store, await store.memory.recall(token))
    sys.exit(", ".join(name for name in sys.modules if "layered" in name or "onnx" in name) or None)

asyncio.run(main())
"""
    config = write_config(tmp_path, model=model)
    done = subprocess.run([sys.executable, "-c", script, config], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
