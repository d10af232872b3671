import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner

from shopmem.cli import shopmem
from shopmem.config import load_config
from shopmem.errors import ShopmemError
from tests.catalog_adapters.reading import SAMPLES
from tests.catalog_adapters.shops import ShopifyShop, shopify_product
from tests.support.served import run_command


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    return CliRunner().invoke(shopmem, list(map(str, words)), catch_exceptions=False)


def stores(tmp_path):
    return load_config(tmp_path / "shopmem.toml").stores


def test_init_works_everything_out_from_a_live_shop(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOPMEM_STOREFRONT_TOKEN_MY_SHOP", "0a1b")
    with ShopifyShop([shopify_product(1)]) as shop:
        printed = run("init", shop.url, "--store", "my-shop").stdout
    store = stores(tmp_path)["my-shop"]
    assert (store.name, store.currency, store.origins) == ("Fjäll & Co", "EUR", ["https://shop.example"])
    assert 'widget.js" data-store="my-shop" async></script>' in printed
    assert shop.requests[0].headers["X-Shopify-Storefront-Access-Token"] == "0a1b"
    assert "0a1b" not in (tmp_path / "shopmem.toml").read_text()


@pytest.mark.parametrize(
    ("title", "language"),
    [("Taza con tapa para el café", "es"), ("Tasse mit Deckel", "de"), ("แก้วน้ำ", "th"), ("Mug", "en")],
)
def test_init_finds_the_language_and_trusts_no_stray_link(tmp_path, title, language):
    (tmp_path / "p.csv").write_text(f"name,price,url\n{title},1,https://other.example/a\n{title},2,\n")
    assert "origins: the widget works only" in run("init", "p.csv").stdout
    store = stores(tmp_path)["shop"]
    assert (store.language, store.origins) == (language, [])


def test_init_adds_to_a_config_and_never_overwrites_or_half_writes_it(tmp_path):
    run("init", SAMPLES / "feed.xml", "--name", 'The "Best" Shop')
    first = (tmp_path / "shopmem.toml").read_text()
    for words in ([SAMPLES / "feed.xml"], ["missing.csv"], [SAMPLES / "wix.csv", "--store", "the-best-shop"]):
        with pytest.raises(ShopmemError):
            run("init", *words)
    assert (tmp_path / "shopmem.toml").read_text() == first
    run("init", SAMPLES / "plain.csv", "--shop-url", "www.teapots.example", "--column", "price=cost")
    assert (tmp_path / "shopmem.toml").read_text().startswith(first)
    assert stores(tmp_path)["teapots"].catalog.columns == {"price": "cost"}


def test_init_asks_a_person_for_what_the_source_lacks(tmp_path):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, "teapots.example\n$\n€\n".encode())
    command = [sys.executable, "-m", "shopmem", "init", SAMPLES / "wix.csv"]
    subprocess.run(command, stdin=terminal, stdout=terminal, check=True, timeout=60)
    os.close(keyboard), os.close(terminal)
    store = stores(tmp_path)["teapots"]
    assert (store.origins, store.currency) == (["https://teapots.example"], "EUR")


def test_catalog_shows_the_format_columns_sample_and_skipped_rows():
    printed = " ".join(run("catalog", SAMPLES / "plain.csv", "--currency", "eur").stdout.split())
    for part in ("Plain table (CSV) 4 live products", "not read cost", "12.50 EUR", "row 5 Secret Teapot"):
        assert part in printed


def test_catalog_json_keeps_stdout_for_products():
    result = run("catalog", SAMPLES / "plain.csv", "--json")
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["A1", "A2", "A3", "A5"]
    assert result.stderr == "1 skipped: status is draft (first at row 5)\n"


def test_sync_refuses_a_shrunken_source_in_one_line_until_forced(tmp_path):
    (tmp_path / "p.csv").write_text("name,price\nMug,1\nPan,2\nLid,3\n")
    run("init", "p.csv")
    assert "shop: 3 products" in run_command("sync").stdout
    (tmp_path / "p.csv").write_text("name,price\nMug,1\n")
    refused = run_command("sync")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert "--force" in refused.stderr
    assert "shop: 1 product (was 3)" in run_command("sync", "--force").stdout


@pytest.mark.parametrize("words", [["init"], ["synk"], ["serve", "--port", "99999"]])
def test_a_mistyped_command_gets_one_line(words):
    done = subprocess.run(
        [sys.executable, "-m", "shopmem", *words], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "--help" in done.stderr


def test_an_ip_address_does_not_name_a_shop(tmp_path):
    printed = run("init", SAMPLES / "wix.csv", "--origin", "http://127.0.0.1:8712").stdout
    assert stores(tmp_path)["shop"].name == "Our shop"
    assert "name: shoppers are greeted with it" in printed
