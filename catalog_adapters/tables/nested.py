"""Flattens JSON and XML items into records, so that the table reader serves them too."""

from collections.abc import Callable, Iterator
from itertools import islice

from catalog_adapters.source import Source
from catalog_adapters.tables.json_items import json_items
from catalog_adapters.tables.sheet import Item, Record, Sheet
from catalog_adapters.tables.xml_items import xml_items
from catalog_adapters.values.text import SEVERAL

VARIANT_LISTS = ("variants", "variations", "skus", "offers")
GROUP = "(item)"
"""The heading that ties together the records made from one item's variants."""
MAX_LEVELS = 3

Items = Callable[[Source], Iterator[Item]]


def json_sheets(source: Source) -> list[Sheet]:
    return [_sheet("JSON", json_items, source)]


def xml_sheets(source: Source) -> list[Sheet]:
    return [_sheet("XML", xml_items, source)]


def _sheet(kind: str, items: Items, source: Source) -> Sheet:
    first = islice(_records(items, source), 50)
    headings = tuple({heading: None for _, own, _ in first for heading in own})
    return Sheet(kind, [headings], lambda _above: _records(items, source))


def _records(items: Items, source: Source) -> Iterator[Record]:
    for number, item in enumerate(items(source), 1):
        item = item["node"] if isinstance(item.get("node"), dict) else item
        if isinstance(connection := item.get("variants"), dict):  # as GraphQL gives a list
            item["variants"] = connection.get("nodes") or connection.get("edges") or connection
        lists = (item.pop(name) for name in VARIANT_LISTS if _is_list_of_objects(item.get(name)))
        variants: list[Item] = next(lists, [])
        cells = _flat(item)
        for own in [cells | _variant_cells(variant) | {GROUP: number} for variant in variants] or [cells]:
            yield f"item {number}", tuple(own), list(own.values())


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _variant_cells(variant: Item) -> Item:
    """A variant's cells replace its product's, except for those that say which product it is."""
    own = {"id": "variant id", "title": "variant", "name": "variant"}
    cells = _flat(variant["node"] if isinstance(variant.get("node"), dict) else variant)
    return {own.get(name, name): value for name, value in cells.items() if value is not None}


def _flat(item: Item, prefix: str = "") -> Item:
    """{"price": {"amount": 5}} has the heading "price.amount". The values of a list are joined."""
    cells = {}
    for name, value in item.items():
        if not isinstance(value, dict | list):
            cells[prefix + name] = value
        elif prefix.count(".") < MAX_LEVELS:
            for each in value if isinstance(value, list) else [value]:
                inner = _flat(each, f"{prefix}{name}.") if isinstance(each, dict) else {prefix + name: each}
                for heading, cell in inner.items():
                    if cell is not None and not isinstance(cell, list):
                        cells[heading] = f"{cells[heading]}{SEVERAL}{cell}" if heading in cells else cell
    return cells
