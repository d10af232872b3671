"""Decides what a message wants. Doubt never makes a follow-up, so doubt never uses the subject."""

from dataclasses import replace
from typing import cast

from shopmem.catalog.index import Index
from shopmem.language.clauses import Clause
from shopmem.language.evidence import is_wanted, needs_subject, service_roles
from shopmem.language.mentions import Mention
from shopmem.language.pack import find_pack, pack_for
from shopmem.language.parsing import Parse, parse
from shopmem.language.reading import Question, Reading, Step
from shopmem.language.roles import OWN, QUESTIONS, REMARKS, SERVICE
from shopmem.language.wording import WORDS_AT_MOST, spell, wordings
from shopmem.records import Intent, Query, Sort

BARE_WORDS = 4  # more unknown words than this, with nothing to show a request, are no product's name
_SORTS: dict[str, Sort] = {
    **dict.fromkeys(("cheapest", "cheaper", "cheap"), "cheapest"),
    "dearest": "dearest",
    **dict.fromkeys(("newest", "next", "new"), "newest"),
}
_STEPS: dict[str, Step] = {"cheaper": "cheaper", "next": "next", "others": "more", "more": "more"}


def understand(message: str, index: Index | None, shop_language: str, locale: str | None = None) -> Reading:
    """Pure: it reads the message, the packs and the catalog's vocabulary, and nothing about the shopper.

    `locale` is the language to expect. It holds when the message does not show its own.
    """
    expected = pack_for(locale, shop_language)
    parsed = parse(message, index, expected, pack_for(shop_language))
    if not parsed.pack or _is_unreadable(parsed):
        # A shop whose own language has no pack is most likely being spoken to in that language.
        longer = [word for word in parsed.words if len(word) > 2]
        held = list(filter(index.knows, longer)) if index and not find_pack(shop_language) else []
        return _names_only(parsed, held, Reading(expected.code, "other"))

    blank = Reading(parsed.pack.code, "other")
    requests = [clause for clause in parsed.clauses if needs_subject(clause, parsed)]
    mention = parsed.mentions[0] if parsed.mentions else None
    if mention and mention.is_feature and not requests and not service_roles(parsed):
        return blank._replace(query=Query(spell(parsed.text, mention.core)), feature=True)
    if mention and is_wanted(mention, parsed, followed_up=bool(requests)):
        return _search(parsed, mention, blank)
    if service := _service(parsed, blank):
        return service
    if requests:
        return _follow_up(parsed, requests, blank)
    return _remainder(parsed, mention, blank)


def _is_unreadable(parsed: Parse) -> bool:
    """Several words around a name, of which no pack lists one, are most likely another language."""
    unlisted = sum(token.role == "word" and not token.value for token in parsed.tokens)
    return unlisted > 2 and parsed.roles == OWN and any(name.whole for name in parsed.names)


def _names_only(parsed: Parse, held: list[str], blank: Reading) -> Reading:
    """Without a pack, only the catalog's own words can be told from the rest."""
    names = [parsed.text[name.start : name.end] for name in parsed.names if name.whole][:1]
    tries = [parsed.words + names if parsed.pack else [], held + names, names]
    words, *fallbacks = [*dict.fromkeys(" ".join(each[:WORDS_AT_MOST]) for each in tries if each)] or [""]
    return blank._replace(query=Query(words), fallbacks=tuple(fallbacks))


def _search(parsed: Parse, mention: Mention, blank: Reading) -> Reading:
    words, *fallbacks = wordings(parsed.text, mention, parsed.mentions[1:], pack_for(blank.language))
    # In "do you have gloves, and how much is delivery?", the price asked for is not that of the gloves.
    clauses = [each for each in parsed.clauses if each is mention.clause or not each.roles & SERVICE]
    return _refined(parsed, clauses, blank, words)._replace(
        intent="follow_up" if mention.narrows else "search",
        fallbacks=tuple(fallbacks),
        pointed=mention.pointed,
        topics=_topics(parsed) if "topic" in service_roles(parsed) else (),
    )


def _service(parsed: Parse, blank: Reading) -> Reading | None:
    roles, topics = service_roles(parsed), _topics(parsed)
    intents: tuple[Intent, ...] = ("memory", "person", "order")
    for intent in intents:
        if intent in roles and not (intent == "order" and {"returns", "cancelling"} & {*topics}):
            return blank._replace(intent=intent)
    if "topic" not in roles:
        return None
    telling = [token for token in parsed.tokens if token.role in ("topic", "word", "name", "chat")]
    return blank._replace(intent="policy", query=Query(spell(parsed.text, telling)), topics=topics)


def _topics(parsed: Parse) -> tuple[str, ...]:
    return tuple(dict.fromkeys(token.value for token in parsed.tokens if token.role == "topic"))


def _follow_up(parsed: Parse, requests: list[Clause], blank: Reading) -> Reading:
    reading = _refined(parsed, requests, blank)._replace(intent="follow_up")
    query = reading.query
    number = next((token.text for each in requests for token in each.tokens if token.role == "digits"), "")
    if 0 < len(number) < 4 and not query.refinements and not reading.step:
        return reading._replace(query=replace(query, refinements=(number,)))  # "do you have 7?"
    variant = any(not word.isdigit() for word in query.refinements) or reading.question == "options"
    if reading.positions or (variant and query.sort == "relevance" and not reading.step):
        return reading._replace(intent="reference")
    return reading


def _refined(parsed: Parse, clauses: list[Clause], blank: Reading, words: str = "") -> Reading:
    """What the message says about a product, apart from which product it is."""
    filters, roles = parsed.filters, {role for clause in clauses for role in clause.roles}
    question = next((role for role in QUESTIONS if role in roles), None)
    # "Which are in stock?" filters. "Is it in stock?" must be able to answer no.
    in_stock = question == "stock" and "which" in roles
    sort: Sort = next((sort for role, sort in _SORTS.items() if role in roles), "relevance")
    step = next((step for role, step in _STEPS.items() if role in roles), None)
    if step == "more" and (sort != "relevance" or filters.refinements or question not in (None, "stock")):
        step = None
    refinements = tuple(filters.refinements[:4])
    return blank._replace(
        query=Query(words, refinements, filters.min_price, filters.max_price, in_stock, sort),
        question=None if in_stock else cast("Question | None", question),
        step=step,
        positions=tuple(dict.fromkeys(filters.positions)),
    )


def _remainder(parsed: Parse, mention: Mention | None, blank: Reading) -> Reading:
    """A message with no product, no service question and no follow-up."""
    roles = parsed.roles
    remark = next((role for role in REMARKS if role in roles), None)
    shopping = "ask" in roles and not roles & {"chat", "later"} and remark in (None, "greeting", "okay")
    if shopping or ("browse" in roles and remark not in ("decline", "thanks", "bye")):
        return blank._replace(intent="browse")
    if remark and not (remark in ("greeting", "okay") and mention and mention.clause.question):
        opens = remark in ("greeting", "small_talk", "identity", "help")
        return blank._replace(intent="greeting" if opens else "thanks", remark=remark)
    if mention and not (mention.known or roles & {"chat", "self", "later"} or parsed.mentions[1:]):
        words = spell(parsed.text, mention.run)
        if len(words.split()) <= BARE_WORDS:  # perhaps a product, misspelt or not sold here
            return blank._replace(query=Query(words, tuple(parsed.filters.refinements[:4])))
    if roles <= {"filler", "about", "pause", "quality"} and "?" not in parsed.text:
        return blank._replace(remark="okay")  # "yes", "nice", "👍"
    return blank._replace(remark="small_talk" if "chat" in roles else None)
