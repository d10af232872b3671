"""WooCommerce's product export, whose headings are in the language of whoever made it."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import groupby

from catalog_adapters.source import Source
from catalog_adapters.tables.adapter import TableAdapter
from catalog_adapters.tables.finding import tables
from catalog_adapters.tables.layout import Binding, Layout, layout_data
from catalog_adapters.tables.sheet import Headings, Row
from catalog_adapters.values.words import flag, split

TYPE = re.compile(r"simple|variable|variation|grouped|external", re.I)
CLOSERS = (")", "）")


class ExportLayout(Layout):
    """A full export has a fixed order, which serves for languages and wordings that are not listed."""

    def bind(self, headings: Headings, chosen: Mapping[str, str]) -> Binding:
        named = super().bind(headings, chosen)
        found = _by_place(headings) or _by_neighbour(headings, named.columns)
        placed = {field: places for field, places in found.items() if field not in chosen}
        owner = {place: field for field, places in placed.items() for place in places}
        agrees = all(owner.get(place, field) == field for field, at in named.columns.items() for place in at)
        return Binding(named.columns | placed, named.currency) if agrees else named


def _by_place(headings: Headings) -> dict[str, list[int]]:
    order = split(layout_data("woocommerce")["order"])
    if len(headings) > 3 and re.search("GTIN|EAN", headings[3]):
        order.insert(3, "-")
    if len(headings) > (weight := order.index("(unit)")) and headings[weight - 1].endswith(CLOSERS):
        order.remove("(low stock)")
    sizes = [place for place, field in enumerate(order) if field == "(unit)"]
    is_full = len(headings) >= len(order) and not re.search(r"\d|Meta", "".join(headings[: len(order)]))
    if not is_full or not all(headings[place].endswith(CLOSERS) for place in sizes):
        return {}
    columns: dict[str, list[int]] = {}
    for place, field in enumerate(order):
        if field.isidentifier():
            columns.setdefault(field, []).append(place)
    # An attribute has four or five columns with its number. A download has fewer, and a URL.
    for number, run in groupby(range(len(order), len(headings)), lambda at: re.sub(r"\D", "", headings[at])):
        places = list(run)
        if number and len(places) > 3 and not any(re.search(r"URL|^\D*:", headings[at]) for at in places[:4]):
            for field, place in zip(("option_name", "option_value", "option_shown"), places, strict=False):
                columns.setdefault(field + number, [place])
    return columns


def _by_neighbour(headings: Headings, named: dict[str, list[int]]) -> dict[str, list[int]]:
    """An export of some columns keeps their order. Missing one of these would show a draft or an old sale."""
    columns = {}
    known = {place for places in named.values() for place in places}
    for field, before in (("status", "title"), ("sale_ends", "sale_starts")):
        if field not in named and before in named and (place := named[before][0] + 1) < len(headings):
            columns[field] = [place]
    if "status" in columns and named.get("visibility") != [columns["status"][0] + 2]:
        del columns["status"]  # only "Is featured?" may stand between the two
    return {field: places for field, places in columns.items() if places[0] not in known}


class WooCommerceCsv(TableAdapter):
    @cached_property
    def layout(self) -> Layout:
        return ExportLayout(layout_data("woocommerce"))

    def recognises(self, source: Source) -> bool:
        """Any table may have a name, a type and a regular price, so the types must be WooCommerce's."""
        for table in tables(source, self.layout)[:1]:
            if "visibility" in table.binding.columns:
                return True
            below = map(table.binding.row, table.sheet.candidates[table.above + 1 :])
            return any(TYPE.match(row["type"]) for row in below)
        return False

    def tidy(self, row: Row) -> None:
        row["type"], row["stock"] = row["type"].lower(), row["stock"].strip("'")  # the guard against formulas
        row["description"] = row["description"].replace("\\n", " ")
        if "status" in row:
            row["status"] = "1" if flag(row["status"]) else row["status"].strip("'")
        if not row["type"] and row["parent"] not in ("", "0"):
            row["type"] = "variation"
        if re.match("simple|variation", row["type"]) and row["id"].isdigit():
            row["variant_id"] = row["id"]

    def key(self, row: Row) -> str | None:
        return (row["parent"] or None) if _is_variation(row) else row["where"]

    def aliases(self, row: Row) -> Iterable[str]:
        return filter(None, (row["sku"], f"id:{row['id']}", row["id"])) if "variable" in row["type"] else ()

    def head(self, rows: list[Row]) -> Row:
        return next((row for row in rows if not _is_variation(row)), rows[0])

    def variant_rows(self, head: Row, rows: list[Row]) -> list[Row]:
        """The shop does not offer a variation that is turned off or has no price."""
        priced = (row for row in rows if row is not head and (row["price"] or row["sale_price"]))
        return [row for row in priced if not TableAdapter.not_live(self, row)] or [head]

    def not_live(self, row: Row) -> str | None:
        if _is_variation(row):
            return "a variation of no listed product"
        return super().not_live(row) or ("hidden" if row["visibility"].lower() == "hidden" else None)

    def description(self, head: Row) -> str:
        shown = (
            n for n in self.option_numbers if head[f"option_value{n}"] and head[f"option_shown{n}"] != "0"
        )
        details = (f"{head[f'option_name{n}']}: {head[f'option_value{n}']}." for n in shown)
        return " ".join([head["description"], *details]).replace("\\,", ",")

    def url(self, head: Row) -> str | None:
        own = self.source.link(f"?p={head['id']}") if head["id"].isdigit() else None
        return head["url"] or own or head["external_url"] or None

    def options(self, row: Row, head: Row) -> dict[str, str]:
        chosen = {} if row is head else super().options(row, head)
        return {name: value.replace("\\,", ",") for name, value in chosen.items()}

    def in_stock(self, row: Row, head: Row) -> bool | None:
        own = super().in_stock(row, head)
        return super().in_stock(head, head) if own is None else own


def _is_variation(row: Row) -> bool:
    return "variation" in row["type"]
