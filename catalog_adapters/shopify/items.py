"""Shopify's JSON: a shop's public /products.json, and the Admin REST API's products."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import count
from urllib.parse import quote, urlsplit

from catalog_adapters.items import NotLive, converted, first_item, text
from catalog_adapters.product import Product, Variant
from catalog_adapters.source import Source
from catalog_adapters.tables.json_items import json_items
from catalog_adapters.tables.sheet import Item
from catalog_adapters.values.dates import moment
from catalog_adapters.values.money import exact
from catalog_adapters.values.text import distinct, line, prose

PUBLIC_LIST = re.compile(r"(/collections/[^/]+)?/products\.json")
IN_CENTS = "price_varies"  # marks the JSON of a theme, whose prices are hundredths


class ShopifyJson:
    order = 15

    def recognises(self, source: Source) -> bool:
        item = first_item(source)
        return {"handle", "variants"} <= item.keys() and bool(
            {"body_html", "product_type", IN_CENTS} & item.keys()
        )

    def read(self, source: Source) -> Iterator[Product]:
        source.report.format = "Shopify JSON"
        is_paged = source.is_url and PUBLIC_LIST.fullmatch(urlsplit(source.location).path)
        if is_paged and not source.shop_url:
            source.shop_url = "{}://{}".format(*urlsplit(source.name))
        return converted(
            source, _pages(source) if is_paged else json_items(source), partial(_product, source)
        )


def _pages(source: Source) -> Iterator[Item]:
    """Such an address gives only 30 products by itself."""
    from catalog_adapters.web import Web

    web, seen = Web(source), set[object]()
    for page in count(1):
        answer, _ = web.json(source.location, query={"limit": 250, "page": page})
        items = answer["products"] if isinstance(answer, dict) and "products" in answer else answer
        if not (new := web.new_items(items, seen)):  # a plain file answers the same to every page
            return
        yield from new


def _product(source: Source, item: Item) -> Product:
    if (status := text(item, "status").lower()) not in ("active", ""):
        raise NotLive(f"status is {status[:30]}")
    if not item.get("published_at", True) or item.get("published") is False:
        raise NotLive("not published")
    names = [each["name"] if isinstance(each, dict) else each for each in item.get("options") or []]
    currency = text(item["variants"][0], "price_currency") or source.currency
    tags = item.get("tags") or []
    image = item.get("image") or next(iter(item.get("images") or []), None)
    return Product(
        id=text(item, "id") or item["handle"],
        title=line(text(item, "title")),
        variants=tuple(_variant(each, names, currency, IN_CENTS in item) for each in item["variants"]),
        currency=currency,
        description=prose(text(item, "body_html") or text(item, "description")),
        brand=line(text(item, "vendor")),
        categories=distinct([text(item, "product_type") or text(item, "type")]),
        tags=distinct(tags.split(",") if isinstance(tags, str) else tags),
        url=source.link(f"products/{quote(item['handle'])}"),
        image=text(image, "src") if isinstance(image, dict) else image and str(image),
        created=moment(text(item, "created_at") or text(item, "published_at"), source.zone),
    )


def _variant(item: Item, names: list[str], currency: str | None, in_cents: bool) -> Variant:
    values = [text(item, f"option{number}") for number in (1, 2, 3)]
    options = dict(zip(names or ["Option 1", "Option 2", "Option 3"], values, strict=False))
    price, was = (exact(item.get(name), currency, 2 * in_cents) for name in ("price", "compare_at_price"))
    return variant(text(item, "id"), text(item, "sku"), options, price, was, _in_stock(item))


def variant(
    id: str, sku: str, options: dict[str, str], price: Decimal | None, was: Decimal | None, stock: bool | None
) -> Variant:
    """`was` is the compare-at price, which means a sale only if it is the higher."""
    on_sale = price is not None and was is not None and was > price
    return Variant(
        id=id or None,
        sku=line(sku) or None,
        options={
            line(name): line(value) for name, value in options.items() if value not in ("", "Default Title")
        },
        price=was if on_sale else price,
        sale_price=price if on_sale else None,
        in_stock=stock,
    )


def _in_stock(item: Item) -> bool | None:
    if isinstance(available := item.get("available"), bool):
        return available
    if not item.get("inventory_management", True) or item.get("inventory_policy") == "continue":
        return True
    quantity = item.get("inventory_quantity")
    if quantity is None:
        return None
    return True if int(quantity) > 0 else False if "inventory_management" in item else None
