"""Which language a message is in."""

from collections.abc import Callable, Sequence
from functools import cache

from shopmem.language.pack import Pack, packs
from shopmem.text import is_unspaced

HEAD_START = 0.5  # for the expected language: one word of another outweighs it, and a tie does not
CATALOG_WORD = 0.3  # "hat" in an English shop is a product before it is German


def detect(text: str, words: Sequence[str], expected: Pack, knows: Callable[[str], bool]) -> Pack | None:
    """The pack for a folded message, or None if no pack has a word or a script to show for it."""
    english = packs()["en"]
    if not text.isascii():
        # Latin letters beside another script are names of products, so that script decides.
        rivals = [pack for pack in packs().values() if pack not in _latin() and pack.script.search(text)]
        if rivals:
            return max(rivals, key=lambda pack: (_fit(pack, text, words), pack is expected))
    favourite = expected if expected in _latin() else english
    words = [word.replace("'", "") for word in words if not word.isdigit()]
    if 2 * sum(word in favourite.vocabulary for word in words) > len(words) + 1:
        return favourite
    weights = {word: CATALOG_WORD if knows(word) else 1.0 for word in words}
    votes = {pack: sum(weights[word] for word in pack.vocabulary.intersection(weights)) for pack in _latin()}
    best = max(votes, key=lambda pack: (votes[pack] + HEAD_START * (pack is favourite), pack is english))
    return best if votes[best] else None


@cache
def _latin() -> tuple[Pack, ...]:
    return tuple(pack for pack in packs().values() if pack.script.match("a"))


def _fit(pack: Pack, text: str, words: Sequence[str]) -> tuple[int, int]:
    """How many of the letters the pack can spell, then how many lie in words that it lists."""
    listed = sum(len(word) for word in words if is_unspaced(word) and pack.respell(word) in pack.senses)
    return len(pack.script.findall(text)), listed
