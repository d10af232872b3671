"""Decides what a message wants. Doubt never makes a follow-up, so doubt never uses the subject."""

from dataclasses import replace
from typing import cast

from shopmem.catalog.index import Index
from shopmem.language.clauses import Clause
from shopmem.language.mentions import Mention, wording
from shopmem.language.pack import pack_for, packs
from shopmem.language.parsing import Parse, parse
from shopmem.language.reading import Question, Reading, Step
from shopmem.language.roles import QUESTIONS, REMARKS, SERVICE
from shopmem.records import Intent, Query, Sort

BARE_WORDS = 4  # more unknown words than this, with nothing to show a request, are no product's name
_SORTS: dict[str, Sort] = {
    **dict.fromkeys(("cheapest", "cheaper", "cheap"), "cheapest"),
    "dearest": "dearest",
    **dict.fromkeys(("newest", "next", "new"), "newest"),
}
_STEPS: dict[str, Step] = {"cheaper": "cheaper", "next": "next", "others": "more", "more": "more"}


def understand(
    message: str, index: Index | None, default_language: str, locale: str | None = None
) -> Reading:
    """Pure: it reads the message, the packs and the catalog's vocabulary, and nothing about the shopper."""
    parsed = parse(message, index, pack_for(locale, default_language))
    mention = parsed.mentions[0] if parsed.mentions else None
    if mention and _outweighs_service(mention, parsed) and _is_wanted(mention, parsed):
        return _search(parsed, mention)
    if service := _service(parsed):
        return service
    if requests := [clause for clause in parsed.clauses if _needs_subject(clause, parsed)]:
        return _follow_up(parsed, requests)
    return _remainder(parsed, mention)


def _outweighs_service(mention: Mention, parsed: Parse) -> bool:
    """ "Can I return the jacket?" is about returns. "My order came; do you have gloves?" is a search."""
    if not parsed.roles & SERVICE:
        return True
    return (
        mention.asked
        and not mention.clause.roles & SERVICE
        and (mention.known or "ask" in mention.clause.roles)
    )


def _is_wanted(mention: Mention, parsed: Parse) -> bool:
    roles = mention.clause.roles
    if mention.lead == "for" and not mention.known:
        return False
    if mention.asked:
        return mention.known or "browse" not in roles or mention.lead == "ask"
    if not mention.known:
        elsewhere = any(clause.requests or "ask" in clause.roles for clause in parsed.clauses)
        return (
            elsewhere and len(parsed.clauses) == 2 and roles <= {"word", "digits", "filler", "and", "pause"}
        )
    if parsed.roles & {"thanks", "bye", "decline"} and not mention.clause.question:
        return roles <= {"word", "name", "digits"} and "bye" not in parsed.roles
    if mention.named and len(mention.core) > 1 and "later" not in roles:
        return True
    chatting = any(token.role == "chat" and token not in mention.full for token in mention.clause.tokens)
    if mention.lead != "for" and any(token.role == "for" for token in mention.clause.tokens):
        chatting = False
    return "browse" in roles or not (chatting or ("self" in roles and "for" not in roles) or "later" in roles)


def _search(parsed: Parse, mention: Mention) -> Reading:
    others = [other for other in parsed.mentions[1:] if other.known and not other.clause.roles & SERVICE]
    extra = [
        token
        for other in others
        if other.clause is mention.clause and other.lead != "and"
        for token in other.full
    ]
    tries = [mention.full + extra, mention.full, mention.core]
    tries += [other.core for other in others[:1] if other.asked and other.lead == "and"]
    words, *fallbacks = dict.fromkeys(wording(parsed.text, tokens) for tokens in tries)
    reading = _refined(parsed, "search", parsed.roles)
    return replace(
        reading,
        query=replace(reading.query, words=words),
        fallbacks=tuple(fallbacks),
        pointed=mention.pointed,
    )


def _service(parsed: Parse) -> Reading | None:
    # "Thanks, my parcel came" needs no help with an order.
    clauses = [clause for clause in parsed.clauses if clause.question or "thanks" not in parsed.roles]
    if "thanks" in parsed.roles and parsed.tokens[-1].role == "thanks" and len(parsed.clauses) > 1:
        clauses = [clause for clause in parsed.clauses if clause.question or clause.roles & {"ask", "not"}]
    roles = set[str]().union(*(clause.roles for clause in clauses))
    topics = tuple(dict.fromkeys(token.value for token in parsed.tokens if token.role == "topic"))
    intents: tuple[Intent, ...] = ("memory", "person", "order")
    for intent in intents:
        if intent in roles and not (intent == "order" and {"returns", "cancelling"} & {*topics}):
            return Reading(parsed.pack.code, intent)
    if "topic" in roles:
        words = [token for token in parsed.tokens if token.role in ("topic", "word", "name", "chat")]
        return Reading(parsed.pack.code, "policy", Query(wording(parsed.text, words)), topics=topics)
    return None


