"""Tells a real word from a slip of the finger: "bread" is not a mistyped "bead"."""

from bisect import bisect_right
from functools import cache
from importlib.resources import files


def is_common(word: str, language: str) -> bool:
    """Whether a folded word is an everyday one, in this language or in English."""
    spellings = {f" {word} ", f" {word.removesuffix('s')} "}
    return word.isascii() and any(
        _holds(_lines(code), each) for code in {language, "en"} for each in spellings
    )


def _holds(lines: list[str], word: str) -> bool:
    # A line that opens with the word sorts just after it.
    at = bisect_right(lines, word)
    return any(word in line for line in lines[max(at - 1, 0) : at + 1])


@cache
def _lines(language: str) -> list[str]:
    """Sorted lines of sorted words, which take a tenth of the memory of a set."""
    file = files(__package__) / "common" / f"{language}.txt"
    return [f" {line} " for line in file.read_text("ascii").splitlines()] if file.is_file() else []
