"""What was understood of one message."""

from typing import Literal, NamedTuple

from shopmem.records import Intent, Query

Question = Literal["price", "stock", "sale", "options", "details"]
Step = Literal["more", "cheaper", "next"]


class Reading(NamedTuple):
    language: str  # the code of the pack to answer from
    intent: Intent
    query: Query = Query()  # its words name a product, or ask a policy question
    fallbacks: tuple[str, ...] = ()  # other words to search for, in order, if the query's do not match
    question: Question | None = None  # what the shopper wants to know about the product
    step: Step | None = None  # a move away from the cards last shown
    positions: tuple[int, ...] = ()  # the cards pointed at, as list indexes
    pointed: bool = False  # "that jacket": the words may describe what was shown and not start a search
    feature: bool = False  # "is it waterproof?": the words are asked of the cards just shown
    topics: tuple[str, ...] = ()  # of a policy question
    remark: str | None = None  # the kind of small talk: a role from `roles.REMARKS`
