"""One search: read the words, rank the candidates, judge the best, then select among its like."""

from dataclasses import replace

from tantivy import DocAddress
from tantivy import Query as Match

from catalog_adapters import Product
from shopmem.catalog.results import Results
from shopmem.catalog.search.layout import Place
from shopmem.catalog.search.names import Aliases
from shopmem.catalog.search.parsing import MOST_CHARACTERS, head_of, parse
from shopmem.catalog.search.ranking import POOL, Candidate, Ranker, holding, holding_any
from shopmem.catalog.search.reader import Reader, all_of, any_of, only
from shopmem.catalog.search.selection import Selection
from shopmem.catalog.search.subject import subject_of
from shopmem.catalog.search.titles import split_volume
from shopmem.catalog.search.verdict import Judge
from shopmem.catalog.search.words import Word
from shopmem.records import Query
from shopmem.text import fold


class Search:
    def __init__(self, reader: Reader, aliases: Aliases, query: Query, now: float, limit: int) -> None:
        self._reader, self._query, self._limit = reader, query, limit
        text = fold(query.words[: MOST_CHARACTERS * 2])
        before, volume, after = split_volume(text) if reader.facts.has_volumes else (text, None, "")
        if volume and (before + after).strip():
            text, query = f"{before} {after}", replace(query, refinements=(volume, *query.refinements))
        self._selection = Selection(reader, query, now)
        self._words = parse(reader, aliases, text)
        self._head = head_of(reader, self._words)

    def run(self) -> Results:
        reader, words = self._reader, self._words
        if not any(word.forms for word in words if word.role != "link"):
            return Results(self._query, "miss")
        self._ranker, judge = Ranker(reader, words, self._head), Judge(reader, words, self._head)
        candidates = self._ranker.rank(reader.best(holding_any(reader, words), POOL))
        witness = judge.witness(candidates)
        essential = [word for word in words if word.essential]
        if len(candidates) == POOL and len(essential) > 1 and all(word.forms for word in essential):
            if not witness or not all(word in witness.held for word in essential):
                complete = all_of(holding(reader, word, word.forms) for word in essential)
                witness = judge.witness(self._ranker.rank(reader.best(complete, POOL))) or witness
        if witness:
            return self._matched(witness, candidates)
        return self._unmatched(candidates, [each for each in candidates if judge.is_close(each)])

    def _matched(self, witness: Candidate, candidates: list[Candidate]) -> Results:
        match, relaxed = self._selection.narrow(self._like(witness))
        total = self._reader.total(match)
        page = self._page(match, total)
        related = (
            [each.address for each in candidates if each.address not in page]
            if not self._query.offset
            else []
        )
        products = self._load(page)
        shown = products[page.index(witness.address)] if witness.address in page else None
        product = shown or self._reader.product(witness.address)
        return Results(
            self._query,
            "matched",
            products,
            subject=subject_of(self._reader.analyzer, self._words, witness, product),
            total=total,
            dated=self._query.sort == "newest" and self._selection.dated(match),
            relaxed=relaxed,
            related=self._load(related[: self._limit - len(page)]),
        )

    def _unmatched(self, candidates: list[Candidate], close: list[Candidate]) -> Results:
        if not close:
            return Results(
                self._query, "miss", self._load([each.address for each in candidates[: self._limit]])
            )
        query = self._query
        if (
            query.in_stock
            or query.min_price is not None
            or query.max_price is not None
            or query.sort != "relevance"
        ):
            match, relaxed = self._selection.narrow(self._like(close[0]))
            total = self._reader.total(match)
            return Results(
                query, "partial", self._load(self._page(match, total)), total=total, relaxed=relaxed
            )
        page = [each.address for each in close[query.offset : query.offset + self._limit]]
        return Results(query, "partial", self._load(page), total=len(close))

    def _like(self, witness: Candidate) -> Match:
        """The products that hold the witness's words, in places as telling as it does."""
        parts = []
        for word, (place, form) in witness.held.items():
            if word.role not in ("link", "unit"):
                forms = [each for each in word.forms if each is form or each.likeness in ("same", "compound")]
                parts.append(holding(self._reader, word, forms, max(place, Place.LABEL)))
        match = all_of(parts)
        if self._head and witness.on_shelf:
            # Snowboards, not snowboard boots.
            return only(match, [self._of_kind(self._head)])
        return match

    def _of_kind(self, head: Word) -> Match:
        return any_of([self._reader.term("kind", form.terms[-1]) for form in head.forms])

    def _page(self, match: Match, total: int) -> list[DocAddress]:
        start, end = self._query.offset, min(self._query.offset + self._limit, total)
        if start >= end:
            return []
        if self._query.sort != "relevance":
            return self._selection.ordered(match, end)[start:]
        hits = self._reader.best(self._selection.stock_first(match), max(end, POOL))
        ranked = [each.address for each in self._ranker.rank(hits[:POOL])]
        return (ranked + [address for _, address in hits[POOL:]])[start:end]

    def _load(self, addresses: list[DocAddress]) -> tuple[Product, ...]:
        return tuple(map(self._reader.product, addresses))
