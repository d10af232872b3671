"""Which language a message is in."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from shopmem.language.pack import Pack, packs
from shopmem.language.tokens import Knows
from shopmem.text import is_unspaced

HEAD_START = 0.5  # for the expected language: one word of another outweighs it, and a tie does not
CATALOG_WORD = 0.3  # "hat" in an English shop is a product before it is German
_OTHER_SCRIPT = re.compile(r"[^\W\da-zˀ-˿]{2}")


def detect(words: Sequence[str], expected: Pack, knows: Knows) -> Pack | None:
    """The pack for a message's folded words, or None if they are in a language that has none."""
    text = " ".join(words)
    if not text.isascii():
        # Latin letters beside another script are names of products, so that script decides.
        if rivals := [pack for pack in packs().values() if pack not in _latin() and pack.script.search(text)]:
            return _likeliest(rivals, text, words, expected)
        if _OTHER_SCRIPT.search(text):
            return None
    english = packs()["en"]
    favourite = expected if expected in _latin() else english
    words = [_unelided(word, favourite) for word in words if not word.isdigit()]
    if not words:
        return expected
    strange = [word for word in words if word not in favourite.vocabulary]
    # Languages share "t-shirt" and "dollars". What tells them apart is short: "un", "ein".
    if len(strange) <= len(words) / 4 and all(len(word) > 3 or knows(word) for word in strange):
        return favourite  # the usual case, which needs no other pack loaded
    weights = {word: CATALOG_WORD if knows(word) else 1.0 for word in words}

    def votes(vocabulary: frozenset[str]) -> float:
        return sum(weight for word, weight in weights.items() if word in vocabulary)

    scores = {pack: votes(pack.vocabulary) + HEAD_START * (pack is favourite) for pack in _latin()}
    best = max(scores, key=lambda pack: (scores[pack], pack is english))
    if votes(_unpacked()) > scores[best]:
        return None
    return best if votes(best.vocabulary) >= 1 else expected


def _unelided(word: str, favourite: Pack) -> str:
    """As a pack would list it: "don't" is "dont", and "z'avez" is "avez"."""
    joined = word.replace("'", "")
    if word[1:2] != "'" or joined in favourite.vocabulary:
        return joined
    is_listed = joined in _unpacked() or any(joined in pack.vocabulary for pack in _latin())
    return joined if is_listed else joined[1:]


def _likeliest(rivals: list[Pack], text: str, words: Sequence[str], expected: Pack) -> Pack:
    def evidence(pack: Pack) -> tuple[int, int, bool, int]:
        listed = sum(len(word) for word in words if is_unspaced(word) and pack.respell(word) in pack.senses)
        telling, spelt = len(pack.telling.findall(text)), len(pack.script.findall(text))
        # Han letters with no kana are more often Chinese, which has the narrower script.
        return listed + telling, spelt, pack is expected, -len(pack.script.pattern)

    return max(rivals, key=evidence) if len(rivals) > 1 else rivals[0]


@cache
def _latin() -> tuple[Pack, ...]:
    return tuple(pack for pack in packs().values() if pack.script.match("a"))


@cache
def _unpacked() -> frozenset[str]:
    return frozenset(re.sub("#.*", "", Path(__file__).with_name("unpacked.txt").read_text("utf-8")).split())
