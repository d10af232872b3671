"""Any table with a column of titles, and the platforms that need nothing but a layout."""

from collections.abc import Iterator

from catalog_adapters.product import Product
from catalog_adapters.source import Source
from catalog_adapters.tables.adapter import TableAdapter
from catalog_adapters.tables.layout import PRICES
from catalog_adapters.tables.sheet import Row
from catalog_adapters.values.text import line
from catalog_adapters.values.words import says


class Plain(TableAdapter):
    layout_name = "plain"
    order = 99

    def recognises(self, source: Source) -> bool:
        """It comes last, and `read` can say what a file lacks."""
        return True

    def read(self, source: Source) -> Iterator[Product]:
        yield from super().read(source)
        if not any(field in source.report.columns for field in PRICES):
            source.report.warn(
                "no price", "No column holds prices. If one does, name it: --column price=HEADING."
            )

    def key(self, row: Row) -> str | None:
        # People reuse ids, so an id alone does not make two rows one product.
        return row["group"] or (f"{row['id']}\n{row['title']}" if row["id"] else None)

    def head(self, rows: list[Row]) -> Row:
        live = (row for row in rows if row["title"] and not self.not_live(row))
        return rows[0] if len(rows) == 1 else next(live, rows[0])

    def not_live(self, row: Row) -> str | None:
        if not row["id"] and not row["sku"] and says(row["title"], "total"):
            return "a total, not a product"
        if len(row) > 3 and row["title"] and sum(map(bool, row.values())) == 2 and "price" in row:
            return "a heading or a note, with no other cell"
        return super().not_live(row)

    def id(self, head: Row) -> str:
        return line(
            head["id"] or (head["group"] if "group" in self.source.report.columns else "")
        ) or super().id(head)
