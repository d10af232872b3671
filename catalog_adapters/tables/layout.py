"""A layout says which heading holds which field. Each is a file in layouts/."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from catalog_adapters.tables.sheet import Cells, Headings, Row
from catalog_adapters.values.money import currency_in
from catalog_adapters.values.text import SEVERAL
from catalog_adapters.values.words import split, squash

PRICES = ("price", "sale_price", "was_price")
JOINED = ("description", "details", "categories", "tags", "image", "status", "hidden", "options")
"""Fields that take every column that has one of their names. The rest take the one listed first."""
IN_A_LANGUAGE = re.compile(r"[\W_](en|th|de|fr|es|ja|zh)\W?$", re.I)
PERCENT = re.compile(r"(?<!\d)(?<!\d )%")  # in "Discount %", not in "Price incl. 19% VAT"
LONGEST_HEADING = 90


@dataclass(frozen=True, slots=True)
class Binding:
    """One set of headings under one layout."""

    columns: dict[str, list[int]]  # by field
    currency: str | None  # as in "Price (EUR)"

    def row(self, cells: Cells) -> Row:
        row, width = Row(), len(cells)
        for field, positions in self.columns.items():
            if len(positions) == 1:
                cell = cells[positions[0]] if positions[0] < width else ""
                row[field] = cell.strip() if type(cell) is str else _as_text(cell, field)
            else:
                texts = (_as_text(cells[position], field) for position in positions if position < width)
                row[field] = SEVERAL.join(dict.fromkeys(filter(None, texts)))
        if self.currency and not row["currency"]:
            row["currency"] = self.currency
        return row


def _as_text(cell: object, field: str) -> str:
    if isinstance(cell, float):
        # Six decimals, because 1.234 as text could be taken for over a thousand.
        return str(int(cell)) if cell.is_integer() else f"{cell:f}" if field in PRICES else str(cell)
    return "" if cell is None else str(cell).strip()


class Layout:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self.title: str = data["title"]
        self.signature = [split(fields) for fields in data["signature"]]  # any one of these sets of fields
        self.decimal_mark: str | None = data.get("decimal_mark")
        self.day_first: bool | None = data.get("day_first")
        self.live: dict[str, list[str]] = data.get("live", {})  # field: the values of a live product
        self.fields = list(data["columns"])
        self._names: dict[str, tuple[str, int]] = {}
        for field, names in data["columns"].items():
            for rank, name in enumerate(split(names)):
                self._names.setdefault(squash(name.replace("#", "0")), (field, rank))
        self._loose = {kind: list(map(squash, split(names))) for kind, names in data.get("loose", {}).items()}

    def recognises(self, binding: Binding) -> bool:
        return any(all(field in binding.columns for field in fields) for fields in self.signature)

    def bind(self, headings: Headings, chosen: Mapping[str, str]) -> Binding:
        """`chosen` is the owner's own mapping, which comes first. A blank heading turns a field off."""
        taken = {squash(heading): field for field, heading in chosen.items() if heading}
        found: dict[str, list[tuple[int, int]]] = {}
        for position, heading in enumerate(headings):
            if not heading or len(heading) > LONGEST_HEADING:
                continue
            if squash(heading) in taken:
                found.setdefault(taken[squash(heading)], []).append((0, position))
            elif (match := self._match(heading)) and match[0] not in chosen:
                found.setdefault(match[0], []).append((match[1], position))
        return self._binding(headings, found)

    def _binding(self, headings: Headings, found: dict[str, list[tuple[int, int]]]) -> Binding:
        columns = {
            field: [position for _, position in sorted(ranked)[: None if field in JOINED else 1]]
            for field, ranked in found.items()
        }
        for _, position in sorted(found.get("title", []))[1:]:
            if IN_A_LANGUAGE.search(headings[position]):  # a translation is worth searching
                columns.setdefault("details", []).append(position)
        for position in columns.pop("options", []):
            columns[f"option:{headings[position].rpartition('.')[2]}"] = [position]
        priced = (headings[columns[field][0]] for field in PRICES if field in columns)
        return Binding(columns, next(filter(None, map(currency_in, priced)), None))

    def _match(self, heading: str) -> tuple[str, int] | None:
        """The field, and how good a name for it the heading is: lower is better."""
        name = squash(PERCENT.sub("percent", heading.removeprefix("g:")))
        if name in self._names:
            return self._names[name]
        if (number := re.search(r"\d+", name)) and (
            match := self._names.get(name.replace(number[0], "0", 1))
        ):
            return match[0] + (number[0] if match[0].startswith("option_") else ""), match[1]
        if not self._loose or any(word in name for word in self._loose["never"]):
            return None
        for distance, shorter in enumerate(self._shortened(heading), 1):
            if match := self._names.get(shorter):
                return match[0], match[1] + 1000 * distance
        is_price = "." not in heading.strip(".").replace(". ", "") and any(
            word in name for word in self._loose["price"]
        )
        return (
            ("price", 9000)
            if is_price and not any(word in name for word in self._loose["not_price"])
            else None
        )

    def _shortened(self, heading: str) -> list[str]:
        """The heading without what adds nothing: "Price (EUR)", "Product name", "brand.name", "data.sku"."""
        parts = [squash(part) for part in re.sub(r"[(\[（【].*", "", heading).split(".")]
        while len(parts) > 1 and (parts[0] in self._loose["wrappers"] or parts[1].startswith(parts[0])):
            del parts[0]
        if len(parts) > 1 and (parts[-1] in self._loose["values"] or parts[0] in self._loose["sets"]):
            parts = parts[:1] if parts[0] in self._loose["sets"] else parts[:-1]
        name = "".join(parts)
        fillers = self._loose["fillers"]
        return [name, *(name.removeprefix(word).removesuffix(word) for word in fillers if word in name)]


@cache
def load_layout(name: str) -> Layout:
    return Layout(layout_data(name))


@cache
def layout_data(name: str) -> dict[str, Any]:
    data = tomllib.loads((Path(__file__).parent.parent / "layouts" / f"{name}.toml").read_text("utf-8"))
    base = layout_data(data["extends"]) if "extends" in data else {"columns": {}}
    # Its own fields come first, and so win a heading that both list.
    return base | data | {"columns": data["columns"] | base["columns"] | data["columns"]}
