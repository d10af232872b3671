"""The words of a query, each with the forms in which the catalog holds it."""

import math
from dataclasses import dataclass, field
from typing import Literal

from shopmem.catalog.search.reader import Reader
from shopmem.text import is_unspaced

Role = Literal["word", "model", "number", "unit", "link"]
# How a form relates to what was typed. A guess is a near spelling that is as likely another word.
Likeness = Literal["same", "compound", "relative", "typo", "guess"]
CREDIT: dict[Likeness, float] = {"same": 1.0, "compound": 0.9, "relative": 0.75, "typo": 0.95, "guess": 0.8}


@dataclass(frozen=True, slots=True)
class Form:
    terms: tuple[str, ...]
    likeness: Likeness
    frequencies: dict[str, int]  # products, by field
    needle: str  # what to look for in a row

    @property
    def frequency(self) -> int:
        return max(self.frequencies.values())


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

    def add(self, reader: Reader, terms: tuple[str, ...], likeness: Likeness = "same") -> bool:
        """Adds a form if the catalog holds it, and says whether it does."""
        if any(form.terms == terms for form in self.forms):
            return True
        frequencies = reader.frequencies(terms)
        if frequencies:
            self.forms.append(Form(terms, likeness, frequencies, needle(terms)))
        return bool(frequencies)

    def frequency(self) -> int:
        return sum(form.frequency for form in self.forms if form.likeness != "relative")

    def weigh(self, products: int) -> None:
        held = min(products, self.frequency() or sum(form.frequency for form in self.forms))
        self.weight = math.log(1 + (products + 1) / (held + 1)) * _ROLE_WEIGHT[self.role]


_ROLE_WEIGHT: dict[Role, float] = {"word": 1.0, "model": 1.0, "number": 0.8, "unit": 0.4, "link": 0.1}


def needle(terms: tuple[str, ...]) -> str:
    before, after = ("" if is_unspaced(term) else " " for term in (terms[0], terms[-1]))
    return before + " ".join(terms) + after
