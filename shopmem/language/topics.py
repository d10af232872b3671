"""Finds the policy that answers a question, whichever language each of them is in."""

from shopmem.catalog.policies import Policies
from shopmem.catalog.results import Passage
from shopmem.language.pack import pack_for, packs
from shopmem.language.reading import Reading

CANDIDATES = 6


def passages_for(reading: Reading, policies: Policies, shop_language: str) -> tuple[Passage, ...]:
    """The best passage for each topic that was asked about, then the runner-up."""
    if not reading.topics or not policies.passages:
        return ()
    found = [_on_topic(topic, reading, policies, shop_language) for topic in reading.topics[:2]]
    best = [passages[0] for passages in found if passages] or policies.search(reading.query.words)
    return tuple(dict.fromkeys([*best, *found[0]]))[:2] if any(found) or reading.intent == "policy" else ()


def _on_topic(topic: str, reading: Reading, policies: Policies, shop_language: str) -> list[Passage]:
    """The topic's headings choose the passages, and the shopper's own words put them in order."""
    for pack in dict.fromkeys((pack_for(reading.language), packs()["en"], pack_for(shop_language))):
        headings = pack.tables["headings"][topic]
        if candidates := policies.search(headings, CANDIDATES):
            ranked = policies.search(f"{headings} {reading.query.words}", CANDIDATES)
            return [passage for passage in ranked if passage in candidates] or list(candidates)
    return []
