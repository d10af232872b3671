"""Takes a message apart. What the parts mean together is decided in understand.py."""

import re
from dataclasses import dataclass, field

from shopmem.catalog.index import Index
from shopmem.language.clauses import Clause, split
from shopmem.language.detection import detect
from shopmem.language.glossary import translate
from shopmem.language.mentions import Mention, find_mentions
from shopmem.language.names import Name, find_names, mark_names
from shopmem.language.numbers import Filters, take_filters
from shopmem.language.pack import Pack
from shopmem.language.spelling import mend
from shopmem.language.tokens import Token, read_endings, tokenize
from shopmem.text import fold, word_spans

EXCERPT = 130  # characters; of a long message, three such parts are read
_HAN_OR_KANA = re.compile("[ぁ-鿿]{8}")
# Addresses, phone and order numbers, smileys that hold a letter, and laughter.
_NOT_WORDS = re.compile(
    r"(?<![a-z0-9._+-])[a-z0-9._+-]*@[a-z0-9._-]+|(?:https?://|www\.)[!-~]+|#[a-z-]*\d{4,}"
    r"|(?<![a-z\d])(?:\+\d|0\d|\d{2,3}[-)])(?:[-. ()]{0,2}\d){7,11}(?!\d)|\b\d{3}-\d{4}\b(?!-)(?<!0)"
    r"|[:;]-?[dpo3]\b|(?<![a-z])(?:[hj][aei]){2,}h?(?![a-z])|(?<=[ぁ-ゖ])w+(?![a-z])|(?<![\d ]) ?5{3,}\+?$"
)


@dataclass(slots=True)
class Parse:
    text: str  # folded
    words: list[str]
    names: list[Name]
    pack: Pack | None  # None for a language without one, and then the rest stays empty
    tokens: list[Token] = field(default_factory=list)
    roles: set[str] = field(default_factory=set)
    clauses: list[Clause] = field(default_factory=list)
    filters: Filters = field(default_factory=Filters)
    mentions: list[Mention] = field(default_factory=list)


def parse(message: str, index: Index | None, expected: Pack, shop: Pack) -> Parse:
    knows = _Known(index).__getitem__
    text = _NOT_WORDS.sub(", ", _clipped(fold(_clipped(message))))
    spans, names = word_spans(text), find_names(text, index)
    # A name says nothing of the language around it.
    wholes = [name for name in names if name.whole]
    words = [text[start:end] for start, end in spans if not any(name.holds(start) for name in wholes)]
    if not (pack := detect(words, expected, knows)):
        return Parse(text, words, names, None)
    if (mended := mend(text, words, pack, knows)) != text:
        text, spans, names = mended, word_spans(mended), find_names(mended, index)

    tokens = tokenize(text, spans, pack, {edge for name in names for edge in (name.start, name.end)})
    mark_names(tokens, names)
    read_endings(tokens, pack, knows)
    translate(tokens, pack, shop, knows)
    filters = take_filters(text, tokens, pack.tables.get("ceilings", ""))
    clauses = split(text, tokens, names, pack.tables.get("past"))
    mentions = find_mentions(clauses, knows, pack.code)
    return Parse(text, words, names, pack, tokens, {t.role for t in tokens}, clauses, filters, mentions)


def _clipped(text: str) -> str:
    """Bounds the work. People put their request at the start, at the end, or before a question mark."""
    size = EXCERPT // 2 if len(text) > EXCERPT and _HAN_OR_KANA.search(text) else EXCERPT  # they say more
    if len(text) <= 3 * size + 2:
        return text
    mark = max(text.rfind(sign, size, -size) for sign in "?？") + 1
    question = re.split(r"[.!。\n]", text[max(mark - size, size) : mark])[-1]
    return f"{text[:size]}\n{question}\n{text[-size:]}"


class _Known(dict[str, bool]):
    """Asks the catalog about each word once. It lasts for one message."""

    def __init__(self, index: Index | None) -> None:
        self._index = index

    def __missing__(self, word: str) -> bool:
        return self.setdefault(word, self._index is not None and self._index.knows(word))
