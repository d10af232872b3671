"""Streams the items of an XML file as dictionaries."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TextIO

from catalog_adapters.report import SourceError
from catalog_adapters.source import Source
from catalog_adapters.tables.sheet import MAX_DEPTH, Item, too_deep

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_BLOCK = 1 << 20
XML_ITEMS = ("item", "entry", "product", "offer", "shopitem", "article", "record", "row")
XML_SLIP = re.compile(
    r"<!\[CDATA\[|\]\]>|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)|[\x00-\x08\x0b\x0c\x0e-\x1f]"
)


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
                        raise too_deep(source.name)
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
