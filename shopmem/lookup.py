"""The searches of one turn. Its last verdict decides the cards, the outcome and the subject."""

from dataclasses import replace

from catalog_adapters import Product
from shopmem.catalog.index import Index
from shopmem.catalog.results import Results
from shopmem.language.reading import Reading
from shopmem.memory.hint import needs_no_hint, topic_of_visit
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
        self._reading, self._recall, self._now = reading, recall, now
        self._on_remembered = False  # the results are for the remembered subject
        self._own_subject = False  # the results are for words that were asked for in this turn
        self._taken_up = False

    def start(self, page: Product | None) -> None:
        """Runs the search that the message asks for, if any. `page` is the product page that is open."""
        query = self._reading.query
        if self._reading.intent == "search":
            self.search(query)
        elif self._reading.intent in ("follow_up", "reference"):
            turns, subject = self._recall.turns, self._recall.session.subject
            if page and not (turns and turns[-1].page == page.id):
                self._show(Results(replace(query, words=page.title), "matched", (page,), total=1))
            elif topic := topic_of_visit(turns, self._now):
                self._follow(replace(query, words=topic.words))
            elif subject and self.hint:
                self._follow(replace(query, words=subject))

    def search(self, query: Query) -> Results:
        """A search for words of this turn. Its cards are shown, and a match becomes the subject."""
        results = self._run(query)
        self._own_subject = True
        self._on_remembered = self.hint_offered and results.subject == self._recall.session.subject
        self._taken_up = self._on_remembered
        self._show(results)
        return results

    def take_up(self, cards: tuple[Product, ...] | None = None) -> None:
        """Shows these cards, or those of the results. Results for the remembered subject wait for this."""
        self._taken_up = True
        self.cards = _showable(self.results) if cards is None else cards

    def reject(self) -> None:
        """Overrules a false match, which is then neither shown nor remembered."""
        if self.results:
            self._show(Results(self.results.query, "miss"))

    @property
    def hint(self) -> str | None:
        """The remembered subject, unless the message plainly does not need it or nothing matches it now."""
        subject = self._recall.session.subject
        if not subject or needs_no_hint(self._reading.intent):
            return None
        return subject if self._run(Query(subject)).outcome == "matched" else None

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
        return replace(self.results.query, words=self.subject or self.results.query.words)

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

    def _follow(self, query: Query) -> None:
        self._on_remembered = query.words == self._recall.session.subject
        self._show(self._run(query))

    def _run(self, query: Query) -> Results:
        return self.index.search(query, self._now, CARDS) if self.index else Results(query, "unavailable")

    def _show(self, results: Results) -> None:
        self.results = results
        self.cards = () if self.waiting else _showable(results)


def _showable(results: Results | None) -> tuple[Product, ...]:
    return results.products if results and results.outcome in ("matched", "partial") else ()
