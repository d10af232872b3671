"""Finds a layout's table in a file: the separator or worksheet, and the row of headings."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from catalog_adapters.report import SourceError
from catalog_adapters.source import Source
from catalog_adapters.tables.files import sheets_of
from catalog_adapters.tables.layout import Binding, Layout
from catalog_adapters.tables.nested import GROUP
from catalog_adapters.tables.sheet import Headings, Row, Sheet
from catalog_adapters.values.words import squash

SURELY_HEADINGS = 5  # known fields in one row


@dataclass(frozen=True, slots=True)
class Table:
    sheet: Sheet
    above: int  # how many rows come before the headings
    binding: Binding

    @property
    def headings(self) -> Headings:
        return self.sheet.candidates[self.above]


def tables(source: Source, layout: Layout) -> list[Table]:
    """Every place where the layout's headings are, the fullest first."""
    found = []
    for sheet in sheets_of(source):
        fullest = 0  # a row of data may hold a word such as "Title", but fewer than the headings above it
        for above, headings in enumerate(sheet.candidates):
            binding = layout.bind(headings, source.columns)
            if len(binding.columns) >= fullest and layout.recognises(binding):
                found.append(Table(sheet, above, binding))
            if (fullest := max(fullest, len(binding.columns))) >= SURELY_HEADINGS:
                break
    return sorted(found, key=lambda table: (-len(table.binding.columns), table.above))


def rows_of(source: Source, layout: Layout) -> Iterator[Row]:
    table = _chosen(source, layout)
    _describe(source, layout, table)
    bind = lru_cache(maxsize=256)(lambda headings: layout.bind(headings, source.columns))
    for where, headings, cells in table.sheet.records(table.above):
        if tuple(cells) == headings:  # exports that were joined, or an empty JSON object
            continue
        row: Row = (table.binding if headings == table.headings else bind(headings)).row(cells)
        row["where"] = where
        yield row


def _chosen(source: Source, layout: Layout) -> Table:
    if unknown := [field for field in source.columns if field not in layout.fields]:
        raise SourceError(f"columns has no field {unknown[0]!r}; choose from: {', '.join(layout.fields)}.")
    if not (found := tables(source, layout)):
        raise SourceError(_not_found(source, layout))
    table = found[0]
    present = set(map(squash, table.headings))
    if missing := [
        heading for heading in source.columns.values() if heading and squash(heading) not in present
    ]:
        raise SourceError(f"{source.name} has no column {missing[0]!r}; it has: {_listed(table.headings)}.")
    if others := {other.sheet.name for other in found} - {table.sheet.name}:
        text = f"Only the sheet {table.sheet.name!r} is read, not {', '.join(map(repr, sorted(others)))}."
        source.report.warn("sheets", text)
    return table


def _not_found(source: Source, layout: Layout) -> str:
    rows = [row for sheet in sheets_of(source) for row in sheet.candidates[:5]]
    known = {row: layout.bind(row, source.columns).columns for row in rows}
    likeliest = max(rows, key=lambda row: (len(known[row]), sum(map(bool, row))), default=())
    if not any(likeliest):
        return f"{source.name} has no products in it."
    field = next((field for field in layout.signature[0] if field not in known[likeliest]), "title")
    return (
        f"{source.name} has no {field} column among: {_listed(likeliest)}. "
        f"Name it with --column {field}=HEADING, "
        f'or with columns = {{ {field} = "HEADING" }} in the catalog\'s config.'
    )


def _listed(headings: Headings) -> str:
    return ", ".join([heading[:30] for heading in headings if heading][:20])


def _describe(source: Source, layout: Layout, table: Table) -> None:
    report, headings = source.report, table.headings
    report.format = f"{layout.title} ({table.sheet.kind})"
    report.columns = {
        field: [headings[position] for position in positions]
        for field, positions in table.binding.columns.items()
        if headings[positions[0]] != GROUP
    }
    used = {heading for listed in report.columns.values() for heading in listed} | {"", GROUP}
    report.unused = [heading for heading in headings if heading not in used]
