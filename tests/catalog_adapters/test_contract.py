"""What holds for every adapter, built in or not. Each sample marks what is private as "Secret" or 61.11."""

import contextlib
import re
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog_adapters import Product, Source, SourceError, Variant
from catalog_adapters.adapter import installed
from catalog_adapters.plain import Plain
from tests.catalog_adapters.reading import SAMPLES, Reading
from tests.catalog_adapters.shops import ShopifyShop, WooCommerceShop, shopify_product, woocommerce_item

GUIDE = (Path(__file__).parents[2] / "docs" / "adapters.md").read_text()
FILES = {
    "ec-cube": "ec-cube.csv",
    "feed": "feed.xml",
    "magento": "magento.csv",
    "plain": "plain.csv",
    "shopify-csv": "shopify.csv",
    "shopify-json": "shopify.json",
    "squarespace": "squarespace.csv",
    "wix": "wix.csv",
    "woocommerce-csv": "woocommerce.csv",
    "woocommerce-json": "woocommerce.json",
}
SHOPS = {
    "shopify": lambda: ShopifyShop(
        [shopify_product(1), shopify_product(2, title="Secret", onlineStoreUrl=None)]
    ),
    "woocommerce": lambda: WooCommerceShop(
        [
            woocommerce_item(1),
            woocommerce_item(2, name="Secret", hidden=True),
            woocommerce_item(3, name="Secret", is_password_protected=True),
        ]
    ),
}


def from_guide(language):
    return re.search(rf"```{language}\n(.*?)```", GUIDE, re.S)[1]


@pytest.fixture
def example(tmp_path, monkeypatch):
    """Installs the guide's adapter as pip would, and gives its sample file."""
    (tmp_path / "till_adapter.py").write_text(from_guide("python"))
    record = tmp_path / "till_adapter-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: till-adapter\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(
        from_guide("toml").replace('"', "").replace("project.entry-points.", "")
    )
    (tmp_path / "stock.till").write_text(from_guide("text"))
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path / "stock.till"
    sys.modules.pop("till_adapter", None)


@pytest.fixture(params=[*FILES, *SHOPS, "till"])
def sample(request):
    name = request.param
    if name in SHOPS:
        with SHOPS[name]() as shop:
            yield name, shop.url
    else:
        yield name, SAMPLES / FILES[name] if name in FILES else request.getfixturevalue("example")


def test_every_built_in_adapter_has_a_sample():
    built_in = {
        name for name, adapter in installed().items() if adapter.__module__.startswith("catalog_adapters")
    }
    assert built_in == {*FILES, *SHOPS}


def test_an_adapter_recognises_its_source_and_gives_the_same_products_when_named(sample):
    name, location = sample
    reading = Reading(location)
    assert reading.report.adapter == name
    assert Reading(location, adapter=name).products == reading.products


def test_products_are_whole_and_hold_nothing_private(sample):
    products = Reading(sample[1], currency="USD", shop_url="https://shop.example").products
    assert not re.search(r"secret|61\.11", repr(products), re.I)
    assert len({product.id for product in products}) == len(products)
    for product in products:
        assert product.id and product.title and re.fullmatch("[A-Z]{3}", product.currency)
        assert "<" not in product.description
        assert all(link is None or link.startswith("https://") for link in (product.url, product.image))
        assert all(isinstance(variant.price, Decimal) and variant.price > 0 for variant in product.variants)


@pytest.mark.parametrize("name", [name for name in FILES if name != "plain"])
def test_an_adapter_leaves_other_sources_alone(name):
    claimed = [
        other for other in FILES if installed()[name]().recognises(Source(str(SAMPLES / FILES[other])))
    ]
    assert claimed == [name]


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=25)
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(name, tmp_path, data):
    content = (SAMPLES / FILES[name]).read_bytes()
    start = data.draw(st.integers(0, len(content)))
    stray = data.draw(st.sampled_from([b"", b",", b'"', b"\n", b"\xff", b"-", b"[]", b"<", b"null"]))
    (tmp_path / "damaged").write_bytes(
        content[:start] + stray + content[start + data.draw(st.integers(0, 40)) :]
    )
    with contextlib.suppress(SourceError):
        assert all(product.public(0)["title"] for product in Reading(tmp_path / "damaged").products)


def test_the_guide_s_example_reads_what_the_guide_says(example):
    reading = Reading(example)
    assert reading.prices() == {"Green tea": "4.50", "Teapot": "32.00"}
    assert reading.stock() == {"Green tea": True, "Teapot": False}
    assert reading.report.skipped_lines() == ["1 skipped: not for sale (first at line 4)"]
    example.write_text("TILL 1\nT1|Green tea\n")
    with pytest.raises(SourceError, match="line 2"):
        Reading(example)


@pytest.mark.parametrize(
    ("fields", "mistake"),
    [
        ({"id": 1}, "as a str"),
        ({"tags": "tea"}, "as tuples"),
        ({"variants": (Variant(price=4.5),)}, "not float"),
    ],
)
def test_a_value_of_the_wrong_type_is_refused(read, monkeypatch, fields, mistake):
    monkeypatch.setattr(Plain, "read", lambda *_: [Product(**{"id": "1", "title": "Tea"} | fields)])
    with pytest.raises(SourceError, match=mistake):
        read("name\nTea\n", adapter="plain")


@pytest.mark.parametrize(
    ("setting", "named"),
    [({"timezone": "Paris"}, "Paris"), ({"product_url": "https://a.example/{ID}"}, "{ID}")],
)
def test_a_wrong_setting_is_refused_before_a_row_needs_it(read, setting, named):
    with pytest.raises(SourceError, match=named):
        read("name\nTea\n", **setting)
