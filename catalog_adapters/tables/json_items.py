"""Streams the products of a JSON file as dictionaries, wherever in it they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any, TextIO

from catalog_adapters.report import SourceError
from catalog_adapters.source import Source
from catalog_adapters.tables.sheet import MAX_DEPTH, Item, too_deep
from catalog_adapters.values.words import says

LIST_NAMES = ("products", "product", "items", "data", "results", "records", "edges", "nodes")
PARTS = ("variants", "variations", "images", "options", "reviews", "sizes", "colors")
PRODUCT_KEY = re.compile(r"pri[cxj]|pre[ciçz]|^sku$|^variants$", re.I)
NOT_A_NUMBER = re.compile(r'(?<!\\)":\s*(?:NaN|-?Infinity)(?=\s*[,}])')
OPTIONS = {"multiple_values": True, "allow_comments": True, "use_float": True}
ENOUGH = 20
ROW_PATHS = ("item", "values.item", "data.item", "rows.item", "products.item")
HEADING_PATHS = ("columns.item", "headers.item", "header.item", "fields.item")


class _Mended:
    """The source's text as the bytes that ijson wants, with null for the NaN that Python writes."""

    def __init__(self, text: TextIO) -> None:
        self._text, self._held = text, ""

    def read(self, size: int) -> bytes:
        fresh = self._text.read(size)
        block = self._held + fresh
        cut = (fresh and block.rfind(",") + 1) or len(block)  # so that no NaN is split between two blocks
        block, self._held = block[:cut].replace("\ufeff", " "), block[cut:]
        return (
            NOT_A_NUMBER.sub('":null', block) if "NaN" in block or "Infinity" in block else block
        ).encode()


def json_items(source: Source) -> Iterator[Item]:
    """From lists at any depth, JSON Lines, one object, objects keyed by id or column, or rows of cells."""
    import ijson

    try:
        if table := _table(source):
            yield from _rows(source, *table)
            return
        if "json paths" not in source.shared:
            source.shared["json paths"] = _product_paths(*_survey(source))
        for path in source.shared["json paths"]:
            with source.text() as text:
                for item in ijson.items(_Mended(text), path, **OPTIONS):
                    if isinstance(item, dict):
                        yield from [item] if path else _unkeyed(item)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        detail = re.sub(r"^b['\"]|\\n.*|\n.*", "", str(error), flags=re.S).rstrip(".")
        raise SourceError(
            f"{source.name} is cut off or is not valid JSON ({detail}); export it again."
        ) from None


def _table(source: Source) -> tuple[str, list[str]] | None:
    """If the file has arrays of cells, their path and any headings that are listed before them."""
    import ijson

    headings = []
    with source.text() as text:
        events = islice(ijson.parse(_Mended(text), **OPTIONS), 500)
        for (path, event, value), (_, following, _) in pairwise(events):
            if path in HEADING_PATHS and event == "string":
                headings.append(value)
            elif path in ROW_PATHS and event == "start_array" and following in ("string", "number", "null"):
                return path, headings
    return None


def _rows(source: Source, path: str, headings: list[str]) -> Iterator[Item]:
    import ijson

    with source.text() as text:
        rows = (row for row in ijson.items(_Mended(text), path, **OPTIONS) if isinstance(row, list))
        headings = headings or list(map(str, next(rows)))
        yield from (dict(zip(headings, row, strict=False)) for row in rows)


def _survey(source: Source) -> tuple[Counter[str], dict[str, set[str]]]:
    """How many objects each list has, and their keys. Paths are ijson's: "" is the root, "item" a member."""
    import ijson

    sizes, keys, depth = Counter[str](), defaultdict[str, set[str]](set), 0
    with source.text() as text:
        for path, event, value in ijson.parse(_Mended(text), **OPTIONS):
            depth += event.startswith("start") - event.startswith("end")
            if depth > MAX_DEPTH:
                raise too_deep(source.name)
            if event == "map_key" and path in sizes and len(keys[path]) < 200:
                keys[path].add(value.lower())
            elif event == "start_map" and path.rpartition(".")[2] in ("item", ""):
                sizes[path] += 1
                if len(sizes) > 2000 or (sizes[path] > ENOUGH and path in ("", "item", "products.item")):
                    break
    return sizes, keys


def _product_paths(sizes: Counter[str], keys: dict[str, set[str]]) -> list[str]:
    """The likeliest list, and those like it: some files have one for each category."""

    def outermost(paths: list[str]) -> list[str]:
        listed = set(paths)
        return [path for path in paths if listed.isdisjoint(_around(path))]

    def is_product(path: str) -> bool:
        return any(map(PRODUCT_KEY.search, keys[path]))

    lists = [path for path in sizes if path and not any(is_product(outer) for outer in _around(path))]
    if named := outermost([path for path in lists if _name(path) in LIST_NAMES]):
        best = max(named, key=lambda path: (is_product(path), _name(path) == "products", sizes[path]))
        if sizes[""] <= 1 or not is_product(""):
            return [path for path in named if _name(path) == _name(best) and not _is_withheld(path)]
    lists = outermost(lists)
    best = max(lists, key=lambda path: (is_product(path), sizes[path]), default="")
    is_root = keys[""] & {"title", "name", "id"} and (is_product("") or sizes[""] > 1 or not is_product(best))
    if not best or is_root or keys[""] == {"product"} or _name(best) in PARTS:
        return [""]
    alike = (path for path in lists if len(keys[path] & keys[best]) * 2 > len(keys[path] | keys[best]))
    return [path for path in alike if not _is_withheld(path)]


def _around(path: str) -> list[str]:
    """The lists that hold this one."""
    return [path[: found.end()] for found in re.finditer(r"\bitem(?=\.)", path)]


def _name(path: str) -> str:
    return path.removesuffix("item").rstrip(".").rpartition(".")[2].lower()


def _is_withheld(path: str) -> bool:
    return any(says(part.removesuffix("s"), "not_live") for part in path.split("."))


def _unkeyed(item: Item) -> Iterator[Item]:
    values: list[Any] = list(item.values())
    if len(values) == 1 and isinstance(values[0], dict):
        yield from _unkeyed(values[0])
    elif values and all(isinstance(value, list) for value in values) and len(set(map(len, values))) == 1:
        yield from (dict(zip(item, cells, strict=True)) for cells in zip(*values, strict=True))
    elif not values or not all(isinstance(value, dict) for value in values):
        yield item
    elif all(key.isdigit() for key in values[0]):  # as pandas writes a table
        yield from ({name: column.get(key) for name, column in item.items()} for key in values[0])
    else:
        yield from ({"id": key} | value for key, value in item.items())
