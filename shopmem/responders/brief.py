"""What a responder is given, and what it gives back."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from catalog_adapters import Product
from shopmem.catalog.results import Passage
from shopmem.language.reading import Reading
from shopmem.lookup import Lookup
from shopmem.memory.recall import Recall, Recollection
from shopmem.records import Link, ResponderName


@dataclass(frozen=True, slots=True)
class Cards:
    """Replaces any cards shown earlier in the turn."""

    products: tuple[Product, ...]


@dataclass(frozen=True, slots=True)
class Text:
    """Is appended to the reply so far."""

    text: str


Emit = Callable[[Cards | Text], Awaitable[None]]


@dataclass(frozen=True, slots=True)
class Brief:
    message: str
    reading: Reading
    recall: Recall
    lookup: Lookup
    passages: tuple[Passage, ...]  # for a policy question, best first
    now: float
    recollection: Recollection | None = None  # in a layered store, for Claude


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    responder: ResponderName
    suggestions: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
