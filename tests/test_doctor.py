import asyncio
import json
import os
import time

import pytest

from shopmem import retention
from shopmem.doctor import examine
from shopmem.doctor.data import disk
from shopmem.times import DAY, HOUR, MINUTE
from tests.support.model import Say
from tests.support.served import free_port, run_command, wait_for
from tests.support.shop import write_config


def check(config, name, now=time.time):
    (found,) = [each for each in asyncio.run(examine(config, now)) if each.check.endswith(name)]
    return f"{found.verdict}: {found.detail}"


def settled(server):
    wait_for(lambda: server.run(retention.last_scrub(server.app.storage)))
    return server


def test_a_sound_set_up_exits_0_and_a_faulty_one_1_and_a_missing_config_2(admin_token, server, tmp_path):
    done = run_command("doctor", "--config", write_config(tmp_path, public_url=settled(server).url), "--json")
    checks = {each["check"]: each["verdict"] for each in json.loads(done.stdout)["checks"]}
    assert (done.returncode, checks["public_url"], set(checks.values())) == (0, "ok", {"ok"})

    done = run_command("doctor", "--config", write_config(tmp_path, retention={"transcript": "40d"}))
    assert (done.returncode, "longer than session" in done.stdout) == (1, True)
    assert run_command("doctor", "--config", tmp_path / "none.toml").returncode == 2


def test_expired_data_has_one_interval_of_grace_and_only_from_a_reconciler_on_schedule(serve, tmp_path):
    server, config = settled(serve()), write_config(tmp_path)
    server.shopper().say("Hello")
    server.time.skip(DAY - MINUTE)
    server.run(server.app.reconcile())
    server.time.skip(2 * MINUTE)
    assert check(config, "overdue", server.time) == "ok: Nothing; expired since the last run: 1."
    assert check(config, "overdue", lambda: server.time() + 5 * MINUTE).startswith(
        "fail: 1 turn, by up to 6m"
    )
    shorter = write_config(tmp_path, retention={"transcript": "1h"})
    assert check(shorter, "overdue", server.time).startswith("fail")

    config = write_config(tmp_path)
    server.__exit__()
    assert check(config, "overdue", server.time).startswith("fail")
    assert "not on schedule" in check(config, "reconciler", server.time)


def test_a_catalog_fails_when_it_is_absent_or_behind_its_file_but_not_for_being_unchanged(serve, tmp_path):
    config, source = write_config(tmp_path), tmp_path / "products.csv"
    assert "run `shopmem sync`" in check(config, "catalog")
    serve()
    assert check(config, "catalog", lambda: time.time() + 5 * DAY).startswith("ok: 7 products")
    assert check(config, "catalog", lambda: time.time() + 40 * DAY).startswith("warn")
    os.utime(source, (time.time() + 1,) * 2)
    assert check(config, "catalog").startswith("ok")
    assert "out of date" in check(config, "catalog", lambda: time.time() + 3 * HOUR)


@pytest.mark.parametrize(
    ("store", "expected"),
    [({"origins": []}, "fail: No page"), ({"shop_url": "https://www.shop.example/"}, "warn: https://www.")],
)
def test_origins(tmp_path, store, expected):
    assert check(write_config(tmp_path, store=store), "origins").startswith(expected)


def test_a_database_left_behind_by_a_move_to_redis_fails(server, tmp_path):
    assert "ever expires" in disk(server.config.model_copy(update={"redis_url": "redis://127.0.0.1"})).detail


def test_the_key_is_tried_and_never_shown(tmp_path, model, monkeypatch):
    config = write_config(tmp_path, model=model, limits={"daily_budget_usd": 0})
    model.script += [Say("", stop_reason="max_tokens"), Say(status=401), Say(status=404)]
    found = [check(config, "model") for _ in range(3)]
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    found.append(check(config, "model"))
    for finding, words in zip(found, ["ok:", "key was refused", "model's name", "is not set"], strict=True):
        assert words in finding
        assert "dummy" not in finding


def test_a_public_url_that_leads_nowhere_or_elsewhere_fails(server, tmp_path):
    for url, words in {
        f"http://127.0.0.1:{free_port()}": "did not answer",
        f"{server.url}/chat": "404",
        server.url.replace("http:", "https:"): "does not speak TLS",
    }.items():
        finding = check(write_config(tmp_path, public_url=url), "public_url")
        assert (finding[:4], words in finding) == ("fail", True)
