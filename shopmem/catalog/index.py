"""A store's search index: built once by a sync, then only read."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from catalog_adapters import Product
from shopmem.catalog.results import Results
from shopmem.catalog.search.answers import Answers
from shopmem.catalog.search.build import build_index
from shopmem.catalog.search.layout import FORMAT
from shopmem.catalog.search.names import Aliases, names_in
from shopmem.catalog.search.pages import page_keys
from shopmem.catalog.search.reader import Reader
from shopmem.records import Query
from shopmem.text import fold, is_unspaced
from shopmem.text.terms import WHOLE, is_short

__all__ = ["FORMAT", "Index", "build_index"]


class Index:
    """Every call is quick enough for the event loop, and none keeps a word of the shopper's own."""

    def __init__(self, folder: Path, *, aliases: Mapping[str, str | list[str]]) -> None:
        self._reader = Reader(folder)
        self._aliases = Aliases(aliases, self._reader.analyzer)
        self._answers = Answers(self._reader, self._aliases)
        self.count = self._reader.count

    def search(self, query: Query, now: float, limit: int, *, fill: bool = False) -> Results:
        """`fill` is for a list of results: near misses then follow the matches, and a miss has them too."""
        outcome, page, subject, total, dated, relaxed = self._answers.to(query, now, limit, fill)
        return Results(query, outcome, tuple(map(self._reader.product, page)), subject, total, dated, relaxed)

    def products(self, ids: Sequence[str]) -> tuple[Product, ...]:
        """In the order given, without those that the catalog no longer has."""
        hits = [hit for each in ids for hit in self._reader.best(self._reader.term("id", each), 1)]
        return tuple(self._reader.product(address) for _, address in hits)

    def at_url(self, url: str) -> Product | None:
        """The product whose page this is. An address that several products share is none's."""
        for key in page_keys(url):
            if len(hits := self._reader.best(self._reader.term("page", key), 2)) == 1:
                return self._reader.product(hits[0][1])
        return None

    def categories(self) -> list[str]:
        """The commonest first."""
        return list(self._reader.facts.categories)

    def names_in(self, text: str) -> list[tuple[int, int]]:
        """The spans of `fold(text)` that are a whole name, or words in a row of a title; longest first."""
        return names_in(self._reader, self._aliases, fold(text))

    def is_name(self, text: str) -> bool:
        """Whether this is a whole name: a title without its volume, a brand, category, tag or alias."""
        name = "".join(self._reader.analyzer.terms(text[:200]))
        return name in self._aliases or self._reader.has("name", name)

    def knows(self, word: str) -> bool:
        """Whether a title, brand, category or tag holds this word, in any inflection."""
        terms = self._reader.analyzer.terms(word[:80])
        if len(terms) == 1 and is_unspaced(terms[0]) and is_short(terms[0]):
            terms = [WHOLE + terms[0]]
        return bool(terms and self._reader.frequencies(terms, ("title", "label")))
