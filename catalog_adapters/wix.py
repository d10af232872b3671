"""Wix's product export."""

import re
from decimal import Decimal

from catalog_adapters.tables.adapter import TableAdapter
from catalog_adapters.tables.sheet import Row
from catalog_adapters.values.discounts import reduced
from catalog_adapters.values.text import distinct, slug

COLOUR_CODE = re.compile(r"(#\w+|rgba?\([^)]*\)):")


class Wix(TableAdapter):
    layout_name = "wix"

    def variant_rows(self, head: Row, rows: list[Row]) -> list[Row]:
        return [row for row in rows if row["kind"].lower() == "variant" and not self.not_live(row)] or [head]

    def id(self, head: Row) -> str:
        return head["group"] or super().id(head)

    def categories(self, head: Row) -> tuple[str, ...]:
        return distinct(head["categories"].split(";"))

    def url(self, head: Row) -> str | None:
        return self.source.link(f"product-page/{slug(head['title'])}")

    def image(self, cell: str) -> str | None:
        first = cell.partition(";")[0]
        return first if "://" in first else f"https://static.wixstatic.com/media/{first}" if first else None

    def options(self, row: Row, head: Row) -> dict[str, str]:
        listed = super().options(row, head)
        return {name: COLOUR_CODE.sub("", value).replace(";", ", ") for name, value in listed.items()}

    def price_and_sale(
        self, row: Row, head: Row, currency: str | None
    ) -> tuple[Decimal | None, Decimal | None]:
        """A variant adds its surcharge to the product's price, and the discount comes off the sum."""
        price, sale = super().price_and_sale(row if row["price"] else head, head, currency)
        surcharge = self.prices.read(row["surcharge"].lstrip("'-"), currency, row["where"]) or 0
        discount = self.prices.read(head["discount"], currency, head["where"])
        if price is None or sale is not None:
            return price, sale
        price = max(price - surcharge if "-" in row["surcharge"] else price + surcharge, Decimal(0))
        if not discount:
            return price, None
        off = price * discount / 100 if head["discount_mode"].upper() == "PERCENT" else discount
        return price, reduced(price, off, currency)

    def in_stock(self, row: Row, head: Row) -> bool | None:
        return super().in_stock(row if row["stock"] else head, head)
