"""Magento's product export."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from catalog_adapters.tables.adapter import TableAdapter
from catalog_adapters.tables.sheet import Row
from catalog_adapters.values.text import distinct, first_link, slug
from catalog_adapters.values.words import squash

PAIR = re.compile(r'(\w+)=("[^"]*"|.*?)(?=,\w+=|$)', re.S)
# The export does not say which attributes the shop displays, and cost is among them.
PUBLIC_ATTRIBUTES = ("material", "pattern", "color", "size", "activity", "gender", "climate")


class Magento(TableAdapter):
    layout_name = "magento"

    def tidy(self, row: Row) -> None:
        attributes = _pairs(row.pop("attributes", ""))
        row["brand"] = row["brand"] or attributes.get("manufacturer") or attributes.get("brand", "")
        row["details"] = " ".join(attributes.get(name, "") for name in PUBLIC_ATTRIBUTES).replace("|", ", ")
        row["sale_ends"] = re.sub(r",? (0?0:00(:00)?|12:00 AM)$", "", row["sale_ends"])  # it lasts that day

    def key(self, row: Row) -> str | None:
        return row["sku"] or None

    def aliases(self, row: Row) -> Iterable[str]:
        return _children(row)

    def separated(self, rows: list[Row]) -> Iterator[list[Row]]:
        """A store view's row only overrides cells, and a child may also be listed by itself."""
        by_sku: dict[str, Row] = {}
        for row in sorted(rows, key=lambda row: bool(row["store_view"])):
            by_sku.setdefault(row["sku"], row)
        family = list(by_sku.values())
        yield family
        head = self.head(family)
        yield from (
            [row] for row in family if row is not head and row["visibility"] and not self.not_live(row)
        )

    def head(self, rows: list[Row]) -> Row:
        return next((row for row in rows if row["children"]), rows[0])

    def variant_rows(self, head: Row, rows: list[Row]) -> list[Row]:
        options = _children(head)
        enabled = (row for row in rows if row["sku"] in options and not TableAdapter.not_live(self, row))
        return [Row(row | options[row["sku"]]) for row in enabled] or [head]

    def not_live(self, row: Row) -> str | None:
        is_part = squash(row["visibility"]) in ("notvisibleindividually", "1")
        return super().not_live(row) or ("not visible individually" if is_part else None)

    def categories(self, head: Row) -> tuple[str, ...]:
        paths = [re.split(r"(?<!\\)/", path) for path in re.split(r",(?! )|\|", head["categories"])]
        return distinct(name.replace("\\/", "/") for path in paths for name in path[1:] or path)

    def url(self, head: Row) -> str | None:
        return self.source.link(f"{head['url_key'] or slug(head['title'])}.html")

    def image(self, cell: str) -> str | None:
        path = first_link(cell)
        if not path or path == "no_selection":
            return None
        return path if "://" in path else self.source.link(f"media/catalog/product/{path.lstrip('/')}")

    def price_and_sale(
        self, row: Row, head: Row, currency: str | None
    ) -> tuple[Decimal | None, Decimal | None]:
        # Their price depends on the parts, and a special price is a percentage.
        if row["type"] in ("bundle", "grouped"):
            return None, None
        price, sale = super().price_and_sale(row, head, currency)
        return (None, None) if row["type"] == "configurable" and not price else (price, sale)

    def in_stock(self, row: Row, head: Row) -> bool | None:
        if row["managed"] == row["managed_by_default"] == "0":
            return True
        known = super().in_stock(row, head)
        return known if row["availability"] or row["type"] == "simple" else known or None


def _pairs(cell: str) -> dict[str, str]:
    return {name: value.strip('"') for name, value in PAIR.findall(cell)}


def _children(row: Row) -> dict[str, dict[str, str]]:
    """Each child's option cells, by its SKU."""
    listed = (_pairs(child) for child in row["children"].split("|") if child)
    return {
        pairs["sku"]: {
            f"option:{name}": pairs[name] for name in pairs if name not in ("sku", "price", "image")
        }
        for pairs in listed
        if "sku" in pairs
    }
