"""Writes an index folder from a stream of products."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import orjson
import tantivy

from catalog_adapters import Product
from shopmem.catalog.search import layout
from shopmem.catalog.search.pages import page_keys, slug
from shopmem.catalog.search.titles import category_kinds, kinds, split_clause, split_lead, split_volume
from shopmem.text import fold, is_unspaced
from shopmem.text.splitting import has_unspaced
from shopmem.text.terms import Analyzer, grams, short_words

DESCRIPTION_CHARACTERS = 2000
TITLE_CHARACTERS = 400
LABELS = 300
NAME_CHARACTERS = 80
NAME_OPENING = 2
VOLUMES = 10_000
DESCRIBED_KINDS = 10
_GAP = " ¦ "  # stands between two labels, so that no phrase runs from one into the next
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


class _Text(NamedTuple):
    terms: list[str]
    row: str
    indexed: str
    has_runs: bool = False  # of a script without spaces


class _Parts(NamedTuple):
    places: list[list[_Text]]  # in the order of layout.Place
    title: list[str]  # its terms, up to the volume
    volume: str | None
    names: list[_Text]  # brand, categories and tags
    kinds: list[str]
    shelves: list[str]


_NO_TEXT = _Text([], "", "")


class _Builder:
    def __init__(self, language: str, now: float) -> None:
        self._language, self._now = language, now
        self._analyzer = Analyzer(language, cached=100_000)
        self._label = lru_cache(10_000)(self._text)
        self._category_kinds = lru_cache(10_000)(lambda name: category_kinds(fold(name), self._analyzer))
        self._words: set[str] = set()
        self._describers: set[str] = set()
        self._described: defaultdict[str, set[str]] = defaultdict(set)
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
        parts = self._parts(product)
        return self._document(product, self._fields(product, parts), int(parts.volume or 0)), _row(
            product, parts
        )

    def _parts(self, product: Product) -> _Parts:
        title = fold(product.title[:TITLE_CHARACTERS])
        series, volume, _ = split_volume(title)
        main, tail = map(self._text, split_clause(title))
        lead, body = map(self._text, split_lead(fold(product.description[:DESCRIPTION_CHARACTERS])))
        names = self._labels([product.brand, *product.categories, *product.tags])
        skus = [self._text(each.sku[:NAME_CHARACTERS]) for each in product.variants[:LABELS] if each.sku]
        options = self._labels(value for variant in product.variants for value in variant.options.values())
        leads = [lead]
        if product.url and main.has_runs:
            leads.append(self._text(slug(product.url)))
        # With no category to say what "Juliet" is, the opening of its description does.
        clauses = [] if volume else [main] if product.categories else [lead, main]
        return _Parts(
            places=[[main], [tail], names + skus, options, leads, [body]],
            title=self._analyzer.terms(series) if volume else main.terms + tail.terms,
            volume=volume,
            names=names,
            kinds=[kind for clause in clauses for kind in kinds(clause.terms, self._analyzer)],
            shelves=[kind for name in product.categories[:LABELS] for kind in self._category_kinds(name)],
        )

    def _fields(self, product: Product, parts: _Parts) -> dict[str, str]:
        [main], [tail], _, options, leads, _ = parts.places
        names = [parts.title, main.terms[: len(parts.title)], *(name.terms for name in parts.names)]
        return {
            **{
                field: _GAP.join([text.indexed for text in parts.places[place]])
                for field, place in layout.FIELDS.items()
            },
            "title": f"{main.indexed} {tail.indexed}".strip(),
            "kind": " ".join(parts.kinds + parts.shelves),
            "describer": self._new_describers(parts.title, parts.kinds),
            "volume": parts.volume or "",
            "series": " ".join(map("".join, names)) if parts.volume else "",
            "choice": self._choices(product) if options else "",
            "flag": "sold_out" if product.in_stock is False else "",
            **_name_fields(names),
            **self._new_words([main, tail, *parts.names, *options, leads[0]]),
        }

    def _document(self, product: Product, fields: dict[str, str], volume: int) -> tantivy.Document:
        document = tantivy.Document()
        for field, text in fields.items():
            if text:
                document.add_text(field, text)
                self._filled.add(field)
        document.add_text("id", product.id)
        for key in page_keys(product.url)[:1] if product.url else ():
            document.add_text("page", key)
        document.add_integer("newness", int(product.created or 0) * VOLUMES + volume)
        document.add_bytes("product", layout.pack(product))
        self._add_prices(document, product)
        self._categories.update(product.categories)
        return document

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

    def _text(self, text: str) -> _Text:
        if not text:
            return _NO_TEXT
        terms = self._analyzer.terms(text)
        if text.isascii() or not has_unspaced(" ".join(terms)):
            joined = " ".join(terms)
            return _Text(terms, joined, joined)
        short = short_words(text)
        indexed = [gram for term in terms for gram in grams(term)]
        return _Text(terms, " ".join(terms + short), " ".join(indexed + short), has_runs=True)

    def _labels(self, names: Iterable[str]) -> list[_Text]:
        return [self._label(name[:TITLE_CHARACTERS]) for name in list(dict.fromkeys(names))[:LABELS] if name]

    def _choices(self, product: Product) -> str:
        choices: dict[str, None] = {}
        for variant in product.variants:
            for option in self._labels(variant.options.values()):
                for choice in ("".join(option.terms), *option.terms):
                    choices[choice] = None
                    if variant.in_stock is not False:
                        choices[f"+{choice}"] = None
        return " ".join(choices)

    def _new_describers(self, terms: list[str], kind: list[str]) -> str:
        """The words that, with this title, have been said of enough kinds of thing."""
        if not kind:
            return ""
        new = []
        for term in set(terms) - self._describers:
            described = self._described[term]
            described.add(kind[-1])
            if len(described) == DESCRIBED_KINDS:
                del self._described[term]
                new.append(term)
        self._describers.update(new)
        return " ".join(new)

    def _new_words(self, texts: list[_Text]) -> dict[str, str]:
        unseen = {term for text in texts for term in text.terms} - self._words
        new = sorted(term for term in unseen if term.isalpha() and not is_unspaced(term))
        self._words.update(new)
        return {"forward": " ".join(new), "backward": " ".join(word[::-1] for word in new)}


def _row(product: Product, parts: _Parts) -> bytes:
    [main], *_, leads, _ = parts.places
    # Without spaces there is no last word to pick, so a whole run stands for its kind.
    runs = [term for text in (main, *parts.names) if text.has_runs for term in text.terms] + leads[0].terms[
        :1
    ]
    columns = [_GAP.join([text.row for text in place]) for place in parts.places]
    columns.append(" ".join([*parts.kinds, *filter(is_unspaced, runs)]))
    columns.append(" ".join(parts.shelves))
    columns.append(f"{int(product.in_stock is False)} {parts.volume or 0} {sum(map(len, parts.title))}")
    return (" " + " \t ".join(columns)).encode()


def _name_fields(names: list[list[str]]) -> dict[str, str]:
    whole = {name for terms in names if NAME_OPENING <= len(name := "".join(terms)) <= NAME_CHARACTERS}
    short = {tuple(terms) for terms in [*names, names[0][:2], names[0][:3]] if 2 <= len(terms) <= 4}
    return {
        "name": " ".join(whole),
        "name_size": " ".join(f"{name[:NAME_OPENING]}|{len(name)}" for name in whole),
        "spacing": " ".join(
            "|".join((name, *terms)) for terms in short if (name := "".join(terms)).isalpha()
        ),
    }
