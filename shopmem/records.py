"""The nouns that every layer shares. They hold data and no rules."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

Outcome = Literal["matched", "partial", "miss", "unavailable", "none"]
HintUse = Literal["used", "offered", "withheld", "none"]
ResponderName = Literal["claude", "builtin"]
Sort = Literal["relevance", "newest", "cheapest", "dearest"]
Intent = Literal[
    "search",  # names its own product
    "follow_up",  # needs a subject and has none
    "reference",  # points at a card just shown, or at one of its variants
    "browse",
    "policy",
    "order",
    "greeting",
    "thanks",
    "person",  # wants a human
    "memory",  # asks what is stored
    "other",
]


@dataclass(frozen=True, slots=True)
class Query:
    """One product search. Only `words` can become a subject."""

    words: str = ""
    refinements: tuple[str, ...] = ()  # a volume, size or colour: "3", "M", "red"
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    in_stock: bool = False
    sort: Sort = "relevance"
    offset: int = 0


@dataclass(frozen=True, slots=True)
class Link:
    """One of the store's own pages, from its config."""

    label: str
    url: str


@dataclass(frozen=True, slots=True)
class Session:
    reference: str
    token_hash: str
    created_at: float
    brief_since: float | None = None  # since when it has had no consent to remember
    subject: str | None = None
    keep_facts: bool = False
    revision: int = 0  # grows when the shopper changes what may be kept, which voids work in flight

    @property
    def remember(self) -> bool:
        return self.brief_since is None


@dataclass(frozen=True, slots=True)
class Turn:
    """A message and its reply, as the transcript holds them."""

    id: str
    said_at: float
    message: str
    reply: str
    language: str
    intent: Intent
    outcome: Outcome
    hint: HintUse
    responder: ResponderName
    query: Query | None = None  # after a match, its words are the subject
    cards: tuple[str, ...] = ()  # product ids
    suggestions: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    page: str | None = None  # the id of the product whose page was open


@dataclass(frozen=True, slots=True)
class Note:
    """Something that layered memory keeps for a session. It never outlives the session."""

    name: str
    body: str
    since: float | None = None  # if set, it ends on the transcript's clock, counted from here
    until: float | None = None  # if set, it ends here at the latest


@dataclass(slots=True)
class Usage:
    """What model calls used. Money is in millionths of a dollar, so sums are exact."""

    input_tokens: int = 0
    output_tokens: int = 0
    cost: int = 0

    def add(self, other: "Usage") -> None:
        self.input_tokens += other.input_tokens
        self.output_tokens += other.output_tokens
        self.cost += other.cost


@dataclass(frozen=True, slots=True)
class Entry:
    """A turn in the conversation record: no words, subject or product ids."""

    at: float
    intent: Intent
    outcome: Outcome
    hint: HintUse
    responder: ResponderName
    latency_ms: int
    usage: Usage = field(default_factory=Usage)
    clicks: int = 0
    cart_adds: int = 0
