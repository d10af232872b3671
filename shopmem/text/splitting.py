"""Splits text into words, in scripts with and without spaces."""

import re

from shopmem.text.folding import fold

# Character classes. Thai, Lao, Burmese, Khmer, kana and Han are written without spaces.
UNSPACED = (
    "\u0e01-\u0e2e\u0e30-\u0e3a\u0e40-\u0e45\u0e47-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
    "\u3005\u3007\u3041-\u3096\u309d\u309e\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    "\U00020000-\U0003134f"
)
INDIC = "\u0900-\u0963\u0971-\u0dff"  # \w leaves out their vowel signs
_SPACED = rf"(?:[^\W_{UNSPACED}ๆ]|[{INDIC}])+"
_RUN = re.compile(rf"([{UNSPACED}]+)|{_SPACED}(?:(?:'|(?<=\d)[.,](?=\d)){_SPACED})*")
_ASCII_RUN = re.compile(r"[a-z\d]+(?:(?:'|(?<=\d)[.,](?=\d))[a-z\d]+)*", re.I)  # the same, but quicker
_UNSPACED = re.compile(f"[{UNSPACED}]")


def is_unspaced(word: str) -> bool:
    """Whether the word starts in a script that is written without spaces."""
    return word >= "\u0e01" and _UNSPACED.match(word) is not None


def is_thai(word: str) -> bool:
    """Or Lao. Both name the kind of thing first, where Japanese and Chinese name it last."""
    return "\u0e00" <= word[0] <= "\u0eff"


def has_unspaced(text: str) -> bool:
    return not text.isascii() and _UNSPACED.search(text) is not None


def word_spans(folded: str) -> list[tuple[int, int]]:
    """Where the words of a folded text are. "what's" and "1,500.50" are one word each."""
    if folded.isascii():
        return [run.span() for run in _ASCII_RUN.finditer(folded)]
    spans = []
    for run in _RUN.finditer(folded):
        if run[1]:
            spans += [(run.start() + start, run.start() + end) for start, end in _segments(run[1])]
        else:
            spans.append(run.span())
    return spans


def words(text: str) -> list[str]:
    """The text's words, folded."""
    folded = fold(text)
    return [folded[start:end] for start, end in word_spans(folded)]


def _segments(run: str) -> list[tuple[int, int]]:
    from icu4py.breakers import WordBreaker  # maps 40 MB of data, which most shops never need

    spans, start = [], 0
    for word in WordBreaker(run, "und"):
        spans.append((start, start + len(word)))
        start += len(word)
    return spans
