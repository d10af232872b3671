"""Keeps the answers for the catalog's own names, which every follow-up and many searches ask for."""

from collections.abc import Hashable

from shopmem.catalog.search.names import Aliases
from shopmem.catalog.search.parsing import MOST_CHARACTERS
from shopmem.catalog.search.reader import Reader
from shopmem.catalog.search.run import Answer, Search
from shopmem.records import Query
from shopmem.text import fold

MOST_KEPT = 256


class Answers:
    """Only words that are exactly their own subject are kept, so nothing here was written by a shopper."""

    def __init__(self, reader: Reader, aliases: Aliases) -> None:
        self._reader, self._aliases = reader, aliases
        self._kept: dict[Hashable, Answer] = {}  # the least recently used first

    def to(self, query: Query, now: float, limit: int, fill: bool) -> Answer:
        folded = fold(query.words[: MOST_CHARACTERS * 2])
        key = (folded, query.sort, query.in_stock, query.offset, limit)
        may_keep = not fill and self._is_reusable(query)
        answer = self._kept.pop(key, None) if may_keep else None
        answer = answer or Search(self._reader, self._aliases, folded, query, now, limit).run(fill)
        if may_keep and answer.subject and fold(answer.subject) == folded:
            self._kept[key] = answer
            if len(self._kept) > MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return answer

    def _is_reusable(self, query: Query) -> bool:
        """A size or a budget is the shopper's own, and an order by price changes when a sale starts."""
        if query.refinements or query.min_price is not None or query.max_price is not None:
            return False
        return query.sort in ("relevance", "newest") or not self._reader.facts.phase_starts
