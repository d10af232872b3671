"""Any table with a column of titles."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import groupby

from catalog_adapters.product import Product
from catalog_adapters.source import Source
from catalog_adapters.tables.adapter import TableAdapter
from catalog_adapters.tables.layout import PRICES
from catalog_adapters.tables.sheet import Row
from catalog_adapters.values.discounts import Discounts, reduced, size_of
from catalog_adapters.values.text import SEVERAL, line
from catalog_adapters.values.words import says

JOINERS = " -–—/,|:()"
DISCOUNTS = ("discount_percent", "discount_amount", "discount")
FINAL_PRICE = re.compile("final|current", re.I)


class Plain(TableAdapter):
    layout_name = "plain"
    order = 99

    def recognises(self, source: Source) -> bool:
        """It comes last, and `read` can say what a file lacks."""
        return True

    def read(self, source: Source) -> Iterator[Product]:
        self.discounts = Discounts()
        self.titled = self.only_described = 0  # rows
        yield from super().read(source)
        report = source.report
        if not any(field in report.columns for field in (*PRICES, "cents")):
            report.warn("no price", "No column holds prices. If one does, name it: --column price=HEADING.")

    def tidy(self, row: Row) -> None:
        if row["title"]:
            self.titled += 1
        elif row["description"] and not row["group"]:
            self.only_described += 1
        if discount := row["discount_percent"] or row["discount"]:
            self.discounts.observe(discount)
        if row["group"]:
            row["title"] = line(row["title"])  # to be compared with the others'
            row["group"] = "" if row["group"] == "0" or says(row["group"], "nothing") else row["group"]
        if row["cents"].isdecimal() and not row["price"]:
            row["price"] = "{}.{:02}".format(*divmod(int(row["cents"][:20]), 100))

    def key(self, row: Row) -> str | None:
        # People reuse ids, so an id alone does not make two rows one product.
        own = row["id"] or row["sku"]
        return row["group"] or (f"{own}\n{row['title']}" if row["id"] or (own and "group" in row) else None)

    def aliases(self, row: Row) -> Iterable[str]:
        """A parent's variants name it by its id or SKU."""
        return filter(None, (row["id"], row["sku"])) if row.get("group") == "" else ()

    def separated(self, rows: list[Row]) -> Iterable[list[Row]]:
        """Some files fill the group column with a category. Unrelated titles give that away."""
        if len(rows) == 1 or not all(row["group"] and row["title"] for row in rows) or _shared_title(rows):
            return (rows,)
        if (
            all(self.options(row, row) for row in rows)
            and len({row["url"].partition("?")[0] for row in rows}) == 1
        ):
            return (rows,)
        for row in rows:
            row["group"] = ""
        by_title = groupby(sorted(rows, key=lambda row: row["title"]), lambda row: row["title"])
        return [list(same) for _, same in by_title]

    def head(self, rows: list[Row]) -> Row:
        if self.only_described > self.titled:  # stock lists call a product's name its description
            for row in rows:
                row["title"] = row["title"] or line(row["description"].partition(SEVERAL)[0])[:200]
        if len(rows) == 1:
            return rows[0]
        titled = [row for row in rows if row["title"]] or rows
        if len(titled) == 1:
            return titled[0]
        return _parent(rows) or next((row for row in titled if not self.not_live(row)), titled[0])

    def variant_rows(self, head: Row, rows: list[Row]) -> list[Row]:
        if len(rows) == 1:
            return rows
        parent = _parent(rows)
        offers = (
            row for row in super().variant_rows(head, rows) if row is not parent and not _only_image(row)
        )
        variants = list(offers) or [head]
        if len({row["title"] for row in variants}) > 1:
            shared = self.title(head, variants).split()
            for row in (row for row in variants if not self.options(row, head)):
                rest = [word for word in row["title"].split() if word not in shared]
                row["option:variant"] = " ".join(rest).strip(JOINERS)
        return variants

    def not_live(self, row: Row) -> str | None:
        if not row["id"] and not row["sku"] and says(row["title"], "total"):
            return "a total, not a product"
        if row["kind"] in ("SKU", "Rule"):  # as BigCommerce writes below a product
            return "part of another product"
        if len(row) > 3 and row["title"] and sum(map(bool, row.values())) == 2 and "price" in row:
            return "a heading or a note, with no other cell"
        return super().not_live(row)

    def id(self, head: Row) -> str:
        named_group = head["group"] if "group" in self.source.report.columns else ""
        return line(named_group or head["id"]) or super().id(head)

    def title(self, head: Row, rows: list[Row]) -> str:
        """The rows "Hoodie - S" and "Hoodie - M" make one Hoodie."""
        is_variant = len(rows) > 1 and any(row is head for row in rows)
        return (is_variant and line(_shared_title(rows))) or super().title(head, rows)

    def price_and_sale(
        self, row: Row, head: Row, currency: str | None
    ) -> tuple[Decimal | None, Decimal | None]:
        """Beside a second price, or a final one, a discount only describes them."""
        price, sale = super().price_and_sale(row, head, currency)
        field = next((field for field in DISCOUNTS if row[field] and size_of(row[field])), None)
        if not field or not price or sale or row["was_price"]:
            return price, sale
        columns, cell = self.source.report.columns, row[field]
        if any(map(FINAL_PRICE.search, columns.get("price", []))):
            return price, None
        if field == "discount_amount" and "%" not in cell:
            off = self.prices.read(cell.lstrip("'-"), currency, row["where"])
        else:
            share = self.discounts.share(cell, is_percent=field == "discount_percent")
            off = share and price * share
        if off is None:
            self.source.report.warn(
                "discount",
                f"A discount such as {cell[:20]!r} ({row['where']}) may be a percentage or an amount, so the "
                "price is not shown. Name its column as discount_percent or discount_amount with --column, "
                "or pass --column discount= if the prices already include it.",
            )
            return None, None
        return price, reduced(price, off, currency)


def _parent(rows: list[Row]) -> Row | None:
    """The row that the others name as their group, if it is not a variant itself."""
    return next((row for row in rows if not row["group"]), None) if any(r["group"] for r in rows) else None


def _only_image(row: Row) -> bool:
    return not any(cell for field, cell in row.items() if field not in ("group", "image", "where"))


def _shared_title(rows: list[Row]) -> str:
    titles = list(dict.fromkeys(row["title"] for row in rows if row["title"]))
    if len(titles) == 1:
        return titles[0]
    everywhere = set.intersection(*(set(title.split()) for title in titles))
    shared = " ".join(word for word in titles[0].split() if word in everywhere).strip(JOINERS)
    return shared if len(shared) * 3 >= min(map(len, titles)) else ""
