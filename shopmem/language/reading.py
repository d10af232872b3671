"""What was understood of one message."""

from dataclasses import dataclass, field
from typing import Literal

from shopmem.records import Intent, Query

Question = Literal["price", "stock", "sale", "options", "details"]
Step = Literal["more", "cheaper", "next"]


@dataclass(frozen=True, slots=True)
class Reading:
    language: str  # the code of the pack to answer from
    intent: Intent
    query: Query = field(default_factory=Query)  # its words name a product, or ask a policy question
    fallbacks: tuple[str, ...] = ()  # other words to search for, in order, if the query's do not match
    question: Question | None = None  # what the shopper wants to know about the product
    step: Step | None = None  # a move away from the cards last shown
    position: int | None = None  # the card pointed at, as a list index
    pointed: bool = False  # "that jacket": the words may describe what was shown and not start a search
    topics: tuple[str, ...] = ()  # of a policy question
    remark: str | None = None  # the kind of small talk: a role from `roles.REMARKS`
