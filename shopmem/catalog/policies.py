"""Finds the passage of the store's policies that answers a question."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from shopmem.catalog.policy_files import read_passages, signature
from shopmem.catalog.results import Passage
from shopmem.errors import ConfigError
from shopmem.logs import log
from shopmem.text import is_unspaced, words
from shopmem.text.lexicon import FUNCTION_WORDS, UNSPACED_LINKS
from shopmem.text.terms import Analyzer, unify

MOST_CHARACTERS = 600
MOST_TERMS = 40
LOOK_EVERY = 3  # seconds between looks for an edit
HEADING = 1.5  # a word in a heading; in the text it counts 1, and up to 2 when repeated
PART = 0.6  # as part of another word: "Versand" in "Versandkosten"
RUNNER_UP = 0.6  # the share of the best score that a further passage needs


class Policies:
    """Follows edits to the files. Once started, it keeps its last good passages through a bad edit."""

    def __init__(self, path: Path | None, language: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._path, self._analyzer, self._clock = path, Analyzer(language), clock
        self._looked_at, self._signature = clock(), signature(path) if path else []
        self._adopt(read_passages(path) if path else [])

    @property
    def passages(self) -> tuple[Passage, ...]:
        self._follow_edits()
        return self._passages

    def search(self, text: str, limit: int = 2) -> tuple[Passage, ...]:
        """The passages that answer a question, best first. Empty when none is relevant."""
        passages, scores = self.passages, defaultdict[int, float](float)
        for term in list(dict.fromkeys(self._terms(text[:MOST_CHARACTERS])))[:MOST_TERMS]:
            holders = self._holders(term)
            for at, strength in holders.items():
                scores[at] += strength * math.log(1 + len(passages) / len(holders))
        best = sorted(scores, key=lambda at: (-scores[at], at))[:limit]
        return tuple(passages[at] for at in best if scores[at] > RUNNER_UP * scores[best[0]])

    def _follow_edits(self) -> None:
        if not self._path or self._clock() < self._looked_at + LOOK_EVERY:
            return
        self._looked_at, known, self._signature = self._clock(), self._signature, signature(self._path)
        if self._signature != known:
            try:
                self._adopt(read_passages(self._path))
            except ConfigError as error:
                log.warning("policies.unreadable", reason=str(error))

    def _adopt(self, passages: list[Passage]) -> None:
        self._passages = tuple(passages)
        self._strengths: dict[str, dict[int, float]] = {}  # of each term, in the passages that hold it
        for at, passage in enumerate(passages):
            heading, text = set(self._terms(passage.heading)), Counter(self._terms(passage.text))
            for term in heading | set(text):
                strength = HEADING * (term in heading) + 2 * text[term] / (text[term] + 1)
                self._strengths.setdefault(term, {})[at] = strength

    def _holders(self, term: str) -> dict[int, float]:
        shortest, holders = 2 if is_unspaced(term) else 5, dict[int, float]()
        if len(term) >= shortest:
            for other, strengths in self._strengths.items():
                if term in other or (other in term and len(other) >= shortest):
                    holders |= {at: PART * strength for at, strength in strengths.items()}
        return holders | self._strengths.get(term, {})

    def _terms(self, text: str) -> Iterator[str]:
        analyzer = self._analyzer
        for word in words(text):
            if len(word) > 1 and not (
                word in analyzer.links or word in UNSPACED_LINKS or word in FUNCTION_WORDS
            ):
                yield unify(word) if is_unspaced(word) else analyzer.family(analyzer.stem(word))
