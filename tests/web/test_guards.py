import pytest

from shopmem.times import MINUTE, SkippableTime
from tests.support.served import Served
from tests.support.shop import ORIGIN, make_config

HELLO = {"message": "Hello"}
PRIVATE = [
    ("POST", "chat", HELLO),
    ("GET", "memory", None),
    ("PATCH", "memory", {"remember": False}),
    ("DELETE", "memory", None),
    ("POST", "events", {"type": "click"}),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Served(make_config(tmp_path_factory.mktemp("shop"), stores=("manga", "other"))) as served:
        yield served


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


@pytest.mark.parametrize("origin", ["https://else.example", f"{ORIGIN}.else.example", "null"])
def test_a_foreign_origin_is_refused_and_does_nothing(server, origin):
    shopper = server.shopper()
    for route in [*PRIVATE, ("POST", "sessions", {}), ("OPTIONS", "chat", None)]:
        response = shopper.call(*route, headers={"Origin": origin})
        assert refusal(response) == (403, "origin_not_allowed")
        assert "access-control-allow-origin" not in response.headers
    assert shopper.transcript() == []


def test_the_stores_own_pages_can_read_every_answer_errors_included(server):
    shopper = server.shopper()
    for method, body in [
        ("OPTIONS", None),
        ("POST", HELLO),
        ("POST", {}),
        ("POST", {"message": "a" * 70_000}),
    ]:
        assert (
            shopper.call(method, "chat", body, {"Origin": ORIGIN}).headers["access-control-allow-origin"]
            == ORIGIN
        )


@pytest.mark.parametrize("route", PRIVATE)
def test_only_the_stores_own_token_opens_a_session(server, route):
    shopper, stranger = server.shopper(), server.shopper(store="other")
    for wrong in (f"Bearer {stranger.token}", f"Bearer {shopper.reference}", "Bearer", shopper.token):
        headers = {"Authorization": wrong, "Accept": "text/event-stream"}
        assert refusal(shopper.call(*route, headers=headers)) == (401, "session_ended")


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"{",
        b"[" * 9999,
        b'{"message": 5}',
        b'{"message": " "}',
        b'{"message": "\\ud83d"}',
        b"\xff",
    ],
)
def test_a_bad_body_is_refused(server, body):
    assert refusal(server.shopper().call("POST", "chat", content=body)) == (422, "invalid_request")


def test_sizes_have_limits(server):
    shopper = server.shopper()
    assert shopper.call("POST", "chat", {"message": "ก" * 2000}).status_code == 200
    assert refusal(shopper.call("POST", "chat", {"message": "a" * 2001})) == (422, "invalid_request")
    assert refusal(shopper.call("POST", "chat", content=iter([b" " * 70_000]))) == (413, "body_too_large")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/v1/stores/nowhere/memory", (404, "unknown_store")),
        ("/nowhere", (404, "not_found")),
        ("/v1/stores/manga/chat", (405, "method_not_allowed")),
        ("/v1/stores/manga/search?q=", (422, "invalid_request")),
        ("/v1/stores/manga/search?q=a&limit=-1", (422, "invalid_request")),
    ],
)
def test_every_error_has_the_same_shape(server, path, expected):
    assert refusal(server.http.get(path)) == expected


@pytest.fixture
def limited(tmp_path):
    still = SkippableTime(lambda: 1_800_000_000.0)
    return lambda **changes: Served(make_config(tmp_path, **changes), now=still)


def test_a_session_that_talks_too_fast_waits_and_others_do_not(limited):
    with limited(limits={"messages_per_minute": 1}) as server:
        shopper = server.shopper()
        shopper.say("Hello")
        response = shopper.call("POST", "chat", HELLO)
        assert (refusal(response), response.headers["Retry-After"]) == ((429, "rate_limited"), "60")
        assert server.shopper().say("Hello")
        server.time.skip(MINUTE)
        assert shopper.say("Hello")


@pytest.mark.parametrize(
    ("proxies", "second", "status"),
    [
        ([], "2001:db8:2::1", 429),
        (["127.0.0.0/8"], "2001:db8:2::1", 201),
        (["127.0.0.1"], "2001:db8:1::2", 429),
        (["127.0.0.1"], "192.0.2.9, 2001:db8:1::1", 429),
    ],
)
def test_only_a_trusted_proxy_can_name_another_client(limited, proxies, second, status):
    with limited(limits={"sessions_per_hour": 1}, trusted_proxies=proxies) as server:
        shopper = server.shopper(address="2001:db8:1::1")
        assert shopper.call("POST", "sessions", {}, {"X-Forwarded-For": second}).status_code == status
