"""What every kind of file is reduced to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from catalog_adapters.report import SourceError

MAX_DEPTH = 40

Item = dict[str, Any]
"""An object of a JSON or XML file."""
Headings = tuple[str, ...]
Cells = Sequence[object]
Record = tuple[str, Headings, Cells]
"""Where it is ("row 7"), its headings and its cells. JSON and XML records each bring their own headings."""


@dataclass(frozen=True, slots=True)
class Sheet:
    """One way to see a file as a table: a worksheet, or text split on one separator."""

    kind: str  # for people: "CSV"
    candidates: list[Headings]  # its first rows, one of which may hold the headings
    records: Callable[[int], Iterator[Record]]  # given which one does
    name: str = ""  # a worksheet's


class Row(dict[str, str]):
    """A record by field. A field that the file has no column for is absent, and reads as blank."""

    __slots__ = ()

    def __missing__(self, field: str) -> str:
        return ""


def too_deep(name: str) -> SourceError:
    return SourceError(f"{name} is nested over {MAX_DEPTH} levels deep, which no catalog is.")
