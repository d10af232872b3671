"""The adapter that all tables share. A platform's own rules override its small methods."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import ClassVar

from catalog_adapters.product import Product, Variant
from catalog_adapters.source import Source
from catalog_adapters.tables.finding import rows_of, tables
from catalog_adapters.tables.groups import Groups
from catalog_adapters.tables.layout import PRICES, Layout, load_layout
from catalog_adapters.tables.sheet import Row
from catalog_adapters.values.dates import Dates
from catalog_adapters.values.money import Prices, currency_in, written
from catalog_adapters.values.text import SEVERAL, first_link, line, names, prose
from catalog_adapters.values.words import flag, in_stock, meant, says

WHOLE = ("id", "group", "parent", "variant_id", "status")  # data tools turn 12 into 12.0
DATES = ("created", "sale_starts", "sale_ends")
HARMLESS = ("in_stock", "sold_out", "label")  # kinds of status


class TableAdapter:
    layout_name: ClassVar[str]
    order = 20

    @cached_property
    def layout(self) -> Layout:
        return load_layout(self.layout_name)

    def recognises(self, source: Source) -> bool:
        return bool(tables(source, self.layout))

    def read(self, source: Source) -> Iterator[Product]:
        self.source = source
        self.prices = Prices(source, self.layout.decimal_mark)
        self.dates = Dates(source, self.layout.day_first)
        self.marks_live_rows = False
        with closing(Groups()) as groups:
            groups.add(self._surveyed(groups))
            source.report.expected = groups.arrange()
            names = (field for field in source.report.columns if field.startswith("option_name"))
            self.option_numbers = [field.removeprefix("option_name") for field in names]
            for rows in chain.from_iterable(map(self.separated, groups)):
                head = self.head(rows)
                if reason := self.not_live(head) or (None if head["title"] else "no title"):
                    source.report.skip(head["where"], head["title"], reason)
                else:
                    head["image"] = head["image"] or next((row["image"] for row in rows if row["image"]), "")
                    yield self.product(head, self.variant_rows(head, rows))

    def _surveyed(self, groups: Groups) -> Iterator[tuple[str | None, Row]]:
        for row in rows_of(self.source, self.layout):
            for field in WHOLE:
                if (cell := row.get(field)) and cell.endswith(".0") and cell[:-2].lstrip("-").isdigit():
                    row[field] = cell[:-2]
            self.tidy(row)
            if not self.marks_live_rows and (cell := row.get("status")):
                self.marks_live_rows = _says_live(cell)
            for field in PRICES:
                if cell := row.get(field):
                    self.prices.observe(cell)
            for field in DATES:
                if cell := row.get(field):
                    self.dates.observe(cell)
            key = self.key(row)
            for alias in self.aliases(row):
                groups.link(alias, key or "")
            yield key, row

    def tidy(self, row: Row) -> None:
        """Rewrites the cells that a platform spells its own way."""

    # Which rows make a product

    def key(self, row: Row) -> str | None:
        """Rows with the same key are one product."""
        return row["group"] or None

    def aliases(self, row: Row) -> Iterable[str]:
        """Other keys whose rows belong with this one."""
        return ()

    def separated(self, rows: list[Row]) -> Iterable[list[Row]]:
        """For rows that share a key and are still several products."""
        return (rows,)

    def head(self, rows: list[Row]) -> Row:
        """The row that describes the product."""
        return next((row for row in rows if row["title"]), rows[0])

    def variant_rows(self, head: Row, rows: list[Row]) -> list[Row]:
        return [row for row in rows if row is head or not self.not_live(row)]

    def not_live(self, row: Row) -> str | None:
        """Why shoppers may not see this, if they may not."""
        for field, live in self.layout.live.items():
            if field in row and row[field].lower() not in live:
                return f"{self.source.report.columns[field][0]} is {row[field][:30] or 'blank'}"
        if row["hidden"] and any(
            flag(cell) or says(cell, "not_live") for cell in row["hidden"].split(SEVERAL)
        ):
            return "hidden"
        return self._withheld(row) if row["status"] and "status" not in self.layout.live else None

    def _withheld(self, row: Row) -> str | None:
        statuses = row["status"].split(SEVERAL)
        for status in statuses:
            if flag(status) is False:
                return "not published"
            if says(status, "not_live") or status.strip("'") == "-1":
                return f"status is {status}"
        if _says_live(row["status"]) or any(says(each, kind) for each in statuses for kind in HARMLESS):
            return None
        # Where no row is called live, the column is about something else, such as a condition or a place.
        if self.marks_live_rows:
            return "an unknown status, where other rows are marked live"
        text = f"The status {statuses[0][:30]!r} ({row['where']}) is not known; such products are shown."
        self.source.report.warn("status", text)
        return None

    # What the product is

    def product(self, head: Row, rows: list[Row]) -> Product:
        currency = next(filter(None, map(self.currency, rows)), None) or self.source.currency
        return Product(
            id=self.id(head),
            title=self.title(head, rows),
            variants=tuple(self.variant(row, head, currency) for row in rows),
            currency=currency,
            description=prose(self.description(head)),
            brand="" if says(head["brand"], "nothing") else line(head["brand"].replace(SEVERAL, ", ")),
            categories=meant(name for name in self.categories(head) if not name.isdigit()),
            tags=meant(self.tags(head)),
            url=self.url(head),
            image=self.image(head["image"]),
            created=self.dates.created(head["created"], head["where"]),
        )

    def id(self, head: Row) -> str:
        own = head["id"] or head["sku"]
        return (
            line(own) or hashlib.blake2s((head["url"] or head["title"]).encode(), digest_size=6).hexdigest()
        )

    def title(self, head: Row, rows: list[Row]) -> str:
        return line(head["title"].partition(SEVERAL)[0])

    def description(self, head: Row) -> str:
        return f"{head['description']} {head['details']}"

    def categories(self, head: Row) -> tuple[str, ...]:
        return names(head["categories"])

    def tags(self, head: Row) -> tuple[str, ...]:
        return names(head["tags"])

    def url(self, head: Row) -> str | None:
        return head["url"].partition(SEVERAL)[0] or None

    def image(self, cell: str) -> str | None:
        return first_link(cell)

    def currency(self, row: Row) -> str | None:
        price = written(row["price"] or row["was_price"] or row["sale_price"])
        return (price and price.currency) or currency_in(row["currency"])

    # What can be bought

    def variant(self, row: Row, head: Row, currency: str | None) -> Variant:
        price, sale = self.price_and_sale(row, head, currency)
        dated = sale is not None and bool(row["sale_starts"] or row["sale_ends"])
        return Variant(
            id=line(row["variant_id"]) or None,
            sku=line(row["sku"].lstrip("'")) or None,
            options=self.options(row, head),
            price=price,
            sale_price=sale,
            sale_starts=self.dates.sale(row["sale_starts"], row["where"]) if dated else None,
            sale_ends=self.dates.sale(row["sale_ends"], row["where"], end=True) if dated else None,
            in_stock=self.in_stock(row, head),
        )

    def price_and_sale(
        self, row: Row, head: Row, currency: str | None
    ) -> tuple[Decimal | None, Decimal | None]:
        """A sale price of zero means none, and a was-price counts only above the price."""
        price, sale, was = (self.prices.read(row[field], currency, row["where"]) for field in PRICES)
        if row["price"] and price is None and not sale:
            return None, None
        regular = (was or sale or was) if price is None else price or sale or price
        if regular and sale and sale < regular:
            return regular, sale
        return (was, regular) if was and regular and was > regular else (regular, None)

    def options(self, row: Row, head: Row) -> dict[str, str]:
        options = {field[7:]: cell for field, cell in row.items() if field.startswith("option:")}
        for n in self.option_numbers:
            options[row[f"option_name{n}"] or head[f"option_name{n}"]] = row[f"option_value{n}"]
        return {
            line(name): line(value.replace(SEVERAL, ", "))
            for name, value in options.items()
            if name and value
        }

    def in_stock(self, row: Row, head: Row) -> bool | None:
        if (sold_out := flag(row["sold_out"])) is not None:
            return not sold_out
        if (available := in_stock(row["availability"])) is not None:
            return available
        if flag(row["unlimited"]) or flag(row["tracked"]) is False or says(row["tracked"], "nothing"):
            return True
        if (counted := in_stock(row["stock"])) is not None:
            return counted
        statuses = row["status"].split(SEVERAL)  # people also write "sold out" there
        return next(
            (says(s, "in_stock") for s in statuses if says(s, "in_stock") or says(s, "sold_out")), None
        )


def _says_live(statuses: str) -> bool:
    return any(flag(status) or says(status, "live") for status in statuses.split(SEVERAL))
