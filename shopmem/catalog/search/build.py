"""Writes an index folder from a stream of products."""

import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import orjson
import tantivy

from catalog_adapters import Product
from shopmem.catalog.search import layout
from shopmem.catalog.search.entry import GAP, Entries, Entry
from shopmem.catalog.search.pages import page_keys
from shopmem.catalog.search.vocabulary import Vocabulary

_WRITER_BYTES = 64_000_000


def build_index(products: Iterable[Product], folder: Path, *, language: str, now: float) -> int:
    """Indexes the products into an empty folder and returns how many there were."""
    folder.mkdir(parents=True, exist_ok=True)
    writer = tantivy.Index(layout.schema(), str(folder), reuse=False).writer(_WRITER_BYTES, 1)
    builder = _Builder(language, now)
    count = offset = 0
    try:
        with (folder / layout.ROWS).open("wb") as rows:
            for product in products:
                document, row = builder.document(product)
                document.add_integer("row", offset << layout.ROW_SIZE_BITS | len(row))
                writer.add_document(document)
                offset += rows.write(row)
                count += 1
            rows.write(b"\n")  # an empty file cannot be mapped
        writer.commit()
    finally:
        writer.wait_merging_threads()
    (folder / layout.FACTS).write_bytes(orjson.dumps(builder.facts()))
    return count


class _Builder:
    def __init__(self, language: str, now: float) -> None:
        self._language, self._now = language, now
        self._entries, self._vocabulary = Entries(language), Vocabulary()
        self._filled: set[str] = set()
        self._categories: Counter[str] = Counter()
        self._phase_starts: dict[int, float] = {}

    def facts(self) -> layout.Facts:
        return layout.Facts(
            language=self._language,
            fields=[field for field in layout.FIELDS if field in self._filled],
            categories=[name for name, _ in self._categories.most_common(200)],
            has_volumes="volume" in self._filled,
            has_sold_out="flag" in self._filled,
            phase_starts=list(self._phase_starts.values()),
        )

    def document(self, product: Product) -> tuple[tantivy.Document, bytes]:
        """What tantivy is given, and the product's row."""
        entry, document = self._entries.of(product), tantivy.Document()
        for field, text in self._fields(product, entry).items():
            if text:
                document.add_text(field, text)
                self._filled.add(field)
        document.add_text("id", product.id)
        for key in page_keys(product.url)[:1] if product.url else ():
            document.add_text("page", key)
        document.add_integer("newness", int(product.created or 0) * layout.VOLUMES + int(entry.volume or 0))
        document.add_bytes("product", layout.pack(product))
        self._add_prices(document, product)
        self._categories.update(product.categories)
        return document, entry.row()

    def _fields(self, product: Product, entry: Entry) -> dict[str, str]:
        places = entry.places()
        return {
            **{field: GAP.join([text.indexed for text in places[at]]) for field, at in layout.FIELDS.items()},
            "title": f"{entry.main.indexed} {entry.tail.indexed}".strip(),
            "kind": " ".join(entry.kinds + entry.shelves),
            "volume": entry.volume or "",
            "choice": self._choices(product) if entry.options else "",
            "flag": "sold_out" if entry.sold_out else "",
            **self._vocabulary.fields(entry, brand=entry.labels[0].terms if product.brand else []),
        }

    def _choices(self, product: Product) -> str:
        choices: dict[str, None] = {}
        for variant in product.variants:
            for option in self._entries.labels(variant.options.values()):
                for choice in ("".join(option.terms), *option.terms):
                    choices[choice] = None
                    if variant.in_stock is not False:
                        choices[f"+{choice}"] = None
        return " ".join(choices)

    def _add_prices(self, document: tantivy.Document, product: Product) -> None:
        """The price now and after each sale's start or end, so that no sync is needed when one comes."""
        edges = {edge for variant in product.variants for edge in (variant.sale_starts, variant.sale_ends)}
        changes = sorted(edge for edge in edges if edge and edge > self._now)[: layout.PRICE_PHASES - 1]
        for phase, (start, end) in enumerate(zip([self._now, *changes], [*changes, math.inf], strict=True)):
            if (price := product.price_at(start)) is not None:
                document.add_float(f"price{phase}", float(price))
            document.add_float(f"until{phase}", end)
            if phase:
                document.add_float(f"from{phase}", start)
                self._phase_starts[phase] = min(start, self._phase_starts.get(phase, start))
