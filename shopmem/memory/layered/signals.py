"""What can be told about a sentence without a model: its cues, its names and numbers, and its words."""

import re
import string
import tomllib
from collections import defaultdict
from importlib.resources import files

from shopmem.text import fold, is_unspaced, words
from shopmem.text.splitting import UNSPACED
from shopmem.text.stems import family_stem

LONGEST_STEM = 6  # so that "allergy" finds "allergic"

_MARKS = string.punctuation + "\n\t¿¡«»“”…–—、。·"
_PUNCTUATION = str.maketrans(_MARKS, " " * len(_MARKS))
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_NUMBER = re.compile(r"\d+")
_THOUSANDS = re.compile(r"(?<=\d)[,. ](?=\d{3}(?!\d))")
_CAPITALISED = re.compile(r"(?<= )[A-ZÀ-ÞΑ-ΩА-Я][^\W\d_]*")


def plain(text: str) -> str:
    """Folded and without punctuation, with a space on each side of every word that has spaces."""
    folded = fold(text).translate(_PUNCTUATION)
    if not folded.isascii():
        folded = _UNSPACED_RUN.sub(r" \g<0> ", folded)
    return f" {' '.join(folded.split())} "


def holds(plain_text: str, phrase: str) -> bool:
    """Whether it has all of the phrase's words, in any order."""
    wanted = plain(phrase).split()
    return bool(wanted) and all((word if is_unspaced(word) else f" {word} ") in plain_text for word in wanted)


def needles(text: str, language: str) -> list[str]:
    """For each word, what to look for in a `plain` text to find it in any of its forms.

    Only the question is split and stemmed, so no index of the shopper's words has to be kept.
    """
    stem = family_stem(language)

    def needle(word: str) -> str:
        if is_unspaced(word):
            return word
        if len(word) < 3 or not word.isalpha():
            return plain(word)
        root = stem(word)[:LONGEST_STEM]
        root = root if word.startswith(root) else root[:-1]
        return f" {root}" if len(root) > 2 and word.startswith(root) else f" {word}"

    return list(dict.fromkeys(needle(word.removesuffix("'s")) for word in words(text)))


def telling(text: str, language: str) -> list[str]:
    """The needles that are long enough to say what a sentence is about."""
    return [
        needle
        for needle in needles(text, language)
        if len(needle.strip()) >= (2 if is_unspaced(needle) else 4)
    ]


def numbers(text: str) -> set[str]:
    """Runs of digits. "2,500" and "2500" are the same."""
    return {str(int(digits[:40])) for digits in _NUMBER.findall(_THOUSANDS.sub("", text))}


def names(sentence: str) -> set[str]:
    """The capitalised words after the first, as they stand in a `plain` text."""
    return {plain(name) for name in _CAPITALISED.findall(sentence) if name != "I"}


def cues(plain_text: str) -> set[str]:
    """The kinds of cue, from cues.toml, that a `plain` text holds."""
    found = _SPACED_CUE.findall(plain_text)
    if not plain_text.isascii():
        found += _UNSPACED_CUE.findall(plain_text)
    return {kind for phrase in found for kind in _KINDS[phrase]}


def _read_cues() -> dict[str, set[str]]:
    kinds = defaultdict(set)
    for language in tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8")).values():
        for kind, phrases in language.items():
            for phrase in phrases.split(","):
                kinds[plain(phrase).strip()].add(kind)
    return kinds


def _any_cue(unspaced: bool) -> str:
    phrases = [phrase for phrase in _KINDS if is_unspaced(phrase) == unspaced]
    return "|".join(sorted(phrases, key=len, reverse=True))


_KINDS = _read_cues()
_SPACED_CUE = re.compile(f" ({_any_cue(unspaced=False)})(?= )")
_UNSPACED_CUE = re.compile(_any_cue(unspaced=True))
