"""Passes the model's words on without their markers, and lets the markers choose the cards."""

from catalog_adapters import Product
from shopmem.lookup import CARDS, Lookup
from shopmem.responders.brief import Cards, Emit, Text
from shopmem.responders.claude.listing import Listing
from shopmem.responders.claude.markers import REJECT, Markers


class Speech:
    """Markers act one by one, so the verdict does not depend on how the stream was split."""

    def __init__(self, lookup: Lookup, listing: Listing, emit: Emit) -> None:
        self.text = ""
        self._lookup, self._listing, self._emit = lookup, listing, emit
        self._markers = Markers()
        self._cited: list[Product] = []
        self._gap = ""

    async def say(self, piece: str) -> None:
        text, markers = self._markers.feed(piece)
        for marker in markers:
            if marker == REJECT:
                self._reject()
            else:
                self._cite(marker)
        if markers:
            await self._emit(Cards(self._lookup.cards))
        await self._write(text)

    async def pause(self) -> None:
        """Ends one call's words. The next call chooses the cards anew."""
        await self._write(self._markers.finish())
        self._cited, self._gap = [], "\n\n" if self.text else ""

    async def _write(self, text: str) -> None:
        if text:
            text, self._gap = self._gap + text, ""
            self.text += text
            await self._emit(Text(text))

    def _cite(self, number: int) -> None:
        lookup, product = self._lookup, self._listing.product(number)
        if not product or product in self._cited or len(self._cited) == CARDS:
            return
        self._cited.append(product)
        self._follow_citations()
        if lookup.waiting and self._listing.search_of(product):
            lookup.take_up()
        self._show_citations()

    def _reject(self) -> None:
        if rejected := self._listing.reject_last_search():
            if self._lookup.results and self._lookup.results.query == rejected.query:
                self._lookup.reject()
            self._cited = [product for product in self._cited if self._listing.may_show(product)]
            self._follow_citations()
            self._show_citations()

    def _follow_citations(self) -> None:
        """The reply is about the search that it cites first, even if another has run since."""
        source = next(filter(None, map(self._listing.search_of, self._cited)), None)
        if source and self._lookup.results and source.query != self._lookup.results.query:
            self._lookup.search(source.query)

    def _show_citations(self) -> None:
        # Cards that jump about are hard to click, so they stay if they hold all that is cited.
        if not all(product in self._lookup.cards for product in self._cited):
            self._lookup.cards = tuple(self._cited)
