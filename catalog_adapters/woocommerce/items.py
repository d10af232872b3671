"""WooCommerce's JSON, in both shapes: the public Store API's and the REST API's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC
from functools import partial
from urllib.parse import unquote

from catalog_adapters.items import NotLive, converted, first_item, text
from catalog_adapters.product import Product, Variant
from catalog_adapters.source import Source
from catalog_adapters.tables.json_items import json_items
from catalog_adapters.tables.sheet import Item
from catalog_adapters.values.dates import moment
from catalog_adapters.values.money import exact
from catalog_adapters.values.text import distinct, line, prose
from catalog_adapters.values.words import in_stock, meant

NOT_FOR_CARTS = ("variable", "grouped", "external")


class WooCommerceJson:
    order = 15

    def recognises(self, source: Source) -> bool:
        item = first_item(source)
        if isinstance(item.get("prices"), dict):
            return "currency_minor_unit" in item["prices"]
        telling = {"catalog_visibility", "date_on_sale_to", "price_html"} & item.keys()
        return "regular_price" in item and bool(telling)

    def read(self, source: Source) -> Iterator[Product]:
        source.report.format = "WooCommerce JSON"
        variations = filter(_is_variation, json_items(source))
        return products(source, (item for item in json_items(source) if not _is_variation(item)), variations)


def products(source: Source, items: Iterable[Item], variations: Iterable[Item]) -> Iterator[Product]:
    by_parent: dict[str, list[Variant]] = defaultdict(list)
    for parent, variant in converted(source, variations, partial(_variation, source)):
        by_parent[parent].append(variant)
    yield from converted(
        source, items, lambda item: _product(source, item, by_parent.pop(text(item, "id"), []))
    )
    for orphans in by_parent.values():
        source.report.skip(f"id {orphans[0].id}", "", "a variation of no listed product")


def _is_variation(item: Item) -> bool:
    return item.get("type") == "variation"


def _variation(source: Source, item: Item) -> tuple[str, Variant]:
    _check_live(item)
    return text(item, "parent") or text(item, "parent_id"), _variant(source, item)


def _check_live(item: Item) -> None:
    if (status := text(item, "status")) not in ("publish", ""):
        raise NotLive(f"status is {status[:30]}")
    if item.get("catalog_visibility") == "hidden":
        raise NotLive("hidden")
    if item.get("is_password_protected") or item.get("post_password"):
        raise NotLive("behind a password")


def _product(source: Source, item: Item, variations: list[Variant]) -> Product:
    _check_live(item)
    listed = [each for each in item.get("variations") or [] if isinstance(each, dict)]
    # Exporters often put whole variations where the API has only their ids.
    variations += [
        _variant(source, each) for each in listed if "price" in each and each.get("status") != "private"
    ]
    options = {text(each, "id"): _options(each, item) for each in listed}
    variants = [replace(each, options=each.options or options.get(each.id or "", {})) for each in variations]
    return Product(
        id=text(item, "id") or text(item, "sku") or item["name"],
        title=line(text(item, "name")),
        variants=tuple(each for each in variants if each.price is not None) or (_variant(source, item),),
        currency=_currency(source, item),
        description=prose(
            " ".join([text(item, "short_description"), text(item, "description"), *_details(item)])
        ),
        brand=", ".join(_names(item, "brands")),
        categories=meant(_names(item, "categories")),
        tags=_names(item, "tags"),
        url=text(item, "permalink") or source.link(f"?p={text(item, 'id')}"),
        image=next((text(image, "src") for image in item.get("images") or []), None),
        created=_date(source, item, "date_created"),
    )


def _variant(source: Source, item: Item) -> Variant:
    prices, currency = item.get("prices") or item, _currency(source, item)
    minor_units = int(prices.get("currency_minor_unit", 0))
    now, regular, sale = (
        exact(prices.get(name), currency, minor_units) for name in ("price", "regular_price", "sale_price")
    )
    starts, ends = _date(source, item, "date_on_sale_from"), _date(source, item, "date_on_sale_to")
    if not (starts or ends):  # then only the current price says whether there is a sale
        sale, regular = (sale, regular) if now is None else (now, max(now, regular or now))
    if not regular and item.get("is_purchasable") is False:  # the Store API writes 0 for no price
        regular = None
    on_sale = bool(sale and regular and sale < regular)
    stock = item.get("is_on_backorder") or item.get("is_in_stock", item.get("in_stock"))
    return Variant(
        id=None if item.get("type") in NOT_FOR_CARTS else text(item, "id") or None,
        sku=line(text(item, "sku")) or None,
        options=_options(item, {}),
        price=now if regular is None and now else regular,
        sale_price=sale if on_sale else None,
        sale_starts=starts if on_sale else None,
        sale_ends=ends if on_sale else None,
        in_stock=stock if isinstance(stock, bool) else in_stock(text(item, "stock_status")),
    )


def _options(variation: Item, parent: Item) -> dict[str, str]:
    """The Store API gives a value's slug, whose name is among the parent's terms. None means any."""
    terms = {
        (attribute["name"], unquote(term["slug"])): term["name"]
        for attribute in parent.get("attributes") or []
        for term in attribute.get("terms", [])
    }
    chosen = {
        each["name"]: unquote(text(each, "value")) or text(each, "option")
        for each in variation.get("attributes") or []
    }
    return {line(name): line(terms.get((name, value), value)) for name, value in chosen.items() if value}


def _details(item: Item) -> Iterator[str]:
    for attribute in item.get("attributes") or []:
        if attribute.get("visible", True) or attribute.get("variation"):
            values = _names(attribute, "terms") or _names(attribute, "options")
            yield f"{attribute['name']}: {', '.join(values)}."


def _names(item: Item, field: str) -> tuple[str, ...]:
    return distinct(
        text(each, "name") if isinstance(each, dict) else str(each) for each in item.get(field) or []
    )


def _currency(source: Source, item: Item) -> str | None:
    return text(item.get("prices") or {}, "currency_code") or source.currency


def _date(source: Source, item: Item, field: str) -> float | None:
    if in_utc := text(item, f"{field}_gmt"):
        return moment(in_utc, UTC)
    return moment(local, source.zone, end=field.endswith("_to")) if (local := text(item, field)) else None
