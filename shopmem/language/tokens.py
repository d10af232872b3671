"""Cuts a message into tokens: the phrases that a pack lists, and the words that it does not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from shopmem.language.pack import Pack, Sense, packs
from shopmem.language.roles import MARKERS
from shopmem.text import is_unspaced

Span = tuple[int, int]
WORD, DIGITS = Sense("word"), Sense("digits")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_JOINED = re.compile(r"([^\W\d]+)(\d+)|([\d.,]+)([^\W\d]+)")


@dataclass(slots=True)
class Token:
    text: str
    start: int
    end: int
    role: str  # from the pack; or "word", "digits", "name" or "optional"
    value: str = ""


def tokenize(text: str, spans: list[Span], pack: Pack, cuts: set[int]) -> list[Token]:
    """`spans` are the words of the folded text, and `cuts` are further places where a word may end."""
    spelled, english = pack.respell(text), packs()["en"]
    spans = [part for span in spans for part in _parts(text, span, pack)]
    cuts = cuts | {end for _, end in spans}
    tokens: list[Token] = []
    at = 0
    for n, (start, end) in enumerate(spans):
        unspaced = is_unspaced(text[start])
        while (start := max(start, at)) < end:
            if unspaced:
                found = _unspaced_phrase(spelled, start, cuts, pack)
            else:
                found = _spaced_phrase(text, spans, n, pack)
                if not found and pack is not english:  # every language borrows "hi", "ok" and "size"
                    found = _spaced_phrase(text, spans, n, english)
            if found:
                at, sense = found
            else:
                at = next(cut for cut in range(start + 1, end + 1) if cut in cuts) if unspaced else end
                sense = DIGITS if _NUMBER.fullmatch(text, start, at) else WORD
            tokens.append(Token(text[start:at], start, at, *sense))
    return tokens


def _parts(text: str, span: Span, pack: Pack) -> Iterator[Span]:
    """Takes apart "vol3", "20eur" and "l'album", and leaves "ps5" and "kiki's" whole."""
    start, end = span
    word = text[start:end]
    cut = 0
    if "'" in word:
        head = word.partition("'")[0]
        if head in pack.tables.get("elisions", ()) and word.replace("'", "") not in pack.vocabulary:
            cut = len(head) + 1
    elif not word.isalpha() and (joined := _JOINED.fullmatch(word)):
        letters = joined[1] or joined[4]
        sense = pack.senses.get(letters) or packs()["en"].senses.get(letters, WORD)
        if sense.role in MARKERS and len(letters) > 1 and word not in pack.senses:
            cut = len(joined[1] or joined[3])
    if cut:
        yield start, start + cut
    yield start + cut, end


def _spaced_phrase(text: str, spans: list[Span], n: int, pack: Pack) -> tuple[int, Sense] | None:
    """The longest phrase that starts at the nth word."""
    found, phrase = None, ""
    for last in range(n, len(spans)):
        start, end = spans[last]
        if phrase and text[spans[last - 1][1] : start].strip(" -"):
            break
        phrase = f"{phrase} {text[start:end]}".lstrip().replace("'", "")
        if sense := pack.senses.get(phrase):
            found = end, sense
        if phrase not in pack.beginnings:
            break
    return found


def _unspaced_phrase(
    text: str, start: int, cuts: set[int], pack: Pack, depth: int = 3
) -> tuple[int, Sense] | None:
    """The longest phrase that ends where a word does, or that more phrases carry on to such a place.

    So a particle is not found inside a longer word, yet is found where ICU has joined it to another.
    """
    end = start + 1
    while end < len(text) and text[start:end] in pack.beginnings:
        end += 1
    for stop in range(end, start, -1):
        if sense := pack.senses.get(text[start:stop]):
            stretched = stop
            while stretched < len(text) and text[stretched] in (text[stop - 1], "ー"):
                stretched += 1
            if not is_unspaced(text[stretched : stretched + 1]):
                return stretched, sense
            if stop in cuts or (depth and _unspaced_phrase(text, stop, cuts, pack, depth - 1)):
                return stop, sense
            if stretched > stop and _unspaced_phrase(text, stretched, cuts, pack, 0):
                return stretched, sense
    return None
