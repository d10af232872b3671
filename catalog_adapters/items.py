"""What the adapters for a platform's JSON share, whether it comes from a file or from the shop."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from catalog_adapters.source import Source
from catalog_adapters.tables.files import kind_of
from catalog_adapters.tables.json_items import json_items
from catalog_adapters.tables.sheet import Item

T = TypeVar("T")


class NotLive(Exception):
    """Raised with the reason why shoppers may not see an item."""


def first_item(source: Source) -> Item:
    """To recognise a platform by. Empty if the source is not JSON."""
    return next(json_items(source), {}) if kind_of(source) == "json" else {}


def converted(source: Source, items: Iterable[Item], convert: Callable[[Item], T]) -> Iterator[T]:
    """Reports and leaves out the items that are not live, or not in the platform's shape."""
    for number, item in enumerate(items, 1):
        try:
            yield convert(item)
        except (NotLive, LookupError, TypeError, AttributeError, ValueError) as error:
            reason = str(error) if isinstance(error, NotLive) else "a field is missing or of the wrong type"
            source.report.skip(f"item {number}", text(item, "title") or text(item, "name"), reason)


def text(item: Item, name: str) -> str:
    """A field that may be absent, null or a number."""
    value = item.get(name)
    return "" if value is None else str(value)
