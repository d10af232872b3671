"""Filters and orders the products that match. Tantivy does both, so the size of a catalog does not matter."""

import math
from collections.abc import Iterator

from tantivy import DocAddress, Occur
from tantivy import Query as Match

from shopmem.catalog.search.layout import VOLUMES
from shopmem.catalog.search.reader import Reader, all_of, any_of, only, without
from shopmem.catalog.search.titles import split_volume
from shopmem.records import Query
from shopmem.text import fold
from shopmem.text.lexicon import OPTION_SPELLINGS

MOST_REFINEMENTS = 4


class Selection:
    def __init__(self, reader: Reader, query: Query, now: float) -> None:
        self._reader, self._query, self._now = reader, query, now
        self._sold_out = reader.term("flag", "sold_out")
        self.has_prices = query.min_price is not None or query.max_price is not None
        filters = self.has_prices or query.in_stock or query.refinements
        self.is_plain = query.sort == "relevance" and not filters

    def narrow(self, match: Match) -> tuple[Match, bool]:
        """Applies the filters, and says whether any had to be dropped because nothing fits them."""
        relaxed = False
        for refinement in self._query.refinements[:MOST_REFINEMENTS]:
            fitting = (only(match, [reading]) for reading in self._readings(refinement))
            refined = next((each for each in fitting if self._reader.best(each, 1)), None)
            match, relaxed = refined or match, relaxed or refined is None
        filtered = match
        if self._query.in_stock:
            filtered = without(filtered, self._sold_out)
            for refinement in self._query.refinements[:MOST_REFINEMENTS]:
                gone = without(self._choice(refinement), self._choice(refinement, "+"))
                filtered = without(filtered, gone)
        if self.has_prices:
            filtered = only(filtered, [self._priced()])
        if filtered is match or self._reader.best(filtered, 1):
            return filtered, relaxed
        return match, True

    def stock_first(self, match: Match) -> Match:
        """Breaks ties in the score."""
        if not self._reader.facts.has_sold_out:
            return match
        penalty = Match.const_score_query(self._sold_out, -0.001)
        return Match.boolean_query([(Occur.Must, match), (Occur.Should, penalty)])

    def ordered(self, match: Match, limit: int) -> list[DocAddress]:
        """The first products in the order asked for. Among equals, those in stock come first."""
        descending = self._query.sort != "cheapest"
        by_stock = [without(match, self._sold_out), only(match, [self._sold_out])]
        keys = [("newness", [])] if self._query.sort == "newest" else list(self._phases())
        found = []
        for sold_out, part in enumerate(by_stock if self._reader.facts.has_sold_out else [match]):
            for field, conditions in keys:
                for value, address in self._reader.ordered(
                    only(part, conditions), field, limit, descending=descending
                ):
                    found.append(
                        (math.inf if value is None else -value if descending else value, sold_out, address)
                    )
        return [address for *_, address in sorted(found, key=lambda each: each[:2])[:limit]]

    def dated(self, match: Match) -> bool:
        """Whether the products' dates differ."""
        ends = (self._reader.ordered(match, "newness", 1, descending=way) for way in (True, False))
        return len({value // VOLUMES for hits in ends for value, _ in hits}) > 1

    def _readings(self, refinement: str) -> Iterator[Match]:
        """What a refinement may be, likeliest first: a volume, an option, or words of the product."""
        reader, folded = self._reader, fold(refinement[:80])
        terms = reader.analyzer.terms(split_volume(folded)[1] or folded)
        if terms:
            yield reader.term("volume", "".join(terms))
            named = [] if terms[0].isdecimal() and len(terms) == 1 and reader.facts.has_volumes else ["label"]
            yield any_of([self._choice(refinement), reader.phrase("title", terms)])
            if len("".join(terms)) > 2:
                yield any_of([reader.phrase(field, terms) for field in ("option", *named, "lead")])

    def _choice(self, refinement: str, mark: str = "") -> Match:
        folded = fold(refinement[:80]).strip()
        spellings = (
            "".join(self._reader.analyzer.terms(each)) for each in OPTION_SPELLINGS.get(folded, [folded])
        )
        return any_of([self._reader.term("choice", mark + spelling) for spelling in spellings])

    def _priced(self) -> Match:
        low, high = (
            None if each is None else float(each) for each in (self._query.min_price, self._query.max_price)
        )
        return any_of(
            [all_of([self._reader.between(field, low, high), *when]) for field, when in self._phases()]
        )

    def _phases(self) -> Iterator[tuple[str, list[Match]]]:
        """Each field that holds some product's present price, with the conditions under which it does."""
        begun = sum(start <= self._now for start in self._reader.facts.phase_starts)
        for phase in range(begun + 1):
            conditions = (
                [self._reader.between(f"until{phase}", math.nextafter(self._now, math.inf), None)]
                if begun
                else []
            )
            if phase:
                conditions.append(self._reader.between(f"from{phase}", None, self._now))
            yield f"price{phase}", conditions
