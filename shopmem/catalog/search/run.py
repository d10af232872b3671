"""One search: find a product that fits the words, then filter, sort and page its like."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tantivy import DocAddress
from tantivy import Query as Match

from shopmem.catalog.search.finding import Finding, fits
from shopmem.catalog.search.layout import Place
from shopmem.catalog.search.names import Aliases
from shopmem.catalog.search.parsing import without_volume
from shopmem.catalog.search.ranking import POOL, Candidate, holding
from shopmem.catalog.search.reader import Reader, all_of, any_of, only
from shopmem.catalog.search.selection import Selection
from shopmem.catalog.search.subject import series_of, subject_of
from shopmem.catalog.search.words import SURE, Word
from shopmem.records import Outcome, Query
from shopmem.text import fold, is_unspaced


class Answer(NamedTuple):
    """`Results`, before its products are loaded."""

    outcome: Outcome
    page: Sequence[DocAddress] = ()
    subject: str | None = None
    total: int = 0
    dated: bool = False
    relaxed: bool = False


class Search:
    def __init__(
        self, reader: Reader, aliases: Aliases, folded: str, query: Query, now: float, limit: int
    ) -> None:
        self._reader, self._aliases, self._query, self._limit = reader, aliases, query, limit
        text, volume = without_volume(reader, folded)
        refined = replace(query, refinements=(*volume, *query.refinements)) if volume else query
        self._selection = Selection(reader, refined, now)
        self._finding = Finding(reader, aliases, text)

    def run(self, fill: bool) -> Answer:
        finding = self._finding
        if finding.witness:
            answer = self._matched(finding.witness)
        elif close := finding.closest():
            answer = self._partial(close)
        else:
            answer = Answer("miss")
        if not fill:
            return answer
        others = [
            each.address for each in finding.candidates[: self._limit] if each.address not in answer.page
        ]
        return answer._replace(page=[*answer.page, *others][: self._limit])

    def _matched(self, witness: Candidate) -> Answer:
        match, relaxed = self._selection.narrow(self._like(witness))
        page, total = self._page(match)
        dated = self._query.sort == "newest" and self._selection.dated(match)
        return Answer("matched", page, self._subject(witness), total, dated, relaxed)

    def _subject(self, witness: Candidate) -> str:
        """Searching for a subject has to match again, which the words of one that lost a size may not."""
        reader, product = self._reader, self._reader.product(witness.address)
        subject = subject_of(reader, self._finding.words, witness, product)
        terms = reader.analyzer.terms(subject)
        if terms == [word.term for word in self._finding.words] or reader.has("name", "".join(terms)):
            return subject
        again = reader, self._aliases, fold(subject)
        return subject if fits(*again, witness.address) or Finding(*again).witness else series_of(product)

    def _partial(self, close: list[Candidate]) -> Answer:
        query, relaxed = self._query, False
        if self._selection.is_plain:
            page, total = [each.address for each in close[query.offset :][: self._limit]], len(close)
        else:
            match, relaxed = self._selection.narrow(self._like(close[0]))
            page, total = self._page(match)
        return Answer("partial", page, total=total, relaxed=relaxed)

    def _like(self, example: Candidate) -> Match:
        """The products that hold the same words as this one, in places as telling."""
        reader, parts, held = self._reader, [], example.firmly_held()
        for word, (place, form) in held.items():
            if word.role not in ("link", "unit"):
                forms = [each for each in word.forms if each is form or each.likeness in SURE]
                parts.append(holding(reader, word, forms, max(place, Place.LABEL)))
        if (head := self._finding.head) in held and self._is_kind_wanted(example, head):
            return only(all_of(parts), [any_of([reader.term("kind", form.terms[-1]) for form in head.forms])])
        return all_of(parts)

    def _is_kind_wanted(self, example: Candidate, head: Word) -> bool:
        """Snowboards are not snowboard boots, and the cheapest drill is no drill bit."""
        if example.is_shelved_as(head):
            return True
        if is_unspaced(head.term):  # the index has no kinds for these scripts
            return False
        # A title tells the kind less surely than a category, and plain ranking puts that kind first anyway.
        is_everyday = self._selection.compares and head.is_everyday(
            example.held[head][1], self._reader.analyzer.language
        )
        return is_everyday and example.is_a(head)

    def _page(self, match: Match) -> tuple[list[DocAddress], int]:
        """The products to show, and how many there are in all."""
        start, end = self._query.offset, self._query.offset + self._limit
        if self._query.sort != "relevance":
            return self._selection.ordered(match, end)[start:], self._reader.total(match)
        hits, total = self._reader.counted(self._selection.stock_first(match), max(end, POOL))
        ranked = [each.address for each in self._finding.ranker.rank(hits[:POOL])]
        return (ranked + [address for _, address in hits[POOL:]])[start:end], total
