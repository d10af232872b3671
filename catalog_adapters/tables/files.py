"""Tells the kinds of file apart, by their content."""

import re

from catalog_adapters.report import SourceError
from catalog_adapters.source import Source
from catalog_adapters.tables.grids import text_sheets, workbook_sheets
from catalog_adapters.tables.nested import json_sheets, xml_sheets
from catalog_adapters.tables.sheet import Sheet

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
NOT_CATALOGS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"SQLite", b"Rar!", b"7z\xbc")


def kind_of(source: Source) -> str:
    if source.head.startswith(WORKBOOKS):
        return "workbook"
    if not source.opening:
        raise SourceError(f"{source.name} is empty.")
    if source.head.startswith(NOT_CATALOGS) or source.opening.count("\0") > len(source.opening) / 20:
        raise SourceError(f"{source.name} is not a catalog; give a CSV, xlsx, JSON or XML file.")
    if source.is_web_page:
        advice = "give a product export or feed, or the address of an open Shopify or WooCommerce shop"
        raise source.shared.get("refusal") or SourceError(
            f"{source.name} is a web page, not a catalog; {advice}."
        )
    if re.match(r'(//.*\s*)*+(\{\s*["}]|\[\s*[\[{\]"])', source.opening):
        return "json"
    return "xml" if re.match(r"<[?!\w]", source.opening) else "text"


def sheets_of(source: Source) -> list[Sheet]:
    """Made once for a source, since every table adapter looks at them."""
    if "sheets" not in source.shared:
        read = {"workbook": workbook_sheets, "text": text_sheets, "json": json_sheets, "xml": xml_sheets}
        source.shared["sheets"] = read[kind_of(source)](source)
    sheets: list[Sheet] = source.shared["sheets"]
    return sheets
