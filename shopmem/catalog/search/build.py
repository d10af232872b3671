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
_GAP = "¦"  # stands between two labels, so that no phrase runs from one into the next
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
        title = fold(product.title[:TITLE_CHARACTERS])
        series, volume, _ = split_volume(title)
        main, tail = map(self._text, split_clause(title))
        lead, body = map(self._text, split_lead(fold(product.description[:DESCRIPTION_CHARACTERS])))
        groups = self._labels([product.brand, *product.categories])
        tags = self._labels(product.tags)
        skus = [
            self._text(variant.sku[:NAME_CHARACTERS]) for variant in product.variants[:LABELS] if variant.sku
        ]
        options = self._labels(value for variant in product.variants for value in variant.options.values())
        leads = [lead]
        if product.url and any(map(is_unspaced, main.terms)):
            leads.append(self._text(slug(product.url)))
        labels = groups + tags + skus
        shelf = [kind for name in product.categories[:LABELS] for kind in self._category_kinds(name)]
        kind = [] if volume else kinds(main.terms, self._analyzer)
        title_terms = self._analyzer.terms(series) if volume else main.terms + tail.terms
        names = [title_terms, main.terms[: len(title_terms)], *(label.terms for label in groups + tags)]
        fields = {
            "title": f"{main.indexed} {tail.indexed}".strip(),
            "label": f" {_GAP} ".join(label.indexed for label in labels),
            "option": f" {_GAP} ".join(option.indexed for option in options),
            "lead": f" {_GAP} ".join(text.indexed for text in leads),
            "body": body.indexed,
            "kind": " ".join(kind + shelf),
            "describer": self._new_describers(title_terms, kind),
            "volume": volume or "",
            "series": " ".join(map("".join, names)) if volume else "",
            "choice": self._choices(product),
            "flag": "sold_out" if product.in_stock is False else "",
            **_name_fields(names),
            **self._new_words([main, tail, *groups, *tags, *options, lead]),
        }
        runs = [
            term
            for text in (main, *groups, *tags)
            if text.row != text.indexed
            for term in text.terms
            if is_unspaced(term)
        ]
        parts = [[main], [tail], labels, options, leads, [body]]
        row = [f" {_GAP} ".join(text.row for text in part) for part in parts]
        row += [
            " ".join(kind + runs),
            " ".join(shelf),
            f"{int(product.in_stock is False)} {volume or 0} {sum(map(len, title_terms))}",
        ]
        encoded = (" " + " \t ".join(row)).encode()
        return self._document(product, fields, int(volume or 0)), encoded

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
        return _Text(terms, " ".join(terms + short), " ".join(indexed + short))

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
