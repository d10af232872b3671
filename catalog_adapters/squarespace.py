"""Squarespace's product export."""

from catalog_adapters.tables.adapter import TableAdapter
from catalog_adapters.tables.sheet import Row
from catalog_adapters.values.text import names
from catalog_adapters.values.words import flag


class Squarespace(TableAdapter):
    layout_name = "squarespace"
    _product: str | None = None

    def tidy(self, row: Row) -> None:
        if "on_sale" in row and not flag(row["on_sale"]):
            row["sale_price"] = ""

    def key(self, row: Row) -> str | None:
        """A variant's row does not name its product. It only follows it."""
        if row["id"] or row["title"]:
            self._product = row["id"] or row["slug"] or row["where"]
        return self._product

    def categories(self, head: Row) -> tuple[str, ...]:
        return names(head["categories"].replace("/", ">").replace("-", " "))

    def url(self, head: Row) -> str | None:
        if "://" in head["slug"]:
            return head["slug"]
        return self.source.link(f"{head['page']}/p/{head['slug']}") if head["page"] and head["slug"] else None
