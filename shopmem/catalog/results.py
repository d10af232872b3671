"""What a search returns."""

from dataclasses import dataclass

from catalog_adapters import Product
from shopmem.records import Outcome, Query


@dataclass(frozen=True, slots=True)
class Results:
    query: Query
    outcome: Outcome
    products: tuple[Product, ...] = ()  # ranked; a miss has none, unless its list was to be filled
    subject: str | None = None  # in the catalog's words; only a match has one
    total: int = 0  # products that fit the words and the filters
    dated: bool = False  # whether dates tell these products apart, so that the first may be called new
    relaxed: bool = False  # the words matched but nothing fits the filters, so they were dropped


@dataclass(frozen=True, slots=True)
class Passage:
    """A section of the store's policies."""

    heading: str
    text: str
