import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.requests import Request

from shopmem.times import HOUR
from shopmem.web.gate import ATTEMPT_WINDOW, ATTEMPTS, COOKIE, LoopbackGate
from shopmem.web.refusals import Refusal
from tests.support.owner import BEARER, STORE, TOKEN, signed_in

PAGES = [
    "",
    "/conversations",
    "/privacy",
    "/setup",
    "/shopper",
    "/shopper.json",
    "/totals.csv",
    "/subjects.csv",
]


def test_without_a_token_there_is_no_dashboard_and_no_metrics(serve, monkeypatch):
    monkeypatch.setenv("SHOPMEM_ADMIN_TOKEN", " ")
    http = serve().http
    assert {http.get(path).status_code for path in ("/admin", "/metrics", STORE)} == {404}


def test_every_route_needs_the_token_and_names_no_store(admin_token, server):
    shopper = server.shopper()
    answers = [server.http.get(path) for path in ["/admin", "/metrics", *(STORE + page for page in PAGES)]]
    answers += [server.http.get("/admin/stores/none"), server.http.get("/admin", headers=shopper.headers)]
    for path in (f"{STORE}/erase", f"{STORE}/sync", "/admin/sign-out"):
        answers.append(server.http.post(path, data={"reference": shopper.reference}))
    for cookie in ("", ".", "9999999999.a.b", "x.y"):
        answers.append(server.http.get("/admin", headers={"Cookie": f"{COOKIE}={cookie}"}))
    assert {answer.status_code for answer in answers} == {401}
    assert not any("Paper Lantern" in answer.text for answer in answers)
    assert shopper.memory()


def test_wrong_tokens_lock_out_one_address_for_a_while_but_not_a_signed_in_owner(admin_token, serve):
    server = serve(trusted_proxies=["127.0.0.1"])
    cookie, _ = signed_in(server)
    with ThreadPoolExecutor(8) as pool:
        tries = pool.map(lambda n: server.http.post("/admin/sign-in", data={"token": f"ผิด{n}"}), range(30))
        assert sum(answer.status_code == 401 for answer in tries) == ATTEMPTS
        locked = server.http.get("/metrics", headers=BEARER)
        assert (locked.status_code, "retry-after" in locked.headers) == (429, True)
        assert server.http.get("/metrics", headers=BEARER | {"X-Forwarded-For": "192.0.2.1"}).is_success
        assert server.http.get("/admin", headers=cookie).is_success
    server.time.skip(ATTEMPT_WINDOW)
    assert all(server.http.get("/metrics", headers=BEARER).is_success for _ in range(ATTEMPTS + 1))


def test_the_cookie_is_guarded_and_sign_in_leads_only_to_the_dashboard(admin_token, server):
    def sign_in(wanted, **headers):
        return server.http.post(
            "/admin/sign-in", data={"token": f" {TOKEN}\n", "next": wanted}, headers=headers
        )

    answer = sign_in(f"{STORE}/privacy", origin="https://chat.shop.example")
    flags = set(answer.headers["set-cookie"].split("; "))
    assert {"HttpOnly", "Secure", "SameSite=lax", "Path=/admin"} <= flags
    assert TOKEN not in answer.headers["set-cookie"]
    assert answer.headers["location"] == f"{STORE}/privacy"
    assert sign_in("//elsewhere.example/admin").headers["location"] == "/admin"


@pytest.mark.parametrize("ending", ["time", "sign-out"])
def test_a_copy_of_the_cookie_ends_too(admin_token, server, ending):
    copy, secret = signed_in(server)
    if ending == "time":
        server.time.skip(12 * HOUR)
    else:
        server.http.post("/admin/sign-out", data={"secret": secret}, headers=copy)
    assert server.http.get("/admin", headers=copy).status_code == 401


def test_a_form_needs_its_own_visits_secret_and_to_come_from_our_page(admin_token, server):
    shopper, (cookie, secret), (_, others_secret) = (
        server.shopper(),
        signed_in(server),
        signed_in(server),
    )

    def erase(secret, site="same-origin"):
        form = {"secret": secret, "reference": shopper.reference}
        return server.http.post(
            f"{STORE}/erase", data=form, headers=cookie | {"Sec-Fetch-Site": site}
        ).status_code

    assert [erase(""), erase(others_secret), erase(secret, "same-site")] == [403] * 3
    assert shopper.memory()
    assert erase(secret) == 303
    assert shopper.call("GET", "memory").status_code == 401


@pytest.mark.parametrize(
    ("changes", "opens"),
    [
        ({}, True),
        ({"host": "localhost:8000"}, True),
        ({"host": "shop.example:8000"}, False),
        ({"host": "127.0.0.1.shop.example"}, False),
        ({"x-forwarded-for": "127.0.0.1"}, False),
        ({"forwarded": "for=192.0.2.1"}, False),
        ({"version": "1.0"}, False),
        ({"client": "192.0.2.1"}, False),
    ],
)
def test_the_demo_opens_only_to_a_direct_visit_from_this_machine(changes, opens):
    given = {"client": "127.0.0.1", "version": "1.1", "host": "127.0.0.1:8000"} | changes
    scope = {"type": "http", "client": (given.pop("client"), 1), "http_version": given.pop("version")}
    request = Request(scope | {"headers": [(name.encode(), value.encode()) for name, value in given.items()]})
    if opens:
        assert asyncio.run(LoopbackGate().admit(request))
    else:
        with pytest.raises(Refusal):
            asyncio.run(LoopbackGate().admit(request))
