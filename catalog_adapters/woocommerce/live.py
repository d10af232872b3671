"""A live WooCommerce shop, through its public Store API."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain, count
from typing import Any

from catalog_adapters.product import Product
from catalog_adapters.report import Refused
from catalog_adapters.shops import find_shop, no_shop
from catalog_adapters.source import Source
from catalog_adapters.tables.sheet import Item
from catalog_adapters.values.text import line
from catalog_adapters.woocommerce.items import products

PRODUCTS = "/wc/store/v1/products"
PAGE = 100


class RestApi:
    """WordPress has it under /wp-json, or behind a parameter where permalinks are plain."""

    def __init__(self, source: Source, address: str, *, pretty: bool) -> None:
        from catalog_adapters.web import Web

        self.web, self._address, self._pretty = Web(source), address, pretty

    def get(self, route: str, **query: str | int) -> tuple[Any, Mapping[str, str]]:
        if self._pretty:
            return self.web.json(f"{self._address}/wp-json{route}", query=query)
        return self.web.json(f"{self._address}/", query={"rest_route": route, **query})


class WooCommerceLive:
    order = 11
    _api: RestApi | None = None

    def recognises(self, source: Source) -> bool:
        return any(find_shop(source, partial(self._answers_at, source, pretty)) for pretty in (True, False))

    def _answers_at(self, source: Source, pretty: bool, address: str) -> bool:
        api = RestApi(source, address, pretty=pretty)
        page, _ = api.get(PRODUCTS, per_page=1)
        if isinstance(page, list) and all(isinstance(item, dict) and "is_in_stock" in item for item in page):
            self._api = api
        return self._api is not None

    def read(self, source: Source) -> Iterator[Product]:
        if not self._api:
            self.recognises(source)
        if not (api := self._api):
            raise no_shop(source, "WooCommerce")
        source.report.format = "WooCommerce shop"
        with suppress(Refused, LookupError, TypeError):
            source.report.shop_name = line(api.get("/", _fields="name")[0]["name"])
        # Without this filter, hidden products are listed too.
        pages = _dated(api, _pages(source, api, catalog_visibility="search"))
        variations = _pages(source, api, type="variation")
        return products(source, chain.from_iterable(pages), chain.from_iterable(variations))


def _pages(source: Source, api: RestApi, **filters: str) -> Iterator[list[Item]]:
    seen: set[object] = set()
    total = 0
    for number in count(1):
        page, headers = api.get(PRODUCTS, per_page=PAGE, page=number, orderby="id", order="asc", **filters)
        new, last = api.web.new_items(page, seen), _number(headers, "X-WP-TotalPages")
        # When a product leaves, those after it move up, and one of them falls between two pages.
        if _number(headers, "X-WP-Total") < total or (not new and (page or number <= last) and number > 1):
            source.report.incomplete = f"{source.name} changed or broke off at page {number}."
        total = source.report.expected = _number(headers, "X-WP-Total")
        if new:
            yield new
        if not new or number == last:
            return


def _number(headers: Mapping[str, str], name: str) -> int:
    return int(value) if (value := headers.get(name, "")).isdecimal() else 0


def _dated(api: RestApi, pages: Iterator[list[Item]]) -> Iterator[list[Item]]:
    """The Store API has no dates. WordPress's own list has, where the shop leaves it open."""
    for page in pages:
        ids = ",".join(str(item.get("id")) for item in page)
        try:
            posts, _ = api.get("/wp/v2/product", include=ids, per_page=PAGE, _fields="id,date_gmt")
            dates = {post["id"]: post["date_gmt"] for post in posts}
        except (Refused, LookupError, TypeError):
            yield from chain([page], pages)
            return
        yield [item | {"date_created_gmt": dates.get(item.get("id"))} for item in page]
