"""The searches of one turn. Its last verdict decides the cards, the outcome and the subject."""

from dataclasses import replace
from functools import cached_property

from catalog_adapters import Product
from shopmem.catalog.index import Index
from shopmem.catalog.results import Results
from shopmem.language.following import continued, passage_on, pointed_at, titled
from shopmem.language.reading import Reading
from shopmem.memory.hint import needs_no_hint, searches_of_visit
from shopmem.memory.recall import Recall
from shopmem.records import HintUse, Outcome, Query

CARDS = 4


class Lookup:
    """Both responders search through this object, so the rules of the subject are applied once."""

    def __init__(self, index: Index | None, reading: Reading, recall: Recall, now: float) -> None:
        self.index = index
        self.results: Results | None = None
        self.cards: tuple[Product, ...] = ()
        self.hint_offered = False
        self.exhausted = False  # more was asked for, and there is no more
        self._reading, self._recall, self._now = reading, recall, now
        self._on_remembered = False  # the results are for the remembered subject
        self._own_subject = False  # the results are for words that were asked for in this turn
        self._taken_up = False
        self._named_its_own = False  # a message of unclear intent turned out to name a product

    def start(self, page: Product | None) -> None:
        """Runs the search that the message asks for, if any. `page` is the product page that is open."""
        reading = self._reading
        if reading.intent in ("follow_up", "reference"):
            self._follow_up(page)
        if reading.feature and self._answers_from_cards():
            return
        if reading.intent != "policy" and reading.query.words and not self.results:
            self._search_own_words()

    def search(self, query: Query) -> Results:
        """A search for words of this turn. Its cards are shown, and a match becomes the subject."""
        return self._adopt(self._run(query))

    def take_up(self) -> None:
        """Shows the cards of the results. Those for the remembered subject wait for this."""
        self._taken_up = True
        self.cards = _showable(self.results)

    def reject(self) -> None:
        """Overrules a false match, which is then neither shown nor remembered."""
        if self.results:
            self._show(Results(self.results.query, "miss"))

    @property
    def hint(self) -> str | None:
        """The remembered subject, unless the message plainly does not need it or nothing matches it now."""
        subject = self._recall.session.subject
        if not subject or self._named_its_own or needs_no_hint(self._reading.intent):
            return None
        return subject if self._still_matches else None

    @property
    def waiting(self) -> bool:
        """Whether the results are for the remembered subject and no responder has taken them up."""
        return self._on_remembered and not self._taken_up

    @property
    def outcome(self) -> Outcome:
        return self.results.outcome if self.results and not self.waiting else "none"

    @property
    def query(self) -> Query | None:
        """The search as the transcript keeps it."""
        if not self.results or self.waiting:
            return None
        query = self.results.query
        if self.results.relaxed:  # filters that nothing fits would only get in the way of the next message
            query = Query(query.words, sort=query.sort)
        subject = self.subject
        return replace(query, words=subject) if subject and subject != query.words else query

    @property
    def subject(self) -> str | None:
        """The subject to remember. None leaves the present one as it is."""
        return self.results.subject if self.results and self._own_subject else None

    @property
    def hint_use(self) -> HintUse:
        if self._on_remembered and self._taken_up:
            return "used"
        if self.hint_offered:
            return "offered"
        return "withheld" if self._recall.session.subject else "none"

    @cached_property
    def _still_matches(self) -> bool:
        return self._run(Query(self._recall.session.subject or ""), limit=1).outcome == "matched"

    def _search_own_words(self) -> None:
        reading = self._reading
        if reading.pointed and self._describes_earlier():
            return
        results = self._run(reading.query)
        for words in reading.fallbacks:
            if results.outcome == "matched":
                break
            other = self._run(replace(reading.query, words=words))
            results = other if other.outcome == "matched" or results.outcome == "miss" else results
        self._named_its_own = results.outcome == "matched"
        self._adopt(results)

    def _answers_from_cards(self) -> bool:
        """Looks for "waterproof" in the text of the cards just shown, and keeps those that have it."""
        visit = searches_of_visit(self._recall.turns, self._now)
        if not visit or not visit[0].query or not (shown := self._products(visit[0].cards)):
            return False
        if cards := tuple(card for card in shown if passage_on(card, self._reading.query.words)):
            self._show(Results(visit[0].query, "matched", cards, total=len(cards)))
        return True

    def _describes_earlier(self) -> bool:
        """Takes "that jacket" for a card of this visit, if one of them has those words in its title."""
        visit = searches_of_visit(self._recall.turns, self._now)
        if not visit or not visit[0].query:
            return False
        cards = titled(self._products(visit[0].cards), self._reading.query.words)
        if cards := pointed_at(self._reading, cards):
            self._show(Results(visit[0].query, "matched", cards, total=len(cards)))
        return bool(cards)

    def _follow_up(self, page: Product | None) -> None:
        """Its subject is a page opened since the last turn, or this visit's search, or the remembered one."""
        turns = self._recall.turns
        visit = searches_of_visit(turns, self._now)
        if (
            page
            and not (visit and turns[-1].page == page.id)
            and not (visit and any(self._reading.positions))
        ):
            self._follow(Query(self._family(page)), (page,))
        elif visit and (earlier := visit[0].query):
            last = visit[0]
            if self._reading.positions or self._reading.step == "more":
                # These go by the list, even after a look at one of its cards.
                lists = (turn for turn in visit if len(turn.cards) > 1 and turn.query == earlier)
                last = next(lists, last)
            self._follow(earlier, self._products(last.cards), last.outcome)
        elif subject := self.hint:
            self._follow(Query(subject), ())

    def _follow(self, earlier: Query, shown: tuple[Product, ...], outcome: Outcome = "matched") -> None:
        asked = self._reading.query
        if asked.words:  # "a figure of that"; if there is none, the words are searched for alone
            results = self._run(replace(asked, words=f"{earlier.words} {asked.words}"))
            if results.outcome == "matched":
                self._on_remembered = earlier.words == self._recall.session.subject
                self._show(results)
            return
        self._on_remembered = earlier.words == self._recall.session.subject
        if cards := pointed_at(self._reading, shown):
            verdict = "matched" if self._reading.positions else outcome
            self._show(Results(earlier, verdict, cards, total=len(cards)))
            return
        results = self._run(continued(self._reading, earlier, shown, self._now))
        if results.query.offset and not results.products:
            self.exhausted = True
            results = self._run(replace(results.query, offset=0))
        self._show(results)

    def _family(self, page: Product) -> str:
        """Words that find the products like this one: its series, or else its narrowest category."""
        series = self._run(Query(page.title)).subject or page.title
        has_siblings = self._run(Query(series)).total > 1
        return series if has_siblings or not page.categories else page.categories[-1]

    def _products(self, ids: tuple[str, ...]) -> tuple[Product, ...]:
        return self.index.products(ids) if self.index else ()

    def _adopt(self, results: Results) -> Results:
        self._own_subject = True
        self._on_remembered = self.hint_offered and results.subject == self._recall.session.subject
        self._taken_up = self._on_remembered
        self._show(results)
        return results

    def _run(self, query: Query, limit: int = CARDS) -> Results:
        if not self.index:
            return Results(query, "unavailable")
        results = self.index.search(query, self._now, limit)
        if results.relaxed and query.max_price is not None and query.sort != "cheapest":
            return self._run(replace(query, sort="cheapest"), limit)  # the nearest to the budget
        return results

    def _show(self, results: Results) -> None:
        self.results = results
        self.cards = () if self.waiting else _showable(results)


def _showable(results: Results | None) -> tuple[Product, ...]:
    return results.products if results and results.outcome in ("matched", "partial") else ()
