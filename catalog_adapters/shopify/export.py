"""Shopify's product export, with the old headings or the new."""

from urllib.parse import quote

from catalog_adapters.tables.adapter import TableAdapter
from catalog_adapters.tables.sheet import Row
from catalog_adapters.values.text import distinct
from catalog_adapters.values.words import flag, in_stock


class ShopifyCsv(TableAdapter):
    layout_name = "shopify"

    def variant_rows(self, head: Row, rows: list[Row]) -> list[Row]:
        """The other rows only add an image."""
        return [row for row in rows if row["price"] or row["option_value1"]] or [head]

    def id(self, head: Row) -> str:
        return head["group"] or super().id(head)

    def categories(self, head: Row) -> tuple[str, ...]:
        return distinct([head["type"], *head["taxonomy"].split(">")[-1:]])

    def tags(self, head: Row) -> tuple[str, ...]:
        return distinct(head["tags"].split(","))

    def url(self, head: Row) -> str | None:
        return self.source.link(f"products/{quote(head['group'])}") if head["group"] else None

    def options(self, row: Row, head: Row) -> dict[str, str]:
        return {name: value for name, value in super().options(row, head).items() if value != "Default Title"}

    def in_stock(self, row: Row, head: Row) -> bool | None:
        untracked = "tracker" in row and not row["tracker"]
        if untracked or row["policy"].lower() == "continue" or flag(row["policy"]):
            return True
        counted = in_stock(row["stock"])
        return counted if row["tracker"] else counted or None
