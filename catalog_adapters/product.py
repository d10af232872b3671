"""What every adapter produces. It holds only what a shopper may see."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any


@dataclass(frozen=True, slots=True)
class Variant:
    """One thing that can be bought. Price and stock may be unknown."""

    id: str | None = None  # the platform's id, which its cart needs
    sku: str | None = None
    options: dict[str, str] = field(default_factory=dict)
    price: Decimal | None = None  # without any sale
    sale_price: Decimal | None = None
    sale_starts: float | None = None  # Unix seconds
    sale_ends: float | None = None
    in_stock: bool | None = None

    def price_at(self, now: float) -> Decimal | None:
        on_sale = (self.sale_starts or now) <= now and (self.sale_ends is None or now < self.sale_ends)
        return self.sale_price if on_sale and self.sale_price is not None else self.price

    def public(self, now: float) -> dict[str, Any]:
        price = self.price_at(now)
        reduced = price is not None and self.price is not None and price < self.price
        return {
            "id": self.id,
            "sku": self.sku,
            "options": self.options,
            "price": None if price is None else f"{price:f}",
            "was_price": f"{self.price:f}" if reduced else None,
            "in_stock": self.in_stock,
        }


@dataclass(frozen=True, slots=True)
class Product:
    """A live product. One without options has a single variant, which holds its price and stock."""

    id: str
    title: str
    variants: tuple[Variant, ...] = (Variant(),)
    currency: str | None = None
    description: str = ""  # plain text
    brand: str = ""
    categories: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    url: str | None = None
    image: str | None = None
    created: float | None = None  # Unix seconds

    @property
    def in_stock(self) -> bool | None:
        """Sold out only if every variant is known to be."""
        known = {variant.in_stock for variant in self.variants}
        return True if True in known else False if known == {False} else None

    def cheapest(self, now: float) -> Variant:
        def price(variant: Variant) -> Decimal:
            current = variant.price_at(now)
            return Decimal("Infinity") if current is None else current

        return min(self.variants, key=price, default=Variant())

    def price_at(self, now: float) -> Decimal | None:
        return self.cheapest(now).price_at(now)

    def public(self, now: float) -> dict[str, Any]:
        """The Product of the HTTP API, with the prices that hold at `now`."""
        cheapest = self.cheapest(now).public(now)
        return {
            "id": self.id,
            "title": self.title,
            "brand": self.brand or None,
            "price": cheapest["price"],
            "was_price": cheapest["was_price"],
            "currency": self.currency,
            "in_stock": self.in_stock,
            "url": self.url,
            "image": self.image,
            "variants": [variant.public(now) for variant in self.variants],
        }
