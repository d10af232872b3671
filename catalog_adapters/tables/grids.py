"""Separated text and workbooks."""

import csv
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from io import StringIO
from itertools import chain, islice
from typing import TYPE_CHECKING

from catalog_adapters.report import SourceError
from catalog_adapters.source import MAX_BYTES, Source
from catalog_adapters.tables.sheet import Cells, Headings, Record, Sheet

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SEPARATORS = {",": "CSV", ";": "CSV with semicolons", "\t": "TSV", "|": "CSV with bars"}
ROWS_ABOVE_HEADINGS = 30
MAX_CELL = 10_000_000
END = "\x04end of file"

Numbered = tuple[int, list[str]]


def text_sheets(source: Source) -> list[Sheet]:
    csv.field_size_limit(MAX_CELL)
    with source.text() as text:
        start = "".join(islice(_lines(text), 400))[:200_000]
    return [
        Sheet(
            kind, _candidates(_split(StringIO(start, newline=""), mark)), partial(_text_records, source, mark)
        )
        for mark, kind in SEPARATORS.items()
        if mark == "," or mark in start
    ]


def _lines(text: Iterable[str]) -> Iterator[str]:
    lines = iter(text)
    # A byte order mark would hide the quote that follows it, and can come after blank lines.
    return chain((line.lstrip("\ufeff") for line in islice(lines, ROWS_ABOVE_HEADINGS)), lines)


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _candidates(rows: Iterable[Cells]) -> list[Headings]:
    return [tuple(str(cell).strip() for cell in row) for row in islice(rows, ROWS_ABOVE_HEADINGS)]


def _text_records(source: Source, separator: str, above: int) -> Iterator[Record]:
    with source.text() as text:
        # An open quote swallows the rest of the file, and this last line with it.
        rows = enumerate(_split(chain(_lines(text), [END]), separator), 1)
        try:
            yield from _aligned(source, _whole(source, islice(rows, above, None)))
        except csv.Error:
            raise SourceError(
                f"{source.name} has a cell of over 10 MB; look for an unclosed quote."
            ) from None


def _whole(source: Source, rows: Iterator[Numbered]) -> Iterator[Numbered]:
    """The rows that are not blank, without a last one that was cut off."""
    number, cells = next(rows)
    width, all_full = len(cells), True
    for following in rows:
        if any(cells):
            if len(cells) < width and all_full and following[1] == [END] and _ends_mid_line(source):
                source.report.incomplete = (
                    f"{source.name} ends in the middle of row {number}, which is left out."
                )
                return
            all_full = all_full and len(cells) >= width
            yield number, cells
        number, cells = following
    if cells != [END]:
        raise SourceError(f"{source.name} is cut off, or row {number} opens a quote that never closes.")


def _ends_mid_line(source: Source) -> bool:
    with source.path.open("rb") as file:
        file.seek(max(0, source.path.stat().st_size - 4))
        return not file.read().rstrip(b"\0").endswith((b"\n", b"\r"))


def _aligned(source: Source, rows: Iterator[Numbered]) -> Iterator[Record]:
    """Leaves out rows whose cells have moved, as a stray separator makes them: any value could be wrong."""
    headings = tuple(cell.strip() for cell in next(rows)[1])
    first = list(islice(rows, 50))
    widths = {len(cells) for _, cells in first}
    padded = len(widths) == 1 and not any(any(cells[len(headings) :]) for _, cells in first)
    width = max(len(headings), *widths) if padded else len(headings)
    for number, cells in chain(first, rows):
        if len(cells) > width:
            source.report.skip(
                f"row {number}", cells[0], "more cells than headings; quote cells that hold a separator"
            )
        else:
            yield f"row {number}", headings, cells


def workbook_sheets(source: Source) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_unpacked_size(source)
        with source.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in visible]
    except (CalamineError, zipfile.BadZipFile):
        problem = "is not a workbook that can be opened; unzip it, remove its password or save it again"
        raise SourceError(f"{source.name} {problem}.") from None
    return [
        Sheet("workbook", _candidates(sheet.iter_rows()), partial(_sheet_records, sheet), sheet.name)
        for sheet in sheets
        if sheet.height
    ]


def _check_unpacked_size(source: Source) -> None:
    if source.head.startswith(b"PK"):
        with zipfile.ZipFile(source.path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise SourceError(f"{source.name} unpacks to over the limit of 1 GB; save it as CSV.")


def _sheet_records(sheet: "CalamineSheet", above: int) -> Iterator[Record]:
    rows = islice(enumerate(sheet.iter_rows(), 1), above, None)
    headings = tuple(str(cell).strip() for cell in next(rows)[1])
    return ((f"row {number}", headings, cells) for number, cells in rows if any(cells))
