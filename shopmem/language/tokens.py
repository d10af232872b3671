"""Cuts a message into tokens: the phrases that a pack lists, and the words that it does not."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from shopmem.language.pack import Pack, Sense, packs
from shopmem.language.roles import MARKERS, OWN, REMARKS
from shopmem.text import is_unspaced

Span = tuple[int, int]
Knows = Callable[[str], bool]  # whether the catalog holds a word
Found = tuple[int, Sense]  # where a phrase ends, and what it means
WORD, DIGITS = Sense("word"), Sense("digits")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_INFLECTED = re.compile("[㐀-鿿][ぁ-ゖ]{3}")
_JOINED = re.compile(r"([^\W\d]+)(\d+)|([\d.,]+)([^\W\d]+)")


@dataclass(slots=True, eq=False)
class Token:
    text: str
    start: int
    end: int
    role: str
    value: str = ""  # for a valued role; for a word, the kind of product that it names
    inner: tuple[str, ...] = ()  # the roles of a phrase's own words: "how much" starts as a question


def role_at(tokens: list[Token], n: int) -> str:
    return tokens[n].role if 0 <= n < len(tokens) else ""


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
            if unspaced or (text[start].isdecimal() and is_unspaced(text[end : end + 1])):
                found = _unspaced_phrase(spelled, start, cuts, pack)
            else:
                found = _spaced_phrase(text, spans, n, pack)
                if not found and pack is not english:  # every language borrows "hi", "ok" and "size"
                    found = _spaced_phrase(text, spans, n, english)
            if found:
                at, sense = found
            else:
                at = _word_end(spelled, start, cuts, pack) if unspaced else end
                sense = DIGITS if _NUMBER.fullmatch(text, start, at) else WORD
            tokens.append(_token(text[start:at], start, sense, pack))
    return tokens


def read_endings(tokens: list[Token], pack: Pack, knows: Knows) -> None:
    """No pack can list every verb, so a word that the catalog lacks may be placed by its ending."""
    for n, token in enumerate(tokens):
        if token.role != "word" or token.value:
            continue
        role = next((role for role, ending in pack.endings.items() if ending.search(token.text)), None)
        before, after = role_at(tokens, n - 1), role_at(tokens, n + 1)
        if is_unspaced(token.text):
            # A few syllables are in some title by chance, unless they stand where a noun does.
            is_noun = before in ("", "link", "pause", *REMARKS) and role and knows(token.text)
        else:
            is_noun = role and (knows(token.text) or (after in OWN and before not in ("self", "introduce")))
        if role and not is_noun:
            token.role = role


def _token(text: str, start: int, sense: Sense, pack: Pack) -> Token:
    role, value = {"kind": ("word", sense.value), "likes": ("chat", "likes")}.get(sense.role, sense)
    token = Token(text, start, start + len(text), role, value)
    if " " in text:
        token.inner = tuple(pack.senses.get(word, WORD).role for word in text.replace("'", "").split())
    return token


def _parts(text: str, span: Span, pack: Pack) -> Iterator[Span]:
    """Takes apart "vol3" and "20eur", drops the article of "l'album", and leaves "ps5" and "kiki's" whole."""
    start, end = span
    word = text[start:end]
    if "'" in word:
        head = word.partition("'")[0]
        if head in pack.tables.get("elisions", "").split() and word.replace("'", "") not in pack.vocabulary:
            start += len(head) + 1
    elif not word.isalpha() and (joined := _JOINED.fullmatch(word)):
        letters = joined[1] or joined[4]
        sense = pack.senses.get(letters) or packs()["en"].senses.get(letters, WORD)
        if sense.role in MARKERS and len(letters) > 1 and word not in pack.senses:
            yield start, (start := start + len(joined[1] or joined[3]))
    yield start, end


def _spaced_phrase(text: str, spans: list[Span], n: int, pack: Pack) -> Found | None:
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


def _word_end(text: str, start: int, cuts: set[int], pack: Pack) -> int:
    """ICU runs the end of a name that it does not know into the particle after it."""
    end = next(cut for cut in count(start + 1) if cut in cuts)
    for cut in range(start + 1, end - 2):
        if pack.senses.get(text[cut:end], WORD).role in ("query", "pause"):
            return cut
    return end


def _unspaced_phrase(text: str, start: int, cuts: set[int], pack: Pack, depth: int = 3) -> Found | None:
    """The longest phrase that ends where a word does, or that more phrases carry on to such a place.

    So a particle is not found inside a longer word, yet is found where ICU has joined it to another.
    """
    end = start + 1
    while end < len(text) and text[start:end] in pack.beginnings:
        end += 1
    for stop in range(end, start, -1):
        if not (sense := pack.senses.get(text[start:stop])):
            continue
        stretched = stop  # "ดีจ้าาา"
        while stretched < len(text) and text[stretched] in (text[stop - 1], "ー"):
            stretched += 1
        if (stop in cuts and stretched == stop) or not is_unspaced(text[stretched : stretched + 1]):
            return stretched, sense
        if sense.role == "ask" and stop - start > 2 and _INFLECTED.fullmatch(text, stop - 3, stop + 1):
            return stop, sense  # a Japanese verb takes any ending: 置いてる, 売ってへん
        for edge in dict.fromkeys((stop, stretched)):
            following = _unspaced_phrase(text, edge, cuts, pack, depth - 1) if depth else None
            # Two listed words may spell a third: เคมี (chemistry) is not เค (okay) and มี (have).
            if edge in cuts or (following and (sense.role not in REMARKS or following[1].role != "ask")):
                return edge, sense
    return None
