import subprocess
import sys

from shopmem import retention
from shopmem.errors import StorageUnavailable
from shopmem.times import DAY, HOUR
from shopmem.web.metrics import HELP
from tests.support.owner import scrape
from tests.support.served import wait_for
from tests.support.shop import write_config
from tests.test_docs import first_column


def test_turns_are_counted_once_each_in_their_own_store(admin_token, serve, model):
    server = serve(model=model, stores=("manga", "other"))
    shopper = server.shopper()
    for message in ("Do you have Frieren?", "Do you have Naruto?", "Do you have Naruto?"):
        shopper.say(message, id=message)
    shopper.call("POST", "events", {"type": "cart"})
    expected = {
        "turns_total manga claude": 2,
        "turns_total other claude": 0,
        "conversations_total manga": 1,
        "searches_total manga matched": 1,
        "searches_total manga miss": 1,
        "hints_total manga withheld": 1,
        "actions_total manga cart_adds": 1,
        "model_tokens_total manga input": 1000,
        "model_cost_usd_total manga": 0.00012,
        "model_spent_today_usd manga": 0.00012,
        "turn_duration_seconds_bucket manga +Inf": 2,
        "turn_duration_seconds_count manga": 2,
        "catalog_products manga": 7,
    }
    found = scrape(server)
    assert {name: found[name] for name in expected} == expected


def test_overdue_data_shows_until_the_reconciler_has_counted_it(admin_token, serve):
    server = serve(retention={"reconcile_every": "0.05s"})
    server.shopper().say("Do you have Frieren?")
    server.time.skip(DAY)
    wait_for(lambda: scrape(server)["retention_expired_total manga turns"] == 1)
    assert scrape(server)["retention_overdue_records manga turns"] == 0


def test_a_scrape_sees_what_a_stopped_reconciler_leaves_and_survives_the_storage(
    admin_token, server, monkeypatch
):
    async def away(*_):
        raise StorageUnavailable("away")

    wait_for(lambda: server.run(retention.last_scrub(server.app.storage)))
    server.shopper().say("Hello")
    server.time.skip(DAY + HOUR)
    found = scrape(server)
    assert found["retention_overdue_records manga turns"] == 1
    assert HOUR <= found["retention_overdue_seconds manga"] < HOUR + 60
    assert server.time() - found["retention_last_success_timestamp_seconds"] > DAY

    monkeypatch.setattr(server.app.storage, "overdue", away)
    found = scrape(server)
    assert (found["storage_up"], found["turns_total manga builtin"]) == (0, 1)


def test_a_server_imports_nothing_for_the_owner_until_asked(admin_token, tmp_path):
    script = """if True:
        import asyncio, pathlib, sys
        from shopmem.config import load_config
        from shopmem.web.server import open_server
        async def main():
            async with open_server(load_config(pathlib.Path(sys.argv[1]))):
                print({"jinja2", "prometheus_client", "shopmem.web.dashboard"} & set(sys.modules))
        asyncio.run(main())"""
    assert subprocess.check_output(
        [sys.executable, "-c", script, write_config(tmp_path)], timeout=60
    ).startswith(b"set()")


def test_the_docs_list_every_metric():
    assert first_column("operations.md", "Metrics") == set(HELP)
