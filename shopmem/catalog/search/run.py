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
from shopmem.catalog.search.reader import Reader, all_of, any_of, only, without
from shopmem.catalog.search.selection import Selection
from shopmem.catalog.search.subject import series_of, subject_of
from shopmem.catalog.search.verdict import names_a_kind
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
        page, total = self._page(match, witness)
        kind = self._selection.has_prices and self._likely_kind(witness)
        if kind and not self._reader.best(only(match, [kind]), 1):  # a budget that buys only drill bits
            return Answer("partial", page, total=total, relaxed=relaxed)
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
            page, total = self._page(match, close[0])
        return Answer("partial", page, total=total, relaxed=relaxed)

    def _like(self, example: Candidate) -> Match:
        """The products that hold the same words as this one, in places as telling."""
        reader, parts, held = self._reader, [], example.firmly_held()
        for word, (place, form) in held.items():
            if word.role not in ("link", "unit"):
                forms = [each for each in word.forms if each is form or each.likeness in SURE]
                parts.append(holding(reader, word, forms, max(place, Place.LABEL)))
        # Snowboards are not snowboard boots.
        if (head := self._finding.head) in held and example.is_shelved_as(head):
            return only(all_of(parts), [self._named(head, "kind")])
        return all_of(parts)

    def _named(self, head: Word, *fields: str) -> Match:
        return any_of([self._reader.term(field, form.terms[-1]) for field in fields for form in head.forms])

    def _likely_kind(self, example: Candidate) -> Match | None:
        """The kind by title or tag. Less sure than a category, it puts products first and drops none."""
        reader, head = self._reader, self._finding.head
        if head not in example.held or is_unspaced(head.term):  # the index has no kinds for these scripts
            return None
        form = example.held[head][1]
        if example.is_shelved_as(head) or not example.is_a(head) or not names_a_kind(reader, form.terms[-1]):
            return None
        return self._named(head, "kind", "name") if head.is_everyday(form, reader.analyzer.language) else None

    def _sorted(self, match: Match, example: Candidate, limit: int) -> tuple[list[DocAddress], int]:
        """Drill bits follow the drills, so that the cheapest drill is one."""
        kind, total = self._likely_kind(example), self._reader.total(match)
        page = self._selection.ordered(only(match, [kind]) if kind else match, limit)
        if kind and len(page) < min(limit, total):
            page += self._selection.ordered(without(match, kind), limit - len(page))
        return page, total

    def _page(self, match: Match, example: Candidate) -> tuple[list[DocAddress], int]:
        """The products to show, and how many there are in all."""
        start, end = self._query.offset, self._query.offset + self._limit
        if self._query.sort != "relevance":
            page, total = self._sorted(match, example, end)
            return page[start:], total
        hits, total = self._reader.counted(self._selection.stock_first(match), max(end, POOL))
        ranked = [each.address for each in self._finding.ranker.rank(hits[:POOL])]
        return (ranked + [address for _, address in hits[POOL:]])[start:end], total
