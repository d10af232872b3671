"""Turns text into the terms that are indexed and searched for.

A term is a stem, a number, a unit, or a whole run of a script without spaces. Such a run is indexed as
overlapping pairs of characters, so that any part of it can be found however a dictionary would split it.
"""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from shopmem.text.folding import fold
from shopmem.text.lexicon import COMPOUNDING, HEAD_FIRST, LINKS, THAI_COMPOUNDS, UNITS
from shopmem.text.splitting import INDIC, UNSPACED, has_unspaced, is_unspaced, word_spans
from shopmem.text.stems import family_stem, inflection_stem

_TOKEN = re.compile(
    r"[a-z]++(?=[ ,.-])"  # only a shortcut
    rf"|\d+(?:[.,/]\d+)*|(?<=\d)(?:\"|'(?!s))|[{UNSPACED}]+"
    rf"|(?:[a-z]+|[^\W\d_{UNSPACED}ๆ]|[{INDIC}]){{1,40}}+(?:'s\b)?"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")
_PADDING = re.compile(r"^0+(?=\d)|\.0+$")
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003134f]")
_THAI_COMPOUND = re.compile("|".join(sorted(map(fold, THAI_COMPOUNDS))))
WHOLE = "="  # marks a short word of an unspaced script, which is too easily found inside others


class Token(NamedTuple):
    term: str
    start: int
    end: int


class Analyzer:
    def __init__(self, language: str, *, cached: int = 0) -> None:
        """A cache is for a catalog's words only. With shoppers' it would keep them past their turn."""
        code = re.split("[-_]", language.lower())[0]
        self.language = code
        self.stem = inflection_stem(code)
        self.family = family_stem(code)
        self._to_term = lru_cache(cached)(self._term) if cached else self._term
        self.links = LINKS["en"] | LINKS.get(code, frozenset())
        self.head_first = code in HEAD_FIRST
        self.compounds = code in COMPOUNDING

    def terms(self, text: str) -> list[str]:
        if len(text) <= 40 and text.isascii() and text.isalpha():  # most calls are for one plain word
            return [self._to_term(text.lower())]
        return self._terms(_TOKEN.findall(fold(text)))

    def tokens(self, folded: str) -> list[Token]:
        """The terms of a folded text, with their places in it."""
        found = list(_TOKEN.finditer(folded))
        terms = self._terms([each[0] for each in found])
        return [Token(term, *each.span()) for term, each in zip(terms, found, strict=True)]

    def _terms(self, words: list[str]) -> list[str]:
        terms = list(map(self._to_term, words))
        for at, word in enumerate(words):
            if (
                word in UNITS
                and at
                and (words[at - 1][0].isdecimal() or terms[at - 1] in ("cubic", "square"))
            ):
                terms[at] = self.stem(UNITS[word])
        return terms

    def _term(self, word: str) -> str:
        if word[0].isdecimal():
            return _number(word)
        return unify(word) if is_unspaced(word) else self.stem(word.removesuffix("'s"))


def unify(run: str) -> str:
    """Hiragana as katakana and traditional Han as simplified, character for character."""
    return run.translate(_script_variants())


def grams(term: str) -> list[str]:
    """What the index holds for a term."""
    if len(term) < 3 or not is_unspaced(term):
        return [term]
    return [term[at : at + 2] for at in range(len(term) - 1)]


def is_short(word: str) -> bool:
    """Whether a word of an unspaced script turns up inside unrelated ones, as ชา (tea) does in ชาย (man)."""
    return len(word) <= (1 if has_han(word) else 2 if word[0] >= "\u3040" else 3)


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def short_words(text: str) -> list[str]:
    """The marked terms by which a text's short unspaced words are found."""
    if not has_unspaced(text):
        return []
    folded = _THAI_COMPOUND.sub(" ", fold(text))
    pieces = [folded[start:end] for start, end in word_spans(folded) if end - start <= 3]
    short = [piece for piece in pieces if is_unspaced(piece) and is_short(piece)] + _HAN.findall(folded)
    return [WHOLE + unify(word) for word in dict.fromkeys(short)]


def _number(digits: str) -> str:
    if not digits.isascii():
        digits = "".join(str(int(digit)) if digit.isdecimal() else digit for digit in digits)
    if digits.isdecimal() and digits[0] != "0":
        return digits
    return _PADDING.sub("", digits.replace(",", "" if _THOUSANDS.fullmatch(digits) else "."))


@cache
def _script_variants() -> dict[int, int]:
    lines = files(__package__).joinpath("simplified.txt").read_text("utf-8").splitlines()
    pairs = [pair for line in lines if not line.startswith("#") for pair in line.split()]
    kana = {hiragana: hiragana + 0x60 for hiragana in range(0x3041, 0x3097)}
    return kana | {ord(pair[0]): ord(pair[1]) for pair in pairs}
