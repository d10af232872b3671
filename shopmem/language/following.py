"""What a follow-up means, given the search before it and the cards that it showed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from catalog_adapters import Product, Variant
from shopmem.language.reading import Reading
from shopmem.records import Query
from shopmem.text import fold, is_unspaced, words

CENT = Decimal("0.01")
DESCRIPTION_READ = 2000  # characters
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=。)|[\n•]")


def continued(reading: Reading, earlier: Query, shown: Sequence[Product], now: float) -> Query:
    """The earlier search with this message's changes. A budget, size or colour holds until replaced."""
    asked = reading.query
    numbers = [word for word in earlier.refinements if word.isdecimal() and len(word) < 5]
    if reading.step == "more" and not numbers and asked.max_price is None and asked.min_price is None:
        return replace(earlier, offset=earlier.offset + len(shown))
    if reading.step == "next":
        in_title = re.findall(r"\d{1,4}$", shown[0].title) if len(shown) == 1 else []
        if volumes := numbers or in_title:
            return Query(earlier.words, (str(int(volumes[0]) + 1),))
    if reading.positions == (-1,) and not shown:  # with no list to count in, "the last one" is the latest
        return Query(earlier.words, sort="newest")
    query = replace(asked, words=earlier.words, in_stock=asked.in_stock or earlier.in_stock)
    if not asked.refinements:
        query = replace(query, refinements=tuple(word for word in earlier.refinements if word not in numbers))
    if asked.min_price is not None or asked.max_price is not None or any(map(str.isdigit, asked.refinements)):
        return query
    if reading.step == "cheaper" and shown and (price := shown[0].price_at(now)):
        return replace(query, max_price=price - CENT)
    return replace(query, min_price=earlier.min_price, max_price=earlier.max_price)


def pointed_at(reading: Reading, shown: Sequence[Product]) -> tuple[Product, ...]:
    """The cards that the message is about, or none if it asks for a new search."""
    asked = reading.query
    if reading.positions:
        return tuple(shown[n] for n in reading.positions if shown and n < len(shown))
    if reading.step or asked != Query(asked.words, asked.refinements):
        return ()
    if not asked.refinements:
        return tuple(shown)
    having = tuple(product for product in shown if variants_with(product, asked.refinements))
    available = tuple(product for product in having if _is_available(product, asked.refinements))
    has_options = len(shown) == 1 and len(shown[0].variants) > 1
    return available or having or (tuple(shown) if has_options else ())


def titled(shown: Sequence[Product], named: str) -> tuple[Product, ...]:
    """The cards whose titles hold all of these words."""
    return tuple(card for card in shown if all(word in fold(card.title) for word in words(named)))


def passage_on(product: Product, feature: str) -> str:
    """The first sentence of the product's own text that holds all of these words, or nothing."""
    wanted = words(feature)
    sentences = (*_SENTENCE_END.split(product.description[:DESCRIPTION_READ]), product.title)
    return next((each.strip() for each in sentences if _holds(each, wanted)), "")


def variants_with(product: Product, refinements: Sequence[str]) -> list[Variant]:
    """The variants whose options hold every one of these sizes and colours."""
    return [variant for variant in product.variants if _option_words(variant) >= {*map(fold, refinements)}]


def _holds(sentence: str, wanted: list[str]) -> bool:
    folded = fold(sentence)
    held = words(folded)
    return all(word in (folded if is_unspaced(word) else held) for word in wanted)


def _is_available(product: Product, refinements: Sequence[str]) -> bool:
    return any(variant.in_stock is not False for variant in variants_with(product, refinements))


def _option_words(variant: Variant) -> set[str]:
    found = {word for value in variant.options.values() for word in (fold(value), *words(value))}
    sizes = {"small": "s", "medium": "m", "large": "l", "xsmall": "xs", "xlarge": "xl", "xxlarge": "xxl"}
    return found | {sizes[name] for word in found if (name := word.replace("-", "")) in sizes}
