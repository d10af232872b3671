"""Takes a message apart. What the parts mean together is decided in understand.py."""

import re
from dataclasses import dataclass
from functools import cache

from shopmem.catalog.index import Index
from shopmem.language.clauses import Clause, split
from shopmem.language.detection import detect
from shopmem.language.mentions import Mention, find_mentions
from shopmem.language.names import mark_names
from shopmem.language.numbers import Filters, take_filters
from shopmem.language.pack import Pack
from shopmem.language.spelling import mend
from shopmem.language.tokens import Token, tokenize
from shopmem.text import fold, word_spans

ENDS = 200  # characters read at each end of a long message, where people put their request
# Addresses, phone and order numbers, and smileys that hold a letter.
_NOT_WORDS = re.compile(
    r"(?<![a-z0-9._+-])[a-z0-9._+-]*@[a-z0-9._-]+|(?:https?://|www\.)[!-~]+|#[a-z]*\d{4,}"
    r"|(?<![a-z\d])(?:\+\d|0\d|\d{2,3}[-)])(?:[-. ()]{0,2}\d){7,11}(?!\d)|[:;]-?[dpo3]\b"
)


@dataclass(slots=True)
class Parse:
    text: str  # folded
    pack: Pack
    tokens: list[Token]
    roles: set[str]
    clauses: list[Clause]
    filters: Filters
    mentions: list[Mention]


def parse(message: str, index: Index | None, expected: Pack) -> Parse:
    knows = cache(index.knows) if index else _knows_nothing
    text = _NOT_WORDS.sub(", ", _clipped(fold(_clipped(message))))
    spans = word_spans(text)
    words = [text[start:end] for start, end in spans]
    pack = detect(text, words, expected, knows) or expected
    if (mended := mend(text, words, pack, knows)) != text:
        text, spans = mended, word_spans(mended)
    names = index.names_in(text) if index else []
    tokens = tokenize(text, spans, pack, {edge for span in names for edge in span})
    if index:
        mark_names(text, tokens, names, index)
    filters = take_filters(text, tokens)
    clauses = split(text, tokens)
    roles = {token.role for token in tokens}
    return Parse(text, pack, tokens, roles, clauses, filters, find_mentions(clauses, knows))


def _clipped(text: str) -> str:
    return text if len(text) <= 2 * ENDS + 1 else f"{text[:ENDS]}\n{text[-ENDS:]}"


def _knows_nothing(_word: str) -> bool:
    return False
