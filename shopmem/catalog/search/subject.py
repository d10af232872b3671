"""Words a match in the catalog's own spelling. Every character of a subject is cut from a product."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from catalog_adapters import Product
from shopmem.catalog.search.layout import DESCRIPTION_CHARACTERS, TITLE_CHARACTERS, Place
from shopmem.catalog.search.pages import slug
from shopmem.catalog.search.ranking import Candidate
from shopmem.catalog.search.reader import Reader
from shopmem.catalog.search.titles import split_volume
from shopmem.catalog.search.words import Form, Word, is_size
from shopmem.text import fold, is_unspaced
from shopmem.text.lexicon import CLAUSE_OPENERS, COLOURS, SORTED_BY_COLOUR
from shopmem.text.terms import WHOLE, Analyzer, Token

Span = tuple[int, int]
_GAP_WORDS = re.compile(r"\w+|[()\[\]【】]")  # a bracket counts, or the subject would hold half of a pair


def subject_of(reader: Reader, words: list[Word], witness: Candidate, product: Product) -> str:
    labelled = _labelled_numbers(words, witness)
    analyzer, wanted = reader.analyzer, _naming(reader, words, labelled, witness)
    # A "with" or "for" that was not asked for would change which word names the thing.
    links = analyzer.links - (CLAUSE_OPENERS - {word.typed for word in words})
    # Words from deep in a description only qualify, so they go where the language puts its adjectives.
    side = 1 if analyzer.head_first else -1
    order = {word: (side * (witness.held[word][0] == Place.BODY), words.index(word)) for word in wanted}
    places = {cut: order[word] for word, cut in _cuts(analyzer, wanted, labelled, product, links)}
    return " ".join(" ".join(sorted(places, key=places.__getitem__)).split()) or series_of(product)


def series_of(product: Product) -> str:
    """The title, up to its volume."""
    title = product.title[:TITLE_CHARACTERS]
    folded = fold(title)
    return _original(title, folded, (0, len(split_volume(folded)[0]))).strip(" ,-–:") or title


def _labelled_numbers(words: list[Word], witness: Candidate) -> dict[Word, Word]:
    """Each number that a brand, category or tag has after a word of the query, with that word: "怪獣8号"."""
    return {
        number: name
        for name, number in pairwise(words)
        if number.role == "number"
        and (found := witness.held.get(name))
        and found[0] == Place.LABEL
        and f"{found[1].needle.rstrip()} {number.term} " in witness.part(Place.LABEL)
    }


def _naming(
    reader: Reader, words: list[Word], labelled: dict[Word, Word], witness: Candidate
) -> dict[Word, Form]:
    """The words held, without sizes and colours, unless those are part of a name: "Blue Lock"."""
    article = words[0] if witness.opens else None
    held = {
        word: form
        for word, (_, form) in witness.firmly_held().items()
        if word.role != "link" or word is article
    }
    if not any(word.essential and witness.held[word][0] <= Place.TITLE_TAIL for word in held):
        # A number belongs to the name beside it, and means nothing after a tag: "earphones 3".
        held = {word: form for word, form in held.items() if word.role != "number" or word in labelled}
    is_name = reader.has("name", "".join(dict.fromkeys("".join(form.terms) for form in held.values())))
    options = "" if is_name else witness.part(Place.OPTION)
    left = {
        word: form
        for word, form in held.items()
        if not (_is_colour(reader, word, held) if word.typed in COLOURS else form.needle in options)
        and not is_size(word, words)
    }
    return left if any(word.essential and witness.held[word][0] <= Place.LABEL for word in left) else held


def _is_colour(reader: Reader, word: Word, held: dict[Word, Form]) -> bool:
    """Whether a colour's word only describes. It does more in "Black Diamond harness" and "green tea"."""
    terms, at = ["".join(form.terms) for form in held.values()], list(held).index(word)
    if any(each.typed.removesuffix("s") in SORTED_BY_COLOUR for each in held):
        return False
    runs = (
        terms[start:end] for start in range(at + 1) for end in range(max(at + 1, start + 2), len(terms) + 1)
    )
    return not any(reader.has("name", "".join(run)) for run in runs)


def _cuts(
    analyzer: Analyzer,
    wanted: dict[Word, Form],
    labelled: dict[Word, Word],
    product: Product,
    links: frozenset[str],
) -> Iterator[tuple[Word, str]]:
    """Each word, with the stretch of the product's text that holds it and its neighbours."""
    for text, is_series in _sources(product):
        folded = fold(text)
        found = _find(wanted, analyzer.tokens(split_volume(folded)[0] if is_series else folded))
        found = {word: span for word, span in found.items() if labelled.get(word, word) in found}
        for start, end in _merged(sorted(found.values()), folded, links):
            cut = _original(text, folded, (start, end))
            yield from ((word, cut) for word, span in found.items() if start <= span[0] < end)
        # A number that is in neither the title's series nor a label's name is a volume or a size.
        wanted = {
            word: form
            for word, form in wanted.items()
            if word not in found and (word.role != "number" or word in labelled)
        }
        if not wanted:
            return


def _sources(product: Product) -> Iterator[tuple[str, bool]]:
    yield product.title[:TITLE_CHARACTERS], True
    for text in (product.brand, *product.categories, *product.tags, product.title[:TITLE_CHARACTERS]):
        yield text, False
    yield product.description[:DESCRIPTION_CHARACTERS], False
    for variant in product.variants:
        for text in (variant.sku or "", *variant.options.values()):
            yield text, False
    yield slug(product.url or ""), False


def _find(wanted: dict[Word, Form], tokens: list[Token]) -> dict[Word, Span]:
    """Where each word is, preferring the place after the word before: the second "dan" of "dan da dan"."""
    found: dict[Word, Span] = {}
    reached = 0
    for word, form in wanted.items():
        if spans := list(_occurrences(form, tokens)):
            start, end = next((span for span in spans if span[0] >= reached), spans[0])
            if form.likeness == "compound":
                start += len(form.terms[0]) - len(word.term)
            found[word], reached = (start, end), end
    return found


def _occurrences(form: Form, tokens: list[Token]) -> Iterator[Span]:
    first, size = form.terms[0].removeprefix(WHOLE), len(form.terms)
    inside = size == 1 and is_unspaced(first)
    for at, token in enumerate(tokens):
        if inside and (offset := token.term.find(first)) >= 0:
            yield token.start + offset, token.start + offset + len(first)
        elif token.term == first and tuple(each.term for each in tokens[at : at + size]) == form.terms:
            yield token.start, tokens[at + size - 1].end


def _merged(spans: list[Span], folded: str, links: frozenset[str]) -> list[Span]:
    """Joins neighbours along with what links them: "SPY x FAMILY", "Gore-Tex"."""
    merged: list[Span] = []
    for start, end in spans:
        gap = folded[merged[-1][1] : start] if merged else ""
        if merged and len(gap) < 12 and links.issuperset(_GAP_WORDS.findall(gap)):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _original(text: str, folded: str, span: Span) -> str:
    """The part of a text that a span of its folded form came from."""
    same_place = text[span[0] : span[1]]
    if len(text) == len(folded) and fold(same_place) == folded[span[0] : span[1]]:
        return same_place

    def folded_size(size: int) -> int:
        return len(fold(text[:size]))

    sizes = range(len(text) + 1)
    start = bisect_right(sizes, span[0], key=folded_size) - 1
    end = max(bisect_left(sizes, span[1], key=folded_size), bisect_right(sizes, span[1], key=folded_size) - 1)
    return text[start:end]
