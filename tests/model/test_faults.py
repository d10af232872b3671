from concurrent.futures import ThreadPoolExecutor

import pytest
from structlog.testing import capture_logs

from shopmem.model import api
from shopmem.model.faults import FAULTS_TO_OPEN, PAUSE
from tests.support.model import Say
from tests.support.served import wait_for

FAULTS = [
    ("timeout", Say(hold_after=0)),
    ("timeout", Say(hold_after=6)),
    ("rate_limited", Say(status=429)),
    ("overloaded", Say(status=529)),
    ("overloaded", Say(events=6, then={"type": "error", "error": {"type": "overloaded_error"}})),
    ("bad_key", Say(status=401)),
    ("server_error", Say(status=500)),
    ("bad_request", Say(status=400)),
    ("dropped", Say(events=6)),
    ("empty", Say(events=0)),
    ("empty", Say(" [[1]]")),
    ("cut", Say(stop_reason="max_tokens")),
    ("cut", Say(events=6, then={"type": "content_block_delta"})),
    ("refusal", Say("", stop_reason="refusal")),
]


def test_every_fault_ends_in_a_whole_built_in_turn_and_is_logged_by_kind(serve, model):
    model.table["timeout"] = "1s"
    server = serve(model=model)
    for kind, answer in FAULTS:
        model.script, shopper = [answer], server.shopper()
        with capture_logs() as logs:
            *_, (name, turn) = shopper.stream("Do you have Frieren?")
        assert [entry["kind"] for entry in logs if entry["event"] == "model.fault"] == [kind]
        assert (name, turn["responder"], len(turn["products"])) == ("done", "builtin", 2)
        assert (shopper.transcript()[1], shopper.subject()) == (turn["reply"], "Frieren")
        shopper.say("Hello")  # a success, so that the breaker stays closed


def test_a_model_that_sends_nothing_is_given_up_on_long_before_the_deadline(serve, model, monkeypatch):
    monkeypatch.setattr(api, "FIRST_EVENT", 0.1)
    model.table["timeout"], model.script = "1h", [Say(hold_after=0)]
    assert serve(model=model).shopper().say("Hello")["responder"] == "builtin"


def test_a_model_that_cannot_be_reached_costs_nothing(serve, model):
    server = serve(model=model)
    model.__exit__()
    shopper = server.shopper()
    assert shopper.say("Hello")["responder"] == "builtin"
    (entry,) = server.run(server.app.stores["manga"].memory.entries(shopper.reference))
    assert entry.usage.cost == 0


def test_the_breaker_spares_later_shoppers_and_closes_by_itself(serve, model):
    server = serve(model=model)
    model.script = [Say(status=529)] * (FAULTS_TO_OPEN + 1)
    shopper = server.shopper()
    for _ in range(FAULTS_TO_OPEN + 3):
        shopper.say("Hello")
    assert len(model.requests) == FAULTS_TO_OPEN
    seen = []
    for _ in range(2):
        server.time.skip(PAUSE)
        seen += [shopper.say("Hello")["responder"] for _ in range(2)]
    assert seen == ["builtin", "builtin", "claude", "claude"]


def test_refusals_do_not_open_the_breaker(serve, model):
    model.script = [Say("", stop_reason="refusal")] * FAULTS_TO_OPEN
    shopper = serve(model=model).shopper()
    assert [shopper.say("Hello")["responder"] for _ in range(FAULTS_TO_OPEN + 1)][-1] == "claude"


@pytest.mark.parametrize("events", [0, 6])
def test_a_shopper_who_leaves_stops_the_call_and_it_is_still_paid_for(serve, model, events):
    model.table["timeout"], model.script = "1h", [Say(hold_after=events)]
    server = serve(model=model)
    shopper = server.shopper()
    headers = shopper.headers | {"Accept": "text/event-stream"}
    with capture_logs() as logs:
        with server.http.stream(
            "POST", "/v1/stores/manga/chat", json={"message": "Frieren"}, headers=headers
        ):
            wait_for(lambda: model.requests)
        wait_for(shopper.transcript)
    assert [entry["kind"] for entry in logs if entry["event"] == "model.fault"] == ["shopper_left"]
    (entry,) = server.run(server.app.stores["manga"].memory.entries(shopper.reference))
    assert (entry.responder, entry.usage.cost > 0, shopper.subject()) == ("builtin", True, "Frieren")


def test_erasure_beats_a_turn_in_flight(serve, model):
    model.script = [Say(hold_after=1)]
    server = serve(model=model)
    shopper = server.shopper()
    with ThreadPoolExecutor() as pool:
        events = pool.submit(shopper.stream, "Do you have Frieren?")
        wait_for(lambda: model.requests)
        assert shopper.call("DELETE", "memory").status_code == 204
        model.release.set()
    assert events.result()[-1][0] == "error"
    assert server.run(server.app.storage.recent_turns("manga", 9)) == []
    assert server.run(server.app.storage.entries("manga", shopper.reference)) == []
