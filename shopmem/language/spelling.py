"""Mends stretched and mistyped words of a pack. Words of the catalog are mended by search."""

import re
from collections.abc import Callable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from shopmem.language.pack import Pack

MENDED_AT_MOST = 6
_REPEATS = re.compile(r"(.)\1+")
_STRETCHED = re.compile(r"(.)\1\1|([aeiouy])\2$")


def mend(text: str, words: list[str], pack: Pack, knows: Callable[[str], bool]) -> str:
    """The folded text, with "heyyy" and "anythign" as the pack spells them."""
    strange = [word for word in words if word not in pack.vocabulary and word.isascii() and word.isalpha()]
    for word in strange[:MENDED_AT_MOST]:
        if (meant := _unstretched(word, pack) or _untyped(word, pack)) and not knows(word):
            text = re.sub(rf"\b{word}\b", meant, text)
    return text


def _unstretched(word: str, pack: Pack) -> str | None:
    if not _STRETCHED.search(word):
        return None
    squeezed = _REPEATS.sub(r"\1", word)
    near = (meant for meant in pack.single_words.get(word[0], ()) if len(squeezed) <= len(meant) < len(word))
    return next((meant for meant in near if _REPEATS.sub(r"\1", meant) == squeezed), None)


def _untyped(word: str, pack: Pack) -> str | None:
    """A short word one letter from a listed one is usually another word ("drone", "done"), so it stays."""
    listed = pack.single_words.get(word[0], ())
    for meant, _, _ in process.extract(word, listed, scorer=OSA.distance, score_cutoff=1):
        swapped = len(word) > 2 and sorted(word) == sorted(meant)
        shortened = len(meant) > max(len(word), 5)
        if swapped or (pack.senses[meant].role not in ("chat", "quality") and (shortened or len(word) > 6)):
            return meant
    return None
