"""Decides whether the shop carries what was asked for."""

from shopmem.catalog.search.layout import Place
from shopmem.catalog.search.ranking import Candidate
from shopmem.catalog.search.reader import Reader
from shopmem.catalog.search.words import Word


class Judge:
    def __init__(self, reader: Reader, words: list[Word], head: Word | None) -> None:
        self._reader, self._words, self._head = reader, words, head
        self._essential = [word for word in words if word.essential]
        self._weight = sum(word.weight for word in words)

    def witness(self, candidates: list[Candidate]) -> Candidate | None:
        """The best candidate that is what was asked for, if any is."""
        return next((each for each in candidates if self._fits(each)), None)

    def is_close(self, candidate: Candidate) -> bool:
        return any(
            word.essential and place <= Place.LEAD and form.likeness != "guess"
            for word, (place, form) in candidate.held.items()
        )

    def _fits(self, candidate: Candidate) -> bool:
        held = candidate.held
        if not self.is_close(candidate) or any(word not in held for word in self._essential):
            return False
        return sum(word.weight for word in held) >= 0.7 * self._weight
