"""Scores the products that tantivy proposes, by which words each holds and where."""

from dataclasses import dataclass
from itertools import pairwise

from tantivy import DocAddress, Query

from shopmem.catalog.search.layout import FIELDS, Place
from shopmem.catalog.search.reader import Hit, Reader, any_of
from shopmem.catalog.search.words import CREDIT, Form, Word
from shopmem.text.terms import grams

POOL = 40
_PLACES = tuple(Place)
_PLACE_CREDIT = [1.0, 0.85, 0.9, 0.7, 0.6, 0.4]
_FIELD_BOOST = {"title": 1.0, "label": 0.8, "option": 0.4, "lead": 0.4, "body": 0.2}
P = dict(pair=0.12, kind=0.12, shelf=0.15, length=0.1, opening=0.03)


@dataclass(slots=True)
class Candidate:
    address: DocAddress
    row: str
    held: dict[Word, tuple[Place, Form]]
    score: float
    is_kind: bool  # its title says that it is the kind of thing asked for
    on_shelf: bool  # its category does
    pairs: int  # neighbours in the query that are neighbours here
    order: tuple[float, int, int]


def holding(reader: Reader, word: Word, forms: list[Form], down_to: Place = Place.BODY) -> Query:
    """The products that hold a word in one of these forms."""
    return any_of(
        [
            Query.boost_query(reader.phrase(field, form.terms), _boost(word, form, field))
            for form in forms
            for field in form.frequencies
            if FIELDS[field] <= down_to
        ]
    )


def holding_any(reader: Reader, words: list[Word]) -> Query:
    """Made of plain terms alone, which lets tantivy skip the products that cannot reach the top."""
    boosts = {
        (field, gram): _boost(word, form, field) / len(pieces)
        for word in words
        if word.role != "link"
        for form in word.forms
        for pieces in [[gram for term in form.terms for gram in grams(term)]]
        for gram in pieces
        for field in form.frequencies
    }
    return any_of([Query.boost_query(reader.term(*key), boost) for key, boost in boosts.items()])


def _boost(word: Word, form: Form, field: str) -> float:
    # A rare form of a common word must not score as a rare word.
    share = min(1.0, (form.frequency / max(word.frequency(), 1)) ** 0.15)
    return _FIELD_BOOST[field] * CREDIT[form.likeness] * share * (1.0 if word.essential else 0.7)


class Ranker:
    def __init__(self, reader: Reader, words: list[Word], head: Word | None) -> None:
        self._reader = reader
        total = sum(word.weight for word in words if word.forms) or 1.0
        self._looks = [
            (word, [(form.needle, form, CREDIT[form.likeness] * word.weight / total) for form in word.forms])
            for word in words
            if word.forms
        ]
        self._pairs = [
            [
                f"{one.needle.rstrip()} {other.needle.lstrip()}"
                for one in first.forms[:3]
                for other in second.forms[:3]
            ]
            for first, second in pairwise(word for word in words if word.role != "link")
        ]
        self._kinds = (
            [f" {form.terms[-1]} " for form in head.forms if form.likeness != "relative"] if head else []
        )
        self._openings = tuple(form.needle for form in words[0].forms)

    def rank(self, hits: list[Hit]) -> list[Candidate]:
        addresses = [address for _, address in hits]
        rows = self._reader.rows(addresses)
        return sorted(map(self._candidate, addresses, rows), key=lambda candidate: candidate.order)

    def _candidate(self, address: DocAddress, row: str) -> Candidate:
        row, kinds, shelves, numbers = row.rsplit("\t", 3)
        sold_out, volume, length = map(int, numbers.split())
        held, score = {}, 0.0
        for word, looks in self._looks:
            best = 0.0
            for needle, form, worth in looks:
                if worth > best and (at := row.find(needle)) >= 0:
                    place = row.count("\t", 0, at)
                    if (credit := worth * _PLACE_CREDIT[place]) > best:
                        best, held[word] = credit, (_PLACES[place], form)
            score += best
        pairs = 0
        for needles in self._pairs:
            for needle in needles:
                if needle in row:
                    pairs += 1
                    break
        is_kind = on_shelf = False
        for kind in self._kinds:
            is_kind, on_shelf = is_kind or kind in kinds, on_shelf or kind in shelves
        score += (
            P["pair"] * pairs / (len(self._pairs) or 1)
            + P["kind"] * (is_kind or on_shelf)
            + P["shelf"] * on_shelf
        )
        score += P["opening"] * row.startswith(self._openings) - P["length"] * length / (length + 10)
        return Candidate(
            address, row, held, score, is_kind, on_shelf, pairs, (-round(score, 6), sold_out, volume)
        )
