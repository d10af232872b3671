"""Decides whether the shop carries what was asked for.

It does if one product, the witness, both holds the query's words and is about them.
"""

from itertools import pairwise

from shopmem.catalog.search.layout import Place
from shopmem.catalog.search.ranking import Candidate, Held
from shopmem.catalog.search.reader import Reader
from shopmem.catalog.search.words import Word, is_size
from shopmem.text import is_unspaced
from shopmem.text.terms import WHOLE

COVER = 0.55  # the share of a query's weight that a witness holds at least
CLOSE_COVER = 0.4
SHARE_OF_TITLE = 0.2  # words that make up this much of a title are no aside
CLOSE_SHARE_OF_TITLE = 0.15
MANY_WORDS = 3  # more than come together by chance
MANY_PRODUCTS = 10
MOST_CLOSE = 16
LINE_SHARE = 0.001
KIND_SHARE = 0.1  # a word names a kind of thing if it does so in this share of its titles


class Judge:
    def __init__(self, reader: Reader, words: list[Word], head: Word | None) -> None:
        self._reader, self._head = reader, head
        self._essential = [word for word in words if word.essential]
        self._numbered = [
            (name, number)
            for name, number in pairwise(words)
            if name.essential and number.role == "number" and not is_size(number, words)
        ]
        self._is_name_and_number = len(words) == 2 and bool(self._numbered)
        self._weight = sum(word.weight for word in words)

    def witness(self, candidates: list[Candidate]) -> Candidate | None:
        """The best candidate that is what was asked for, if any is."""
        fewest = min(len(self._essential), 2)
        return next((each for each in candidates if len(each.held) >= fewest and self._fits(each)), None)

    def closest(self, candidates: list[Candidate]) -> list[Candidate]:
        """Those worth showing when there is no witness. A word in common is not enough."""
        judged = [(each, *self._evidence(each)) for each in candidates[:MOST_CLOSE]]
        close = [each for each, held, cover in judged if self._is_close(each, held, cover)]
        complete = [each for each, held, _ in judged if held and len(held) == len(self._essential)]
        return close or (complete if len(complete) >= MANY_PRODUCTS else [])

    def _evidence(self, candidate: Candidate) -> tuple[Held, float]:
        """The essential words that a product holds, and the share of the query's weight that it does."""
        held = candidate.firmly_held()
        naming = {word: found for word, found in held.items() if word.essential}
        if all(place == Place.BODY for place, _ in naming.values()):
            return {}, 0
        return naming, sum(word.weight for word in held) / self._weight

    def _fits(self, candidate: Candidate) -> bool:
        held, cover = self._evidence(candidate)
        if cover < COVER or self._is_another_model(candidate):
            return False
        if len(held) == len(self._essential):
            return self._is_about(candidate, held)
        # A word is missing, so the others have to be convincing by themselves.
        is_kind = any(map(candidate.is_a, held)) or (len(held) >= MANY_WORDS and self._head in held)
        missing = (word for word in self._essential if word not in held)
        return len(held) >= 2 and is_kind and all(map(self._only_describes, missing))

    def _is_another_model(self, candidate: Candidate) -> bool:
        """Whether it lacks the number that the query gives a name: an iPhone 16 for "iphone 12"."""
        for name, number in self._numbered:
            if name in candidate.held and candidate.held.get(number, (Place.BODY,))[0] > Place.OPTION:
                after = candidate.part(Place.TITLE).partition(candidate.held[name][1].needle)[2]
                if self._is_name_and_number or after[:1].isdecimal():
                    return True
        return False

    def _is_close(self, candidate: Candidate, held: Held, cover: float) -> bool:
        """The right kind of thing, the right name, or much of a longer query."""
        head = self._head
        if len(self._essential) == 1 and any(form.likeness == "sound" for _, form in candidate.held.values()):
            return True
        if head in held and candidate.is_a(head) and (len(held) > 1 or self._is_a_line(candidate, head)):
            return True
        is_whole = bool(held) and len(held) == len(self._essential)
        if is_whole and (_share(candidate, held) >= CLOSE_SHARE_OF_TITLE or _opens_the_tail(candidate, held)):
            return True
        is_much = cover >= CLOSE_COVER or (candidate.opens and candidate.paired >= held.keys())
        return self._holds_a_name(held) or (2 <= len(held) < len(self._essential) and is_much)

    def _is_a_line(self, candidate: Candidate, head: Word) -> bool:
        """Whether the shop deals in this kind. A few O-rings among its tools do not answer "gold ring"."""
        term = candidate.held[head][1].terms[-1]
        if is_unspaced(term) or candidate.is_shelved_as(head):
            return True
        return self._reader.frequency("kind", term) >= LINE_SHARE * self._reader.count

    def _is_about(self, candidate: Candidate, held: Held) -> bool:
        """Whether the words say what the product is. A paint in the shade Olive Oil is no olive oil."""
        if self._head in held and candidate.is_a(self._head):
            return True
        labels, places = candidate.part(Place.LABEL), sorted(place for place, _ in held.values())
        if all(form.needle in labels for _, form in held.values()):
            return True
        if sum(place not in (Place.OPTION, Place.BODY) for place in places) >= MANY_WORDS:
            return True
        if places[-1] == Place.BODY:
            return False
        if candidate.opens or any(map(candidate.is_a, held)) or self._holds_a_name(held):
            return True
        return _share(candidate, held) >= SHARE_OF_TITLE

    def _holds_a_name(self, held: Held) -> bool:
        """A model, brand or invented name, which no product has by chance."""
        language = self._reader.analyzer.language
        return any(
            place <= Place.LABEL and not word.is_everyday(form, language)
            for word, (place, form) in held.items()
        )

    def _only_describes(self, word: Word) -> bool:
        """Whether a product may lack the word and still be the one: "electric" in "electric hammer drill"."""
        terms = [form.terms[-1] for form in word.forms if form.likeness not in ("guess", "lookalike")]
        if word is self._head and any(names_a_kind(self._reader, term) for term in terms):
            return False
        return any(self._reader.frequency("describer", term) for term in terms)


def names_a_kind(reader: Reader, term: str) -> bool:
    return reader.frequency("kind", term) > KIND_SHARE * reader.frequency("title", term)


def _opens_the_tail(candidate: Candidate, held: Held) -> bool:
    """What follows a dash may be the product ("Pork - Bacon") or only its shade ("Scarf - Honey")."""
    return candidate.part(Place.TITLE_TAIL).startswith(tuple(form.needle for _, form in held.values()))


def _share(candidate: Candidate, held: Held) -> float:
    """How much of the title these words make up, or of the description's opening if the title has none."""
    place = min(place for place, _ in held.values())
    if place not in (Place.TITLE, Place.LABEL, Place.LEAD):
        return 0
    letters = sum(len(form.needle.strip()) for _, form in held.values())
    return letters / len(candidate.part(place).partition(WHOLE)[0])
