"""The fields that list a catalog's words and names. A search reads them as dictionaries."""

from collections import defaultdict

from shopmem.catalog.search.entry import Entry
from shopmem.catalog.search.layout import NAME_CHARACTERS, NAME_OPENING
from shopmem.text import is_unspaced
from shopmem.text.sounds import latin_sound

DESCRIBED_KINDS = 10


class Vocabulary:
    """A word is listed by the first product that brings it."""

    def __init__(self) -> None:
        self._words: set[str] = set()
        self._describers: set[str] = set()
        self._described: defaultdict[str, set[str]] = defaultdict(set)
        self._sounded: set[str] = set()

    def fields(self, entry: Entry, brand: list[str]) -> dict[str, str]:
        words = self._new_words(entry)
        return {
            "forward": " ".join(words),
            "backward": " ".join(word[::-1] for word in words),
            "describer": " ".join(self._new_describers(entry)),
            "sound": " ".join(self._new_sounds([*brand, *entry.main.terms[:1]])),
            **_name_fields(entry),
        }

    def _new_words(self, entry: Entry) -> list[str]:
        texts = [entry.main, entry.tail, *entry.labels, *entry.options, entry.leads[0]]
        unseen = {term for text in texts for term in text.terms} - self._words
        new = [term for term in unseen if term.isalpha() and not is_unspaced(term)]
        self._words.update(new)
        return new

    def _new_describers(self, entry: Entry) -> list[str]:
        """The words that, with this title, have been said of enough kinds of thing."""
        if not entry.kinds:
            return []
        new = []
        for term in set(entry.series) - self._describers:
            described = self._described[term]
            described.add(entry.kinds[-1])
            if len(described) == DESCRIBED_KINDS:
                del self._described[term]
                new.append(term)
        self._describers.update(new)
        return new

    def _new_sounds(self, terms: list[str]) -> list[str]:
        new = [term for term in terms if term not in self._sounded and term.isascii() and term.isalpha()]
        self._sounded.update(new)
        return [f"{latin_sound(term)}|{term}" for term in new]


def _name_fields(entry: Entry) -> dict[str, str]:
    series = entry.series
    names = [series, entry.main.terms[: len(series)], *(label.terms for label in entry.labels)]
    whole = {name for terms in names if NAME_OPENING <= len(name := "".join(terms)) <= NAME_CHARACTERS}
    short = {tuple(terms) for terms in [*names, series[:2], series[:3]] if 2 <= len(terms) <= 4}
    return {
        "name": " ".join(whole),
        "name_size": " ".join(f"{name[:NAME_OPENING]}|{len(name)}" for name in whole),
        "series": " ".join(map("".join, names)) if entry.volume else "",
        "spacing": " ".join(
            "|".join((name, *terms)) for terms in short if (name := "".join(terms)).isalpha()
        ),
    }
