"""Streams the items of a JSON or XML file as dictionaries."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, TextIO

from catalog_adapters.report import SourceError
from catalog_adapters.source import Source

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

Item = dict[str, Any]
MAX_DEPTH = 40
MAX_BLOCK = 1 << 20
ITEM_NAMES = ("products", "product", "items", "data", "results", "records", "edges", "nodes")
XML_ITEMS = ("item", "entry", "product", "offer", "shopitem", "article", "record", "row")
XML_SLIP = re.compile(
    r"<!\[CDATA\[|\]\]>|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)|[\x00-\x08\x0b\x0c\x0e-\x1f]"
)


class _Utf8:
    """The source's text as the bytes that ijson wants, from where the JSON starts."""

    def __init__(self, text: TextIO) -> None:
        self._text, self._started = text, False

    def read(self, size: int) -> bytes:
        block = self._text.read(size)
        if block and not self._started:
            block, self._started = block.lstrip("\ufeff \t\r\n") or " ", True
        return block.encode()


def json_items(source: Source) -> Iterator[Item]:
    """From a list at any depth, JSON Lines, a single object, or objects keyed by id or by column."""
    import ijson

    try:
        if "json path" not in source.shared:
            source.shared["json path"] = _json_path(source)
        path = source.shared["json path"]
        with source.text() as text:
            for item in ijson.items(_Utf8(text), path, multiple_values=True, use_float=True):
                if isinstance(item, dict):
                    yield from [item] if path else _unkeyed(item)
    except (ijson.JSONError, UnicodeDecodeError) as error:
        detail = re.sub(r"^b['\"]|\\n.*|\n.*", "", str(error), flags=re.S).rstrip(".")
        raise SourceError(
            f"{source.name} is cut off or is not valid JSON ({detail}); export it again."
        ) from None


def _json_path(source: Source) -> str:
    """Where the products are, in ijson's notation: the likeliest list of objects near the start."""
    import ijson

    lists: Counter[str] = Counter()
    root_keys, depth = set(), 0
    with source.text() as text:
        for path, event, value in islice(ijson.parse(_Utf8(text), multiple_values=True), 200_000):
            depth += event.startswith("start") - event.startswith("end")
            if depth > MAX_DEPTH:
                raise _too_deep(source)
            if event == "map_key" and not path:
                root_keys.add(value.lower())
            elif event == "start_map" and path.rpartition(".")[2] == "item":
                if path.endswith("products.item"):
                    return str(path)
                lists[path] += 1
                if lists["item"] > 20:
                    break
    outermost = [path for path in lists if not any(path.startswith(f"{other}.") for other in lists)]
    named = [path for path in outermost if path == "item" or path.lower().split(".")[-2] in ITEM_NAMES]
    is_product = root_keys & {"title", "name", "id", "sku"}
    others = [] if is_product or root_keys == {"product"} else outermost
    return max(named or others, key=lists.__getitem__, default="")


def _unkeyed(item: Item) -> Iterator[Item]:
    values = list(item.values())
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


def xml_items(source: Source) -> Iterator[Item]:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import ParseError, iterparse

    open_elements: list[Element] = []
    item_depth = None
    try:
        with source.text() as text:
            for event, element in iterparse(_Mended(text), ("start", "end")):
                if event == "start":
                    open_elements.append(element)
                    if len(open_elements) > MAX_DEPTH:
                        raise _too_deep(source)
                    if item_depth is None and len(open_elements) > 1 and _tag(element).lower() in XML_ITEMS:
                        item_depth = len(open_elements)
                    continue
                if len(open_elements) == item_depth:
                    item_depth = None
                    open_elements[-2].clear()
                    if isinstance(item := _as_value(element), dict):
                        yield item
                open_elements.pop()
    except DefusedXmlException:
        raise SourceError(
            f"{source.name} declares XML entities, which are not allowed; remove them."
        ) from None
    except ParseError as error:
        raise SourceError(
            f"{source.name} is cut off or is not valid XML ({error}); export it again."
        ) from None


class _Mended:
    """XML text without the slips that feed generators make: a blank start, a bare &, HTML's entities."""

    def __init__(self, text: TextIO) -> None:
        self._text, self._started, self._in_cdata = text, False, False

    def read(self, size: int = MAX_BLOCK) -> str:
        block = self._text.read(size) + self._text.readline(MAX_BLOCK)
        if not self._started:
            block, self._started = block.lstrip("\ufeff \t\r\n"), True
        return XML_SLIP.sub(self._mend, block)

    def _mend(self, found: re.Match[str]) -> str:
        if found[0] in ("<![CDATA[", "]]>"):
            self._in_cdata = found[0] != "]]>"
            return found[0]
        return " " if found[0] != "&" else "&" if self._in_cdata else "&amp;"


def _tag(element: "Element") -> str:
    return element.tag.rpartition("}")[2]


def _as_value(element: "Element") -> Item | str:
    if not len(element):
        return element.text or element.get("href", "")
    if _tag(element) in ("description", "summary", "content"):
        return " ".join(element.itertext())
    item: dict[str, list[Any]] = {name: [value] for name, value in element.attrib.items() if "}" not in name}
    for child in element:
        item.setdefault(_tag(child), []).append(_as_value(child))
    return {name: values[0] if len(values) == 1 else values for name, values in item.items()}


def _too_deep(source: Source) -> SourceError:
    return SourceError(f"{source.name} is nested over {MAX_DEPTH} levels deep, which no catalog is.")
