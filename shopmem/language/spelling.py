"""Mends stretched and mistyped words of a pack. Words of the catalog are mended by search."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from shopmem.language.pack import Pack
from shopmem.language.roles import EVERYDAY, STRONG_CUES
from shopmem.language.tokens import Knows
from shopmem.text.dictionary import is_common

MENDED_AT_MOST = 6
_REPEATS = re.compile(r"(.)\1+")
_STRETCHED = re.compile(r"(.)\1(?:\1|$)")


def mend(text: str, words: list[str], pack: Pack, knows: Knows) -> str:
    """The folded text, with "heyyy" and "anythign" as the pack spells them. A real word stays as it is."""
    strange = [word for word in words if word.isascii() and word.isalpha() and word not in pack.vocabulary]
    for word in strange[:MENDED_AT_MOST]:
        meant = _unstretched(word, pack) or _untyped(word, pack)
        if meant and not knows(word) and not is_common(word, pack.code):
            text = re.sub(rf"\b{word}\b", meant, text)
    return text


def _unstretched(word: str, pack: Pack) -> str | None:
    if not _STRETCHED.search(word):
        return None
    squeezed = _REPEATS.sub(r"\1", word)
    near = (meant for meant in pack.single_words.get(word[0], ()) if len(squeezed) <= len(meant) < len(word))
    return next((meant for meant in near if _REPEATS.sub(r"\1", meant) == squeezed), None)


def _untyped(word: str, pack: Pack) -> str | None:
    """A short word one letter from a listed one is often a brand ("hoka", "hola"), so it stays."""
    listed = pack.single_words.get(word[0], ())
    for meant, _, _ in process.extract(word, listed, scorer=OSA.distance, score_cutoff=1):
        role = pack.senses[meant].role
        swapped = len(word) > 2 and sorted(word) == sorted(meant)
        long_enough = len(meant) >= (5 if role in STRONG_CUES or len(meant) > len(word) else 6)
        if swapped or (long_enough and role not in EVERYDAY and role != "kind"):
            return meant
    return None
