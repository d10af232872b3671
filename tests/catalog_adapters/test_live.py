import gzip
import json
import time
from decimal import Decimal
from pathlib import Path

import pytest

from catalog_adapters import SourceError, web
from catalog_adapters.shopify import live
from tests.catalog_adapters.reading import SAMPLES, Reading
from tests.catalog_adapters.shops import (
    HOME_PAGE,
    ShopifyShop,
    Site,
    WooCommerceShop,
    graphql_error,
    shopify_product,
    woocommerce_item,
)
from tests.support import need

SCHEMA = Path(__file__).parents[2] / ".cache" / "storefront.schema.json"
NEW_YEAR = 1735689600


def jackets(count):
    return [shopify_product(number) for number in range(count)]


def second_page(request):
    return request.body and request.body["variables"].get("after")


def test_shopify_pages_through_products_and_variants():
    products = [*jackets(260), shopify_product(999, variants=300)]
    with ShopifyShop(products) as shop:
        reading = Reading(shop.url)
    assert (len(reading.products), reading.report.shop_name) == (261, "Fjäll & Co")
    first, last = reading["Jacket 0"], reading["Jacket 999"]
    assert (first.id, first.currency, first.created, first.description) == ("0", "EUR", NEW_YEAR, "Warm")
    assert (first.public(0)["price"], first.public(0)["was_price"]) == ("500.00", "600.00")
    assert (len(last.variants), last.variants[299].id, last.price_at(0)) == (300, "999299", 201)
    assert reading.variants("Jacket 999")[1] == ({"Size": "1"}, "499.00", False)


def test_shopify_pages_shrink_until_the_shop_accepts_their_cost():
    with ShopifyShop(jackets(20), largest_page=8) as shop:
        assert len(Reading(shop.url).products) == 20


def test_shopify_is_read_past_its_paging_limit(monkeypatch):
    monkeypatch.setattr(live, "WINDOW", 20)
    with ShopifyShop(jackets(100), largest_page=8, cap=28) as shop:
        assert [product.id for product in Reading(shop.url).products] == list(map(str, range(100)))


def test_every_shopify_query_is_valid_in_the_published_schema():
    from graphql import build_client_schema, parse, validate
    from graphql.execution import get_variable_values

    published = json.loads(need("Shopify's schema", SCHEMA).read_text())
    schema = build_client_schema(published, assume_valid=True)  # the schema itself, not the queries
    with ShopifyShop([shopify_product(1, variants=30)]) as shop:
        Reading(shop.url), Reading(shop.url, token="public")
    asked = {request.body["query"]: request.body["variables"] for request in shop.requests}
    assert len(asked) == 4
    for query, variables in asked.items():
        document = parse(query)
        assert validate(schema, document) == []
        declared = document.definitions[0].variable_definitions or ()
        assert not isinstance(get_variable_values(schema, declared, variables), list)  # of errors


@pytest.mark.parametrize(
    ("token", "header"),
    [("0a1b", "X-Shopify-Storefront-Access-Token"), ("shpat_0a1b", "Shopify-Storefront-Private-Token")],
)
def test_a_token_brings_tags(token, header):
    with ShopifyShop(jackets(1)) as shop:
        assert Reading(shop.url, token=token).products[0].tags == ("rain",)
    assert {request.headers[header] for request in shop.requests} == {token}


def test_a_token_never_follows_a_redirect_to_another_host():
    with ShopifyShop(jackets(1)) as other, Site() as shop:
        shop.fault = lambda request: (301, b"", {"Location": other.url + request.path})
        with pytest.raises(SourceError, match=f"redirects to {other.url}"):
            Reading(shop.url, token="secret")
        assert other.requests == []
        assert len(Reading(shop.url).products) == 1


def test_a_token_is_not_sent_with_a_download():
    with Site({"/feed.xml": gzip.compress((SAMPLES / "feed.xml").read_bytes())}) as site:
        assert len(Reading(f"{site.url}/feed.xml", token="secret").products) == 2
    assert ["secret" in str(request.headers) for request in site.requests] == [False]


def test_a_download_that_is_one_page_of_several_says_so():
    headers = {"Content-Type": "application/json", "Link": '</all.json?page=2>; rel="next"'}
    with Site() as site:
        site.fault = lambda request: (200, [{"name": "Mug"}], headers)
        assert "first of several pages" in Reading(f"{site.url}/all.json").report.incomplete


