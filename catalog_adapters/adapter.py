"""The adapter protocol, how one is chosen, and the rules that hold for every adapter's products."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any, Protocol
from urllib.parse import quote, unquote

from catalog_adapters.product import Product, Variant
from catalog_adapters.report import SourceError
from catalog_adapters.source import Source
from catalog_adapters.values.text import slug, web_address

ENTRY_POINTS = "shopmem.adapters"
MAX_PRODUCTS = 1_000_000
PLACEHOLDER = re.compile(r"\{(id|sku|title|slug)\}")


class Adapter(Protocol):
    """Made anew, without arguments, for each reading.

    Adapters are asked in the order of an optional `order` attribute: 0 by default, above 0 for built-in ones.
    """

    def recognises(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Iterable[Product]:
        """Yields the live products, or raises `SourceError`. It must never end early in silence."""


def installed() -> dict[str, type[Adapter]]:
    from importlib.metadata import entry_points

    adapters = {}
    for point in entry_points(group=ENTRY_POINTS):
        try:
            adapters[point.name] = point.load()
        except (ImportError, AttributeError, SyntaxError) as error:
            raise SourceError(
                f"The adapter {point.name} does not load ({error}); mend or reinstall its package."
            ) from None
    return dict(sorted(adapters.items(), key=lambda item: (getattr(item[1], "order", 0), item[0])))


def read_catalog(source: Source, adapter: str | None = None) -> Iterator[Product]:
    """Streams the live products, at least one, and fills `source.report`. Raises `SourceError`."""
    _check_settings(source)
    with source.cleanup:
        try:
            yield from _checked(_choose(source, adapter).read(source), source)
        except OSError as error:
            raise SourceError(f"{source.name} cannot be read: {error.strerror or error}.") from None
    if not source.report.products:
        reasons = "; ".join(source.report.skipped_lines()) or "it has no rows"
        raise SourceError(f"{source.name} has no live products: {reasons}.")


def _check_settings(source: Source) -> None:
    """Now, and not on the day that a row first needs them."""
    _ = source.zone
    if unknown := re.search(r"\{.*?\}", PLACEHOLDER.sub("", source.product_url or "")):
        raise SourceError(f"product_url has {unknown[0]}; use {{id}}, {{sku}}, {{title}} or {{slug}}.")


def _choose(source: Source, name: str | None) -> Adapter:
    adapters = installed()
    if name and name not in adapters:
        raise SourceError(f"There is no adapter {name!r}; choose one of: {', '.join(sorted(adapters))}.")
    for candidate in [name] if name else adapters:
        adapter = adapters[candidate]()
        if name or adapter.recognises(source):
            source.report.adapter = source.report.format = candidate
            return adapter
    raise SourceError("No catalog adapter is installed; install shopmem again.")


def _checked(products: Iterable[Product], source: Source) -> Iterator[Product]:
    uses: dict[str, int] = {}
    for product in products:
        if mistake := _wrong_type(product):
            raise SourceError(f"The adapter {source.report.adapter} must give {mistake}; mend its `read`.")
        if not product.title.strip():
            source.report.skip(f"id {product.id}", "", "no title")
            continue
        source.report.products += 1
        if max(source.report.products, source.report.expected or 0) > MAX_PRODUCTS:
            raise SourceError(f"{source.name} is over the limit of {MAX_PRODUCTS:,} products.")
        if any(variant.price == 0 for variant in product.variants):
            source.report.warn(
                "free", f"Some prices are 0, as for {product.title[:60]!r}; shoppers are told so."
            )
        fixes: dict[str, Any] = {
            "id": _unique(product.id, uses),
            "currency": product.currency or source.currency,
            "url": web_address(_link(product, source.product_url), source.shop_url),
            "image": web_address(product.image, source.shop_url),
            "variants": product.variants or (Variant(),),
        }
        changes = {name: value for name, value in fixes.items() if value != getattr(product, name)}
        yield replace(product, **changes) if changes else product


def _wrong_type(product: Product) -> str | None:
    """The slips that would otherwise show only in a shopper's chat."""
    if not isinstance(product.id, str) or not isinstance(product.title, str):
        return "each id and title as a str"
    if isinstance(product.tags, str) or isinstance(product.categories, str):
        return "tags and categories as tuples"
    for variant in product.variants:
        for price in (variant.price, variant.sale_price):
            if price is not None and not isinstance(price, Decimal):
                return f"prices as Decimal, not {type(price).__name__}"
    return None


def _link(product: Product, pattern: str | None) -> str | None:
    if not pattern:
        return product.url
    sku = next((variant.sku for variant in product.variants if variant.sku), product.id)
    parts = {"id": product.id, "sku": sku, "title": product.title, "slug": unquote(slug(product.title))}
    return PLACEHOLDER.sub(lambda name: quote(parts[name[1]], safe=""), pattern)


def _unique(wanted: str, uses: dict[str, int]) -> str:
    """Sources repeat ids and SKUs. Both products stay, and the later one gets a suffix."""
    chosen = wanted
    while chosen in uses:
        uses[wanted] += 1
        chosen = f"{wanted}~{uses[wanted]}"
    uses[chosen] = 1
    return chosen
