import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from structlog.testing import capture_logs

from shopmem.model import api
from shopmem.model.faults import FAULTS_TO_OPEN, PAUSE
from shopmem.times import DAY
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
    ("cut", Say(events=6, then={"type": "message_delta", "delta": {"stop_reason": None}, "usage": None})),
    ("cut", Say(events=6, then={"type": "content_block_start", "content_block": {"type": "tool_use"}})),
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


@pytest.mark.parametrize("answer", [Say(hold_after=99), Say(then={"type": "error"})])
def test_nothing_after_the_end_of_an_answer_is_a_fault(serve, model, answer):
    model.table["timeout"], model.script = "1h", [answer]
    assert serve(model=model).shopper().say("Hello")["reply"] == "Here you are."


def test_turns_that_queue_in_one_session_keep_their_deadline_and_do_not_open_the_breaker(serve, model):
    model.table["timeout"] = "1s"
    model.answer = lambda request: time.sleep(0.6) or Say()
    server = serve(model=model)
    with capture_logs() as logs, ThreadPoolExecutor(8) as pool:
        turns = list(pool.map(server.shopper().say, ["Hello"] * 8))
    assert [turn["responder"] for turn in turns].count("builtin") >= 6
    assert "late" in [entry.get("kind") for entry in logs]
    assert not server.app.stores["manga"].claude.model.breaker.is_open


def test_an_address_past_its_budget_cannot_keep_the_breaker_open(serve, model):
    model.script = [Say(usage={"input_tokens": 13_000_000})] + [Say(status=529)] * FAULTS_TO_OPEN
    server = serve(model=model, trusted_proxies=["127.0.0.1"])
    server.time.skip(DAY - server.time() % DAY)
    spender, other = server.shopper(address="192.0.2.1"), server.shopper(address="192.0.2.2")
    for shopper in [spender] + [other] * FAULTS_TO_OPEN:
        shopper.say("Hello")
    server.time.skip(PAUSE)
    assert [shopper.say("Hello")["responder"] for shopper in (spender, other)] == ["builtin", "claude"]


@pytest.mark.parametrize("scheme", ["", "http://"])
def test_a_proxy_in_the_environment_is_used(serve, model, monkeypatch, scheme):
    with socket.create_server(("127.0.0.1", 0)) as proxy, ThreadPoolExecutor() as pool:
        monkeypatch.setenv("http_proxy", f"{scheme}127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "elsewhere.example")
        pool.submit(serve(model=model).shopper().say, "Hello")
        proxy.settimeout(10)
        with proxy.accept()[0] as connection:
            assert connection.recv(999).startswith(f"POST {model.table['base_url']}/v1/messages".encode())