def _needs_subject(clause: Clause, parsed: Parse) -> bool:
    roles = clause.roles
    if "decline" in parsed.roles and not clause.question and "ask" not in roles:
        return False
    if "browse" in parsed.roles and not parsed.roles & {"pointer", "others", "which", "position"}:
        return bool(roles & {"new", "newest", "cheaper"}) and "recipient" not in parsed.roles
    if "ask" in roles and "later" not in roles and "chat" not in roles:
        numbered = "digits" in roles and not roles & {"word", "name"}
        if numbered or "pointer" in roles:  # "do you have 7?", "I'll take it"
            return True
    if roles >= {"browse", "which"}:
        return True
    if roles & {"again", "more"} and not clause.question and "ask" not in roles:
        return "more" in roles and roles <= {"more", "filler", "pause"} and "thanks" not in parsed.roles
    if parsed.roles & {"thanks", "bye"} and not clause.question and not roles & {"ask", "generic"}:
        return False
    return clause.requests and ("chat" not in roles or clause.question or "ask" in roles)


def _follow_up(parsed: Parse, requests: list[Clause]) -> Reading:
    reading = _refined(parsed, "follow_up", set[str]().union(*(clause.roles for clause in requests)))
    numbers = [token.text for clause in requests for token in clause.tokens if token.role == "digits"]
    if numbers and not reading.query.refinements and not reading.step and len(numbers[0]) < 4:
        return replace(reading, query=replace(reading.query, refinements=(numbers[0],)))
    variant = any(not word.isdigit() for word in reading.query.refinements) or "options" in parsed.roles
    if reading.position is not None or (variant and reading.query.sort == "relevance" and not reading.step):
        return replace(reading, intent="reference")
    return reading


def _refined(parsed: Parse, intent: Intent, roles: set[str]) -> Reading:
    """What the message says about a product, apart from which product it is."""
    filters = parsed.filters
    question = next((role for role in QUESTIONS if role in roles), None)
    # "Which are in stock?" filters. "Is it in stock?" must be able to answer no.
    in_stock = question == "stock" and "which" in roles
    sort = next((sort for role, sort in _SORTS.items() if role in roles), "relevance")
    step = next((step for role, step in _STEPS.items() if role in roles), None)
    if step == "more" and (sort != "relevance" or filters.refinements or question not in (None, "stock")):
        step = None
    query = Query("", tuple(filters.refinements[:4]), filters.min_price, filters.max_price, in_stock, sort)
    return Reading(
        parsed.pack.code,
        intent,
        query,
        question=None if in_stock else cast("Question | None", question),
        step=step,
        position=filters.position,
    )


def _remainder(parsed: Parse, mention: Mention | None) -> Reading:
    """A message with no product, no service question and no follow-up."""
    code, roles = parsed.pack.code, parsed.roles
    remark = next((role for role in REMARKS if role in roles), None)
    shopping = "ask" in roles and not roles & {"chat", "later"} and remark in (None, "greeting", "okay")
    if shopping or ("browse" in roles and remark != "decline"):
        return Reading(code, "browse")
    if remark:
        intent: Intent = "greeting" if remark in ("greeting", "small_talk", "identity", "help") else "thanks"
        puzzling = mention and remark in ("greeting", "okay") and mention.clause.question
        if not puzzling:
            return Reading(code, intent, remark=remark)
    if mention and not roles & {"chat", "self", "later"} and _has_pack(mention):
        words = wording(parsed.text, mention.full)
        if len(parsed.mentions) == 1 and len(words.split()) <= BARE_WORDS:
            # Perhaps a product, misspelt or not sold here; perhaps a language with no pack.
            return Reading(code, "other", Query(words, tuple(parsed.filters.refinements[:4])))
    return Reading(code, "other", remark="small_talk" if "chat" in roles else None)


def _has_pack(mention: Mention) -> bool:
    return any(pack.script.match(mention.core[0].text) for pack in packs().values())
