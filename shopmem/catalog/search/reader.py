"""Reads an index folder. Everything stays in mapped files, so opening one costs the same at any size."""

import mmap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import orjson
import tantivy
from tantivy import DocAddress, Occur, Query

from catalog_adapters import Product
from shopmem.catalog.search import layout
from shopmem.text.terms import Analyzer, grams

Hit = tuple[float, DocAddress]


def all_of(queries: Iterable[Query]) -> Query:
    return _combined(Occur.Must, list(queries))


def any_of(queries: Sequence[Query]) -> Query:
    return _combined(Occur.Should, queries)


def _combined(occur: Occur, queries: Sequence[Query]) -> Query:
    return queries[0] if len(queries) == 1 else Query.boolean_query([(occur, each) for each in queries])


def only(query: Query, conditions: Iterable[Query]) -> Query:
    """Narrows a query without changing its scores."""
    return all_of([query, *(Query.const_score_query(condition, 0) for condition in conditions)])


def without(query: Query, excluded: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, excluded)])


class Reader:
    def __init__(self, folder: Path) -> None:
        self.facts = layout.Facts(**orjson.loads((folder / layout.FACTS).read_bytes()))
        self.analyzer = Analyzer(self.facts.language)
        index = tantivy.Index.open(str(folder))
        index.config_reader("manual")
        self._schema, self._searcher = index.schema, index.searcher()
        self.count = self._searcher.num_docs
        self._last: tuple[DocAddress, Product] | None = None
        with (folder / layout.ROWS).open("rb") as rows:
            self._rows = mmap.mmap(rows.fileno(), 0, access=mmap.ACCESS_READ)

    def has(self, field: str, term: str) -> bool:
        return self._searcher.doc_freq(field, term) > 0

    def frequency(self, field: str, term: str) -> int:
        return self._searcher.doc_freq(field, term)

    def starting(self, field: str, prefix: str) -> list[str]:
        return [term for term, _ in self._searcher.terms_with_prefix(field, prefix)]

    def frequencies(self, terms: Sequence[str], fields: Iterable[str] | None = None) -> dict[str, int]:
        """How many products hold these terms in a row, for each field in which any does."""
        pieces = [gram for term in terms for gram in grams(term)]
        frequency, found = self._searcher.doc_freq, {}
        for field in self.facts.fields if fields is None else fields:
            count = frequency(field, pieces[0])
            if count and len(pieces) > 1:
                possible = all(frequency(field, piece) for piece in pieces[1:])
                count = self.total(self.phrase(field, terms)) if possible else 0
            if count:
                found[field] = count
        return found

    def term(self, field: str, term: str) -> Query:
        return Query.term_query(self._schema, field, term, "freq")

    def phrase(self, field: str, terms: Sequence[str]) -> Query:
        pieces: list[Any] = [gram for term in terms for gram in grams(term)]
        return Query.phrase_query(self._schema, field, pieces) if pieces[1:] else self.term(field, pieces[0])

    def between(self, field: str, low: float | None, high: float | None, *, closed: bool = True) -> Query:
        """`closed` says whether the bounds themselves are inside."""
        low, high = float("-inf") if low is None else low, float("inf") if high is None else high
        return Query.range_query(self._schema, field, tantivy.FieldType.Float, low, high, closed, closed)

    def best(self, query: Query, limit: int) -> list[Hit]:
        return self._searcher.search(query, limit, count=False).hits

    def counted(self, query: Query, limit: int) -> tuple[list[Hit], int]:
        """The best hits, and how many there are in all."""
        hits = self.best(query, limit)
        return hits, len(hits) if len(hits) < limit else self.total(query)

    def ordered(self, query: Query, field: str, limit: int, *, descending: bool) -> list[Hit]:
        order = tantivy.Order.Desc if descending else tantivy.Order.Asc
        return self._searcher.search(query, limit, count=False, order_by_field=field, order=order).hits

    def total(self, query: Query) -> int:
        result: Any = self._searcher.search(Query.const_score_query(query, 1), 1)
        return int(result.count)

    def row_keys(self, addresses: list[DocAddress]) -> list[int]:
        keys: list[Any] = self._searcher.fast_field_values("row", addresses)
        return keys

    def row(self, key: int) -> str:
        start, size = divmod(key, 1 << layout.ROW_SIZE_BITS)
        return self._rows[start : start + size].decode()

    def product(self, address: DocAddress) -> Product:
        """The last one is kept, since a search reads its first card for the subject too."""
        if not self._last or self._last[0] != address:
            self._last = address, layout.unpack(self._searcher.doc(address)["product"][0])
        return self._last[1]