def test_a_throttled_shop_is_asked_again_when_it_says():
    faults = [graphql_error("THROTTLED"), (503, b"", {}), (429, b"", {"Retry-After": "0.2"})]
    with ShopifyShop(jackets(251)) as shop:
        shop.fault = lambda request: second_page(request) and faults and faults.pop()
        began = time.monotonic()
        assert len(Reading(shop.url).products) == 251
    assert time.monotonic() - began >= 0.2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (graphql_error("X", "Field is gone.", data={"products": {"nodes": []}}), "Field is gone"),
        (graphql_error("THROTTLED", "Throttled"), "Throttled"),
        ((200, {"data": {"products": None}}, {}), "left out part"),
        ((200, HOME_PAGE, {}), "did not answer with JSON"),
        ((200, b'{"data":', {"Content-Length": 99}), "broke off"),
        ((429, b"", {"Retry-After": "3600"}), "429"),
        ((430, b"", {}), "use a token"),
    ],
)
def test_a_failed_page_is_never_taken_for_the_end(fault, cause):
    with ShopifyShop(jackets(3), largest_page=1) as shop:
        shop.fault = lambda request: second_page(request) and fault
        with pytest.raises(SourceError, match=cause):
            Reading(shop.url)


def test_a_silent_shop_times_out(monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT", 0.05)
    with ShopifyShop(jackets(1)) as shop:
        shop.fault = lambda request: time.sleep(0.3)
        with pytest.raises(SourceError, match="took too long"):
            Reading(shop.url)


def test_a_site_that_is_no_shop_or_turns_us_away_says_so():
    with Site({"/": HOME_PAGE}) as site:
        with pytest.raises(SourceError, match="is a web page"):
            Reading(site.url)
        site.fault = lambda request: request.body and (401, b"", {})
        with pytest.raises(SourceError, match="password or a valid token"):
            Reading(site.url)


def test_the_address_of_any_page_finds_the_shop():
    with ShopifyShop(jackets(1)) as shop:
        assert Reading(f"{shop.url}/collections/all").report.adapter == "shopify"
    with WooCommerceShop([woocommerce_item(1)], folder="/tienda") as shop:
        for path in ("/tienda/", "/tienda/shop/", "/tienda/wp-json/wc/store/v1/products"):
            assert Reading(shop.url + path).report.adapter == "woocommerce"


def test_products_json_is_paged_though_its_address_gives_only_the_first_few():
    items = [
        {"id": n, "title": "Hat", "handle": "hat", "body_html": "", "variants": [{}]} for n in range(300)
    ]

    def listed(request):
        size, number = int(request.query.get("limit", 30)), int(request.query.get("page", 1))
        return 200, {"products": items[(number - 1) * size : number * size]}, {}

    with Site({"/products.json": {"products": items}}) as site:
        assert len(Reading(f"{site.url}/products.json").products) == 300
        site.fault = listed
        products = Reading(f"{site.url}/products.json").products
    assert (len(products), products[0].url) == (300, f"{site.url}/products/hat")


@pytest.mark.parametrize(("pretty", "dates"), [(True, True), (False, True), (True, False)])
def test_woocommerce_pages_and_joins_variations(pretty, dates):
    colours = [{"name": "Color", "terms": [{"name": "Añil", "slug": "a%c3%b1il"}]}]
    chosen = [
        {"id": 501, "attributes": [{"name": "Color", "value": "a%c3%b1il"}, {"name": "Size", "value": None}]}
    ]
    items = [
        *(woocommerce_item(number) for number in range(1, 151)),
        woocommerce_item(500, type="variable", attributes=colours, variations=chosen),
        woocommerce_item(501, "999", "2000", type="variation", parent=500, is_in_stock=False),
        woocommerce_item(600, "0", is_purchasable=False),
    ]
    with WooCommerceShop(items, pretty=pretty, dates=dates) as shop:
        reading = Reading(shop.url)
    saw = reading["Saw – 1"]
    assert (len(reading.products), reading.report.shop_name, reading.report.notes()) == (
        152,
        "Ferretería",
        [],
    )
    assert (saw.price_at(0), saw.currency, saw.variants[0].id) == (Decimal("12.50"), "MXN", "1")
    assert reading["Saw – 150"].created == (NEW_YEAR if dates else None)
    assert reading.variants("Saw – 500") == [({"Color": "Añil"}, "9.99", False)]
    assert reading.prices()["Saw – 600"] is None


@pytest.mark.parametrize("trouble", ["a product leaves", "a cache repeats a page", "a page is empty"])
def test_woocommerce_says_when_pages_may_have_missed_products(trouble):
    with WooCommerceShop([woocommerce_item(number) for number in range(1, 151)]) as shop:

        def fault(request):
            if request.query.get("page") != "2":
                return None
            if trouble == "a product leaves":
                del shop.items[0]
                return None
            _, page, totals = shop.answer(request._replace(query=request.query | {"page": 1}))
            return 200, page if "cache" in trouble else [], totals

        shop.fault = fault
        assert "at page 2" in Reading(shop.url).report.incomplete
