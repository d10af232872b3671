"""The words of a query, each with the forms in which the catalog holds it."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from shopmem.catalog.search.reader import Reader
from shopmem.text import is_unspaced, word_spans
from shopmem.text.dictionary import is_common
from shopmem.text.splitting import is_thai
from shopmem.text.terms import WHOLE

Role = Literal["word", "model", "number", "unit", "link"]
Likeness = Literal["same", "typo", "synonym", "compound", "sound", "guess", "relative", "lookalike"]
# How a form relates to what was typed, and what it is worth in the ranking.
CREDIT: dict[Likeness, float] = {
    "same": 1.0,
    "typo": 0.95,  # one likely slip away
    "synonym": 0.92,
    "compound": 0.9,  # "Standmixer" for "Mixer"
    "sound": 0.85,  # "Nike" for ナイキ, which has the consonants of other words too
    "guess": 0.8,  # further away than a slip
    "relative": 0.75,  # "lighting" for "light"
    "lookalike": 0.6,  # near in spelling, but what was typed is a word of its own: "bead" for "bread"
}
SURE = ("same", "typo", "synonym", "compound")


class Form(NamedTuple):
    terms: tuple[str, ...]
    likeness: Likeness
    frequencies: dict[str, int]  # products, by field
    frequency: int  # the highest of those
    needle: str  # what to look for in a row

    @property
    def as_kind(self) -> str:
        """What to look for among a row's kinds, where a run without spaces stands whole."""
        term = self.terms[-1].removeprefix(WHOLE)
        if not is_unspaced(term):
            return f" {term} "
        return f" {term}" if is_thai(term) else f"{term} "


@dataclass(slots=True, eq=False)
class Word:
    typed: str
    term: str
    role: Role = "word"
    forms: list[Form] = field(default_factory=list)
    weight: float = 0.0

    @property
    def essential(self) -> bool:
        """Whether it can name a product. Numbers, units and linking words only describe one."""
        return self.role in ("word", "model")

    @property
    def is_known(self) -> bool:
        return any(form.likeness in SURE for form in self.forms)

    def is_everyday(self, form: Form, language: str) -> bool:
        """Whether, read as this form, it is a word of the language and not a name."""
        if is_unspaced(self.typed):
            return len(word_spans(self.typed)) == 1
        return len(self.typed) < 3 or is_common(
            "".join(form.terms) if form.likeness in ("typo", "guess") else self.typed, language
        )

    def add(self, reader: Reader, terms: tuple[str, ...], likeness: Likeness = "same") -> bool:
        """Adds a form if the catalog holds it, and says whether it does."""
        for at, form in enumerate(self.forms):
            if form.terms == terms:
                if CREDIT[likeness] > CREDIT[form.likeness]:
                    self.forms[at] = form._replace(likeness=likeness)
                return True
        frequencies = reader.frequencies(terms)
        if frequencies:
            self.forms.append(Form(terms, likeness, frequencies, max(frequencies.values()), _needle(terms)))
        return bool(frequencies)

    def frequency(self) -> int:
        return sum(form.frequency for form in self.forms if form.likeness in SURE)

    def weigh(self, products: int) -> None:
        held = min(products, self.frequency() or sum(form.frequency for form in self.forms))
        self.weight = math.log(1 + (products + 1) / (held + 1)) * _ROLE_WEIGHT[self.role]


_ROLE_WEIGHT: dict[Role, float] = {"word": 1.0, "model": 1.0, "number": 0.8, "unit": 0.4, "link": 0.1}


def is_size(word: Word, words: list[Word]) -> bool:
    """Whether it is part of a measure such as "3/4", "18 volt" or "2 x 4"."""
    if word.role != "number":
        return word.role == "unit"
    at = words.index(word)
    beside = words[max(at - 1, 0) : at + 2]
    return not word.term.isdecimal() or any(each.role == "unit" or each.term == "x" for each in beside)


def _needle(terms: tuple[str, ...]) -> str:
    before, after = ("" if is_unspaced(term) else " " for term in (terms[0], terms[-1]))
    return before + " ".join(terms) + after
