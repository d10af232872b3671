"""Scores the products that tantivy proposes, by which words each holds and where."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from tantivy import DocAddress, Query

from shopmem.catalog.search.layout import FIELDS, Place
from shopmem.catalog.search.reader import Hit, Reader, any_of
from shopmem.catalog.search.words import CREDIT, SURE, Form, Word
from shopmem.text.terms import grams

POOL = 40
_PLACES = tuple(Place)
_PLACE_CREDIT = [1.0, 0.85, 0.9, 0.7, 0.6, 0.4]
_FIELD_BOOST = {"title": 1.0, "label": 0.8, "option": 0.4, "lead": 0.4, "body": 0.2}
# Holding every word in the title scores 1. These are added, or taken off for a very long title.
_WORD_ORDER, _KIND, _KIND_TWICE, _SHELF, _OPENING, _LENGTH = 0.12, 0.12, 0.1, 0.1, 0.03, 0.1

Held = dict[Word, tuple[Place, Form]]


@dataclass(slots=True)
class Candidate:
    address: DocAddress
    row: str
    held: Held
    paired: set[Word]  # the words that stand beside their neighbour in the query
    kinds: str  # what its title says that it is
    shelves: str  # what its categories say
    opens: bool  # its title starts as the query does
    order: tuple[float, int, int]

    def firmly_held(self) -> Held:
        """Without doubtful forms, unless two other words, or one that stands next to it, bear one out."""
        sure = {word: found for word, found in self.held.items() if found[1].likeness in SURE}
        support = sum(word.essential for word in sure)
        if support >= 2 or len(sure) == len(self.held):
            return self.held
        return {
            word: (place, form)
            for word, (place, form) in self.held.items()
            if word in sure
            or (
                support
                and (form.likeness == "sound" or (word in self.paired and form.likeness != "lookalike"))
            )
        }

    def part(self, place: Place) -> str:
        return self.row.split("\t")[place]

    def is_a(self, word: Word) -> bool:
        return self.held[word][1].as_kind in self.kinds or self.is_shelved_as(word)

    def is_shelved_as(self, word: Word) -> bool:
        return any(form.as_kind in self.shelves for form in word.forms if form.likeness in SURE)


def holding(reader: Reader, word: Word, forms: list[Form], down_to: Place = Place.BODY) -> Query:
    """The products that hold a word in one of these forms."""
    boosts = (each for each in _boosts(word, forms) if FIELDS[each[1]] <= down_to)
    return any_of([Query.boost_query(reader.phrase(field, terms), boost) for terms, field, boost in boosts])


def holding_any(reader: Reader, words: list[Word]) -> Query:
    """Made of plain terms alone, which lets tantivy skip the products that cannot reach the top."""
    boosts: dict[tuple[str, str], float] = {}
    for word in words:
        for terms, field, boost in _boosts(word, word.forms) if word.role != "link" else ():
            pieces = [gram for term in terms for gram in grams(term)]
            for gram in pieces:
                boosts[field, gram] = boost / len(pieces)
    return any_of([Query.boost_query(reader.term(*key), boost) for key, boost in boosts.items()])


def _boosts(word: Word, forms: list[Form]) -> Iterator[tuple[tuple[str, ...], str, float]]:
    frequency = max(word.frequency(), 1)
    for form in forms:
        # A rare form of a common word must not score as a rare word.
        share = min(1.0, (form.frequency / frequency) ** 0.15)
        boost = CREDIT[form.likeness] * share * (1.0 if word.essential else 0.7)
        for field in form.frequencies:
            yield form.terms, field, boost * _FIELD_BOOST[field]


class Ranker:
    def __init__(self, reader: Reader, words: list[Word], head: Word | None) -> None:
        self._reader = reader
        known = [word for word in words if word.forms]
        total = sum(word.weight for word in known)
        self._looks = [
            (word, [(form.needle, form, CREDIT[form.likeness] * word.weight / total) for form in word.forms])
            for word in known
        ]
        neighbours = pairwise(word for word in words if word.role != "link")
        self._pairs = [(pair, _pair_needles(*pair)) for pair in neighbours]
        self._kinds = [form.as_kind for form in (head.forms if head else ()) if form.likeness in SURE]
        self._openings = tuple(" " + form.needle.lstrip() for word in words[:1] for form in word.forms)
        self._scored: dict[int, Candidate] = {}

    def rank(self, hits: list[Hit]) -> list[Candidate]:
        addresses = [address for _, address in hits]
        candidates = []
        for address, key in zip(addresses, self._reader.row_keys(addresses), strict=True):
            if key not in self._scored:
                self._scored[key] = self._score(address, self._reader.row(key))
            candidates.append(self._scored[key])
        return sorted(candidates, key=attrgetter("order"))

    def _score(self, address: DocAddress, row: str) -> Candidate:
        row, kinds, shelves, numbers = row.rsplit("\t", 3)
        sold_out, volume, length = map(int, numbers.split())
        held, paired, score = {}, set[Word](), 0.0
        for word, looks in self._looks:
            best = 0.0
            for needle, form, worth in looks:
                if worth > best and (at := row.find(needle)) >= 0:
                    place = row.count("\t", 0, at)
                    if (credit := worth * _PLACE_CREDIT[place]) > best:
                        best, held[word] = credit, (_PLACES[place], form)
            score += best
        for pair, needles in self._pairs:
            for needle in needles:
                if (at := row.find(needle)) >= 0:
                    in_title = row.count("\t", 0, at) <= Place.TITLE_TAIL
                    score += _WORD_ORDER / len(self._pairs) * (1 if in_title else 0.5)
                    paired.update(pair)
                    break
        by_title = by_shelf = False
        for kind in self._kinds:
            by_title, by_shelf = by_title or kind in kinds, by_shelf or kind in shelves
        opens = row.startswith(self._openings)
        score += _KIND * (by_title or by_shelf) + _SHELF * by_shelf + _KIND_TWICE * (by_title and by_shelf)
        score += _OPENING * opens - _LENGTH * length / (length + 50)
        order = (-round(score, 6), sold_out, volume)
        return Candidate(address, row, held, paired, kinds, shelves, opens, order)


def _pair_needles(first: Word, second: Word) -> list[str]:
    starts = [form.needle.rstrip() for form in first.forms[:3]]
    return [f"{start} {form.needle.lstrip()}" for start in starts for form in second.forms[:3]]
