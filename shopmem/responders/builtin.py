"""The responder that needs no model. It says only what the catalog, the policies and the config say."""

from itertools import islice
from weakref import WeakKeyDictionary

from shopmem.catalog.index import Index
from shopmem.config import StoreConfig
from shopmem.language.formats import duration, listing, sentences
from shopmem.language.pack import Pack, pack_for
from shopmem.language.understand import understand
from shopmem.lookup import Lookup
from shopmem.records import Link, Query
from shopmem.responders.brief import Brief, Reply
from shopmem.responders.builtin_products import describe
from shopmem.text import fold

SUGGESTIONS = 3
CATEGORIES = 8  # considered for suggestions
LONGEST_CATEGORY = 30
_UNTELLING = {"all", "collections", "default", "default category", "placeholder", "uncategorized"}


class Builtin:
    def __init__(self, store: StoreConfig) -> None:
        self._store = store
        self._offerable: WeakKeyDictionary[Index, dict[Pack, list[str]]] = WeakKeyDictionary()

    def reply(self, brief: Brief) -> Reply:
        if brief.lookup.waiting:
            brief.lookup.take_up()
        return Reply(self._text(brief, pack_for(brief.reading.language)), "builtin", *self.extras(brief))

    def extras(self, brief: Brief) -> tuple[tuple[str, ...], tuple[Link, ...]]:
        """Suggestions and links. They follow from the cards of this turn, and never hint at the subject."""
        pack = pack_for(brief.reading.language)
        return self._suggestions(brief, pack), self._links(brief, pack)

    def welcome(self, index: Index | None, locale: str | None) -> Reply:
        pack = pack_for(locale, self._store.language)
        greeting = self._store.greeting or pack.say("welcome", shop=self._store.name)
        return Reply(greeting, "builtin", _offers(self._categories(index, pack)[:SUGGESTIONS], pack))

    def _text(self, brief: Brief, pack: Pack) -> str:
        reading = brief.reading
        if brief.lookup.results:
            return sentences(describe(brief, pack), _policy_text(brief))
        match reading.intent:
            case "follow_up" | "reference" if reading.question or reading.intent == "reference":
                return pack.say("which")
            case "follow_up" | "browse":
                names = self._unrelated_categories(brief, pack)
                return pack.say(
                    "browse_categories" if names[1:] else "browse", categories=listing(names, pack)
                )
            case "policy":
                return _policy_text(brief) or pack.say("no_policy")
            case "order" | "person":
                return pack.say(f"{reading.intent}_link" if self._links(brief, pack) else reading.intent)
            case "memory":
                return self._what_is_kept(brief, pack)
            case "other" if reading.feature:
                return pack.say("not_described")
            case _:
                return pack.say(reading.remark or reading.intent, shop=self._store.name)

    def _what_is_kept(self, brief: Brief, pack: Pack) -> str:
        clocks = self._store.retention
        kept = pack.say(
            "memory" if brief.recall.session.remember else "memory_brief",
            transcript=duration(clocks.transcript, pack),
            session=duration(clocks.session, pack),
        )
        return sentences(kept, pack.say("memory_layered") if self._store.memory == "layered" else "")

    def _suggestions(self, brief: Brief, pack: Pack) -> tuple[str, ...]:
        reading = brief.reading
        if brief.lookup.cards:
            return tuple(pack.tables["suggestions"][key] for key in _next_steps(brief.lookup))[:SUGGESTIONS]
        if reading.intent in ("thanks", "policy", "order", "person", "memory"):
            return ()
        offers_categories = reading.intent in ("browse", "follow_up", "reference") or reading.remark == "help"
        if offers_categories or brief.lookup.outcome == "miss":
            return _offers(self._unrelated_categories(brief, pack), pack)
        return (pack.tables["suggestions"]["browse"],)

    def _unrelated_categories(self, brief: Brief, pack: Pack) -> list[str]:
        """Even a category that everyone is offered would look like remembering, if it is the subject."""
        index, subject = brief.lookup.index, brief.recall.session.subject
        names = self._categories(index, pack)
        if index and subject:
            names = [
                *islice((name for name in names if not _echoes(name, subject, index, brief.now)), SUGGESTIONS)
            ]
        return names[:SUGGESTIONS]

    def _categories(self, index: Index | None, pack: Pack) -> list[str]:
        """The largest that a tap would find."""
        if not index:
            return []
        known = self._offerable.setdefault(index, {})
        if pack not in known:
            largest = map(_unslugged, index.categories()[:CATEGORIES])
            names = [
                name for name in largest if len(name) <= LONGEST_CATEGORY and fold(name) not in _UNTELLING
            ]
            readings = (
                understand(text, index, self._store.language, pack.code) for text in _offers(names, pack)
            )
            known[pack] = [
                name for name, read in zip(names, readings, strict=True) if read.intent == "search"
            ]
        return known[pack]

    def _links(self, brief: Brief, pack: Pack) -> tuple[Link, ...]:
        store, intent = self._store, brief.reading.intent
        stuck = intent == "policy" and not brief.passages
        urls = {
            "order": store.order_status_url if intent == "order" else None,
            "contact": store.contact_url if stuck or intent in ("order", "person") else None,
            "privacy": store.privacy_url if intent == "memory" else None,
        }
        return tuple(Link(pack.tables["links"][key], url) for key, url in urls.items() if url)


def _policy_text(brief: Brief) -> str:
    return "\n\n".join(passage.text for passage in brief.passages[: len(brief.reading.topics)])


def _next_steps(lookup: Lookup) -> list[str]:
    """Only steps that lead somewhere from these results."""
    results = lookup.results
    if not results or results.outcome != "matched" or results.total < 2:
        return []
    query = results.query
    priced = any(variant.price is not None for variant in lookup.cards[0].variants)
    steps = {
        "newest": len({card.created for card in lookup.cards}) > 1 and query.sort != "newest",
        "cheapest": priced and query.sort != "cheapest",
        "more": results.total > query.offset + len(lookup.cards) and not lookup.exhausted,
        "stock": not query.in_stock and {card.in_stock for card in lookup.cards} >= {True, False},
    }
    return [key for key, useful in steps.items() if useful]


def _unslugged(category: str) -> str:
    """Some feeds have only "home-appliances" for a name."""
    return category.replace("-", " ").replace("_", " ") if category.islower() else category


def _offers(categories: list[str], pack: Pack) -> tuple[str, ...]:
    return tuple(pack.tables["suggestions"]["category"].format(category=name) for name in categories)


def _echoes(category: str, subject: str, index: Index, now: float) -> bool:
    """Whether they share their words, or are much the same products under two names."""
    if fold(category) in fold(subject) or fold(subject) in fold(category):
        return True
    found = index.search(Query(subject), now, 1)
    if not any(category in map(_unslugged, product.categories) for product in found.products):
        return False
    return index.search(Query(category), now, 1).total <= 2 * found.total
