"""Dates, as Unix seconds."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache

from catalog_adapters.report import SourceError
from catalog_adapters.source import Source
from catalog_adapters.values.words import says

DAY_AND_MONTH = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?\d\d")
SPREADSHEET_EPOCH = (1899, 12, 30)
BUDDHIST_ERA = 543


@lru_cache(maxsize=4096)
def moment(text: str, zone: tzinfo, *, day_first: bool = False, end: bool = False) -> float | None:
    """With `end`, a date without a time means the end of that day."""
    try:
        when = _parse(text, zone, day_first)
        if end and ":" not in text and not (when.hour or when.minute):
            when += timedelta(days=1)
        return (when if when.tzinfo else when.replace(tzinfo=zone)).timestamp()
    except (ValueError, ArithmeticError, OSError):
        return None


def _parse(text: str, zone: tzinfo, day_first: bool) -> datetime:
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return datetime(*SPREADSHEET_EPOCH, tzinfo=zone) + timedelta(days=float(text))
    if re.fullmatch(r"\d{10}(\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), zone)
    text = re.sub(
        r"(?<![\d+:-])25\d\d(?!\d)|(?<=\d-)25\d\d$", lambda year: str(int(year[0]) - BUDDHIST_ERA), text
    )
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        from dateutil.parser import parse

        if not re.search(r"\d{4}|\d+\D+\d+\D+\d+|\d+\W*[A-Za-z]{3}\W*\d+", text):
            raise
        text = re.sub(r"\s*[年月년월]\s*", "-", re.sub("[日일]", " ", text[:60]))
        day_first = day_first and bool(DAY_AND_MONTH.match(text))
        return parse(
            text, dayfirst=day_first, default=datetime(2000, 1, 1, tzinfo=zone), tzinfos=_offsets(zone)
        )


def _offsets(zone: tzinfo) -> Callable[[str | None, int | None], tzinfo | int]:
    return lambda _name, offset: zone if offset is None else offset


class Dates:
    """Reads one file's dates. It sees them all first, since only the rest can tell what 01/02/2025 is."""

    def __init__(self, source: Source, usually_day_first: bool | None) -> None:
        self._source, self._usually_day_first = source, usually_day_first
        self._day_first: set[bool] = set()

    def observe(self, cell: str) -> None:
        if (found := DAY_AND_MONTH.match(cell)) and max(int(found[1]), int(found[3])) > 12:
            self._day_first.add(int(found[1]) > 12)

    def created(self, cell: str, where: str) -> float | None:
        """A doubtful date only loses a product its place among the new ones."""
        if not cell or says(cell, "nothing"):
            return None
        if (when := self._read(cell, end=False)) is None:
            self._source.report.warn("date", f"{_unclear(cell, where)} It is not used.")
        return when

    def sale(self, cell: str, where: str, *, end: bool = False) -> float | None:
        """A doubtful date would show a wrong price."""
        if not cell or says(cell, "nothing") or cell.startswith("0000"):
            return None
        if (when := self._read(cell, end=end)) is None:
            raise SourceError(f"{self._source.name}: {_unclear(cell, where)}")
        return when

    def _read(self, cell: str, *, end: bool) -> float | None:
        day_first: bool | None = False
        if (found := DAY_AND_MONTH.match(cell)) and int(found[1]) != int(found[3]):
            if max(int(found[1]), int(found[3])) > 12:
                day_first = int(found[1]) > 12
            elif len(self._day_first) == 1:
                day_first = True in self._day_first
            else:
                day_first = found[2] == "." or self._usually_day_first
        return None if day_first is None else moment(cell, self._source.zone, day_first=day_first, end=end)


def _unclear(cell: str, where: str) -> str:
    return f"The date {cell[:40]!r} ({where}) is unclear; write dates like 2025-01-31."
