"""Two shopmem servers on one Redis, through HTTP."""

import contextlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from shopmem import retention
from shopmem.times import DAY, HOUR, SkippableTime, day_of
from tests.support.served import Reachable, Served, free_port, wait_for
from tests.support.shop import make_config, write_config


@pytest.fixture
def pair(tmp_path, redis):
    """Each has its own data_dir. Their time stands still, so that no rate window ends in a test."""
    with contextlib.ExitStack() as stack:
        moment = float(redis.client.time()[0] // HOUR * HOUR + HOUR)
        now = SkippableTime(lambda: moment)

        def start(name, **changes):
            (tmp_path / name).mkdir()
            config = make_config(tmp_path / name, redis_url=redis.url, **changes)
            return stack.enter_context(Served(config, now=now))

        yield lambda **changes: (start("a", **changes), start("b", **changes))


def chat(server, shopper, message, **fields):
    return server.http.post(
        "/v1/stores/manga/chat", json={"message": message, **fields}, headers=shopper.headers
    )


def test_turns_taken_at_once_on_both_are_each_saved_whole_and_once(pair):
    servers = pair()
    shopper, names = servers[0].shopper(), ["Frieren", "Blue Lock", "DAN DA DAN"] * 2
    sends = [(server, n) for n in range(len(names)) for server in servers]  # each message goes to both

    def send(server, n):
        return chat(server, shopper, f"Do you have {names[n]}?", id=str(n)).raise_for_status().json()["reply"]

    with ThreadPoolExecutor(len(sends)) as pool:
        replies = list(pool.map(send, *zip(*sends, strict=True)))
    transcript = shopper.transcript()
    assert replies[::2] == replies[1::2]
    assert sorted(zip(transcript[::2], transcript[1::2], strict=True)) == sorted(
        (f"Do you have {name}?", reply) for name, reply in zip(names, replies[::2], strict=True)
    )
    assert shopper.subject() in transcript[-2]
    today = day_of(servers[1].time())
    totals = servers[1].run(servers[1].app.storage.tallies("manga", "totals", range(today, today + 1)))
    assert totals[today]["turns"] == len(names)


def test_they_share_a_rate_limit(pair):
    servers = pair(limits={"messages_per_minute": 3})
    shopper = servers[0].shopper()
    assert [chat(server, shopper, "Hello").status_code for server in servers * 2] == [200, 200, 200, 429]


def test_what_one_spends_is_gone_from_the_others_budget(pair, model):
    first, second = pair(model=model)
    shopper = second.shopper()
    assert shopper.say("Do you have Frieren?")["responder"] == "claude"
    day = day_of(first.time())
    (spent,) = first.run(first.app.storage.spend("manga", [f"spent:{day}"], 5_000_000, (day + 1) * DAY))
    assert spent > 5_000_000
    assert shopper.say("Do you have Frieren?")["responder"] == "builtin"


def test_only_one_reconciles(pair):
    _, second = pair()
    assert len(wait_for(lambda: second.run(retention.history(second.app.storage, 9)))) == 1


def test_they_agree_on_when_a_product_was_first_seen_and_both_hear_a_request_to_sync(pair, tmp_path):
    rows = "id,title,price\nf1,Frieren Vol. 1,105\n"
    first, second = pair(products=rows)
    catalogs = [server.app.stores["manga"].catalog for server in (first, second)]
    for name in "ab":
        (tmp_path / name / "products.csv").write_text(rows + "f2,Frieren Vol. 2,110\n")
    first.run(catalogs[0].sync())
    seen_at = first.time()
    first.run(catalogs[0].request_sync())

    def second_has_synced():
        second.time.skip(5)
        second.run(catalogs[1].tick())
        return catalogs[1].index.count == 2

    wait_for(second_has_synced)
    assert second.time() - seen_at < HOUR  # its own schedule had not come round
    assert catalogs[1].index.products(["f2"])[0].created == seen_at


def test_a_turn_takes_four_calls(serve, redis):
    server = serve(redis_url=redis.url)
    shopper = server.shopper()

    def calls():
        redis.client.config_resetstat()
        shopper.say("Do you have Frieren?")
        return redis.client.info("commandstats")["cmdstat_evalsha"]["calls"]

    wait_for(lambda: server.run(retention.history(server.app.storage, 1)))
    assert min(calls() for _ in range(9)) == 4  # the scheduler may add its own to some


def test_a_server_answers_503_while_redis_is_away_at_start_up_or_later_and_resumes(tmp_path, start_redis):
    redis, server = start_redis(appendonly="yes"), Reachable()
    redis.kill()
    server.connect(free_port())
    words = ["serve", "--config", write_config(tmp_path, redis_url=redis.url), "--port", str(server.port)]

    def open_session():
        with contextlib.suppress(httpx2.TransportError):
            return server.http.post("/v1/stores/manga/sessions")

    with (
        subprocess.Popen([sys.executable, "-m", "shopmem", *words], stderr=subprocess.PIPE) as process,
        server.http,
    ):
        try:
            assert wait_for(open_session).json()["error"]["code"] == "storage_unavailable"
            assert server.http.get("/widget.js").status_code == 200 and not server.is_healthy()
            redis.start()
            wait_for(server.is_healthy)
            shopper = server.shopper()
            shopper.say("Do you have Frieren?")
            redis.kill()
            refused = chat(server, shopper, "Hello")
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
            redis.start()
            assert shopper.say("Anything new?")["hint"] == "used"
        finally:
            process.terminate()
        assert f"Cannot reach Redis at 127.0.0.1:{redis.port}".encode() in process.stderr.read()
    assert process.returncode == 0
