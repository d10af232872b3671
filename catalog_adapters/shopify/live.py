"""A live Shopify shop."""

from collections.abc import Iterator
from datetime import UTC
from functools import partial
from typing import TYPE_CHECKING

from catalog_adapters.items import NotLive, converted, text
from catalog_adapters.product import Product, Variant
from catalog_adapters.report import SourceError
from catalog_adapters.shopify.items import variant
from catalog_adapters.shops import find_shop, no_shop
from catalog_adapters.source import Source
from catalog_adapters.tables.sheet import Item
from catalog_adapters.values.dates import moment
from catalog_adapters.values.money import exact
from catalog_adapters.values.text import distinct, line, prose

if TYPE_CHECKING:
    from catalog_adapters.shopify.storefront import Storefront

WINDOW = 24_000  # Shopify pages through at most 25,000 objects for one filter
MAX_VARIANTS = 10_000
MALFORMED = (LookupError, TypeError, AttributeError)


class ShopifyLive:
    order = 10
    _api: "Storefront | None" = None

    def recognises(self, source: Source) -> bool:
        return find_shop(source, partial(self._answers_at, source)) is not None

    def _answers_at(self, source: Source, address: str) -> bool:
        from catalog_adapters.shopify.storefront import Storefront

        api = Storefront(source, address)
        try:
            source.report.shop_name = line(api.shop_name())
        except MALFORMED:
            return False
        self._api = api
        return True

    def read(self, source: Source) -> Iterator[Product]:
        if not self._api:
            self.recognises(source)
        if not self._api:
            raise no_shop(source, "Shopify")
        source.report.format = "Shopify shop"
        try:
            yield from converted(source, _items(source, self._api), _product)
        except MALFORMED:
            raise SourceError(f"{source.name} left out part of an answer; try again later.") from None


def _items(source: Source, api: "Storefront") -> Iterator[Item]:
    seen: set[str] = set()
    after: str | None = None
    since: str | None = None
    in_window = 0
    while True:
        page, before = api.products(after, since), len(seen)
        for item in page["nodes"]:
            if item["id"] not in seen:
                seen.add(item["id"])
                yield item | {"variants": _all_variants(api, item)}
        if not page["pageInfo"]["hasNextPage"]:
            return
        # A new window starts by repeating the products that share its first second.
        is_repeat = since and page["nodes"] and page["nodes"][-1]["createdAt"] == since
        after, in_window = page["pageInfo"]["endCursor"], in_window + len(page["nodes"])
        if (len(seen) == before and not is_repeat) or (in_window >= WINDOW and is_repeat):
            raise SourceError(
                f"{source.name} stops giving new pages after {len(seen):,} products; use an export."
            )
        if in_window >= WINDOW:
            after, since, in_window = None, page["nodes"][-1]["createdAt"], 0


def _all_variants(api: "Storefront", item: Item) -> list[Item]:
    page = item["variants"]
    variants: list[Item] = page["nodes"]
    while page["pageInfo"]["hasNextPage"] and page["nodes"] and len(variants) < MAX_VARIANTS:
        page = api.more_variants(item["id"], page["pageInfo"]["endCursor"])
        variants += page["nodes"]
    return variants


def _product(item: Item) -> Product:
    if not item["onlineStoreUrl"]:
        raise NotLive("not on the online store")
    return Product(
        id=_number(item["id"]),
        title=line(item["title"]),
        variants=tuple(map(_variant, item["variants"])),
        currency=item["variants"][0]["price"]["currencyCode"],
        description=prose(text(item, "descriptionHtml")),
        brand=line(text(item, "vendor")),
        categories=distinct([text(item, "productType")]),
        tags=distinct(item.get("tags") or []),
        url=item["onlineStoreUrl"],
        image=text(item["featuredImage"] or {}, "url") or None,
        created=moment(item["createdAt"], UTC),
    )


def _variant(item: Item) -> Variant:
    currency = item["price"]["currencyCode"]
    return variant(
        id=_number(item["id"]),
        sku=text(item, "sku"),
        options={option["name"]: option["value"] for option in item["selectedOptions"]},
        price=exact(item["price"]["amount"], currency),
        was=exact((item["compareAtPrice"] or {}).get("amount"), currency),
        stock=item["availableForSale"],
    )


def _number(gid: str) -> str:
    """The 12 of gid://shopify/Product/12, which is the id in the shop's exports and cart."""
    return gid.rpartition("/")[2]
