"""Passes the model's words on without their markers, and lets the markers choose the cards."""

from catalog_adapters import Product
from shopmem.catalog.results import Results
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
        self._rejected: set[int] = set()  # places among the listing's searches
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
        product = self._listing.product(number)
        if product and product not in self._cited and len(self._cited) < CARDS:
            self._cited.append(product)
            self._follow_citations()

    def _reject(self) -> None:
        """Rejects the last search."""
        if searches := self._listing.searches:
            self._rejected.add(len(searches) - 1)
            if self._stands(searches[-1]):
                self._lookup.reject()
            self._follow_citations()

    def _follow_citations(self) -> None:
        lookup = self._lookup
        self._cited = [product for product in self._cited if not self._is_rejected(product)]
        # The reply is about the search that it cites first, even if another has run since.
        source = next(filter(None, map(self._search_of, self._cited)), None)
        if source and not self._stands(source):
            lookup.search(source.query)
        if source and lookup.waiting:
            lookup.take_up()
        # Cards that jump about are hard to click, so they stay if they hold all that is cited.
        if any(product not in lookup.cards for product in self._cited):
            lookup.cards = tuple(self._cited)

    def _stands(self, search: Results) -> bool:
        """Whether it is the one that gives the turn its verdict."""
        return bool(self._lookup.results and self._lookup.results.query == search.query)

    def _search_of(self, product: Product) -> Results | None:
        """The latest that found it and has not been rejected."""
        searches = [each for at, each in enumerate(self._listing.searches) if at not in self._rejected]
        return next((each for each in reversed(searches) if product in each.products), None)

    def _is_rejected(self, product: Product) -> bool:
        found = any(product in self._listing.searches[at].products for at in self._rejected)
        return found and not self._search_of(product)
