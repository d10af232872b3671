from concurrent.futures import ThreadPoolExecutor

import pytest

from shopmem.config import ModelConfig
from shopmem.errors import ConfigError
from shopmem.model.money import Tariff
from shopmem.records import Usage
from shopmem.times import DAY, SkippableTime
from tests.support.model import Say
from tests.support.served import Served, wait_for
from tests.support.shop import make_config

USAGE = {
    "input_tokens": 100,
    "cache_creation_input_tokens": 1000,
    "cache_read_input_tokens": 2000,
    "output_tokens": 50,
}
TWO_CENTS = Say(usage={"input_tokens": 100_000}, output_tokens=20_000)


def test_cost_comes_from_all_four_usage_fields():
    assert Tariff(ModelConfig(name="claude-sonnet-5-6")).price(USAGE) == Usage(
        3100, 50, 200 + 2500 + 400 + 500
    )


def test_config_overrides_prices():
    config = ModelConfig(prices={"input": 1, "output": 2, "cache_read": 0})
    assert Tariff(config).price(USAGE).cost == 100 + 1250 + 0 + 100


def test_a_model_with_no_known_price_needs_one_stated():
    with pytest.raises(ConfigError, match="prices = "):
        Tariff(ModelConfig(name="claude-next"))


def test_a_model_needs_its_key(serve, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(ConfigError, match="ANTHROPIC_API_KEY"):
        serve(model=model)


@pytest.fixture
def start(tmp_path, model):
    noon = SkippableTime(lambda: 20_000.5 * DAY)

    def server(budget):
        limits = {"daily_budget_usd": budget}
        return Served(
            make_config(tmp_path, model=model, limits=limits, trusted_proxies=["127.0.0.1"]), now=noon
        )

    return server


def responder(server, host):
    return server.shopper(address=f"192.0.2.{host}").say("Hello")["responder"]


def test_one_address_gets_a_quarter_and_the_budget_survives_a_restart_but_not_midnight(start, model):
    model.answer = lambda request: TWO_CENTS
    with start(0.16) as server:
        assert [responder(server, 1) for _ in range(3)] == ["claude", "claude", "builtin"]
    with start(0.16) as server:
        assert responder(server, 1) == "builtin"
        assert [responder(server, host) for host in range(2, 9)] == ["claude"] * 6 + ["builtin"]
        server.time.skip(DAY)
        assert responder(server, 1) == "claude"


def test_calls_in_flight_count_against_the_budget(start, model):
    model.answer = lambda request: Say(hold_after=1)
    with start(0.01) as server, ThreadPoolExecutor(12) as pool:
        turns = [pool.submit(responder, server, host) for host in range(12)]
        wait_for(lambda: len(model.requests) + sum(turn.done() for turn in turns) == 12)
        assert 0 < len(model.requests) <= 9  # each may cost a tenth of a cent in output alone
        model.release.set()
        assert [turn.result() for turn in turns].count("claude") == len(model.requests)
        assert responder(server, 99) == "claude"  # what they did not use has come back
