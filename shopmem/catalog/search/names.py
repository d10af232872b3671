"""Finds the catalog's names, and the store's aliases for them, inside any text."""

from collections.abc import Iterator, Mapping
from itertools import accumulate

from shopmem.catalog.search.layout import NAME_OPENING
from shopmem.catalog.search.reader import Reader
from shopmem.text import is_unspaced, word_spans
from shopmem.text.terms import Analyzer, Token, is_short

Span = tuple[int, int]
MOST_LETTERS = 240  # of a message, among which names are looked for
MOST_PHRASES = 24


class Letters:
    """A text's terms with nothing between them, so that spacing and inflection make no difference."""

    def __init__(self, folded: str, analyzer: Analyzer) -> None:
        self.units: list[Token] = []  # a name starts and ends with one: a term, or an unspaced character
        for token in analyzer.tokens(folded):
            if is_unspaced(token.term):
                self.units += [Token(letter, at, at + 1) for at, letter in enumerate(token.term, token.start)]
            else:
                self.units.append(token)
        self.text = "".join(unit.term for unit in self.units)
        edges = [0, *accumulate(len(unit.term) for unit in self.units)]
        self.starts = {edge: unit.start for edge, unit in zip(edges, self.units, strict=False)}
        self.ends = {edge: unit.end for edge, unit in zip(edges[1:], self.units, strict=True)}


class Aliases:
    def __init__(self, aliases: Mapping[str, str | list[str]], analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._names: dict[str, list[tuple[str, ...]]] = {}
        for key, values in aliases.items():
            names = [key, *([values] if isinstance(values, str) else values)]
            group = [terms for name in names if (terms := tuple(analyzer.terms(name)))]
            for terms in group:
                self._names.setdefault("".join(terms), []).extend(group)
        self._sizes = sorted({len(name) for name in self._names}, reverse=True)

    def __contains__(self, squashed: str) -> bool:
        return squashed in self._names

    def find(self, folded: str) -> Iterator[tuple[Span, list[tuple[str, ...]]]]:
        """Each alias in the text, from the left, with the terms of all the names for the same thing."""
        if not self._names:
            return
        letters, reached = Letters(folded, self._analyzer), 0
        for at, start in letters.starts.items():
            for end in (at + size for size in self._sizes if at >= reached):
                if end in letters.ends and (group := self._names.get(letters.text[at:end])):
                    yield (start, letters.ends[end]), group
                    reached = end


def names_in(reader: Reader, aliases: Aliases, folded: str) -> list[Span]:
    folded = folded[: MOST_LETTERS * 2]
    words = word_spans(folded)
    spans = {*_whole_names(reader, folded, words), *_title_phrases(reader, folded, words)}
    spans.update(span for span, _ in aliases.find(folded))
    return sorted(spans, key=lambda span: (span[0] - span[1], span[0]))


def _whole_names(reader: Reader, folded: str, words: list[Span]) -> Iterator[Span]:
    letters = Letters(folded, reader.analyzer)
    edges = {edge for span in words for edge in span}
    sizes: dict[str, list[int]] = {}
    for at, start in letters.starts.items():
        if at > MOST_LETTERS:
            return
        opening = letters.text[at : at + NAME_OPENING]
        if opening not in sizes:
            entries = reader.starting("name_size", f"{opening}|")
            sizes[opening] = [int(entry.partition("|")[2]) for entry in entries]
        for size in sizes[opening]:
            if at + size in letters.ends and reader.has("name", name := letters.text[at : at + size]):
                span = start, letters.ends[at + size]
                if span in words or not _is_by_chance(
                    reader, name, folded[start : span[1]], edges >= {*span}
                ):
                    yield span


def _is_by_chance(reader: Reader, name: str, typed: str, on_edges: bool) -> bool:
    """A short name may be spelt by accident, inside a longer word or across two."""
    if is_unspaced(name):
        return is_short(name)
    if " " in typed and reader.starting("spacing", f"{name}|"):
        return False
    return not on_edges or (len(name) < 6 and " " in typed)


def _title_phrases(reader: Reader, folded: str, words: list[Span]) -> Iterator[Span]:
    """The longest runs of words that are in a row in some title, without linking words at their ends."""
    terms, links = reader.analyzer.terms, reader.analyzer.links
    known = [
        bool((each := terms(folded[start:end])) and _in_titles(reader, each)) for start, end in words[:80]
    ]
    first, tries = 0, 0
    while first < len(known) - 1 and tries < MOST_PHRASES:
        last = first
        while known[first] and last + 1 < len(known) and known[last + 1] and tries < MOST_PHRASES:
            tries += 1
            if not reader.frequencies(terms(folded[words[first][0] : words[last + 1][1]]), ["title"]):
                break
            last += 1
        inner = [(start, end) for start, end in words[first : last + 1] if folded[start:end] not in links]
        if len(inner) > 1:
            yield inner[0][0], inner[-1][1]
        first = max(last, first + 1)


def _in_titles(reader: Reader, terms: list[str]) -> bool:
    term = terms[0]
    return (
        (len(term) == 1 or reader.has("title", term[:2])) if is_unspaced(term) else reader.has("title", term)
    )
