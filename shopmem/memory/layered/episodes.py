"""Chooses which sentences from older turns to bring back for one message."""

import math
from collections.abc import Collection, Sequence
from statistics import median

from shopmem.memory.layered import signals
from shopmem.memory.layered.passages import Passage
from shopmem.model.tokens import Tokens

BUDGET = 360  # tokens
IMPORTANCE, RECENCY = 0.6, 0.1  # beside relevance, which weighs 1
WORTH_RECALLING = 0.25
HALF_LIFE = 20  # turns
MOST_WORDS = 48  # of a long message, its first and its last are looked for
MOST_TRIED = 80


def relevance(
    message: str, language: str, passages: Sequence[Passage], similarities: Sequence[float | None]
) -> list[float]:
    """From 0 to 1 for each passage. Either words or meaning is enough, and both together are better."""
    scores = _by_words(message, language, passages)
    if similarities:
        scores = [1 - (1 - a) * (1 - b) for a, b in zip(scores, _by_meaning(similarities), strict=True)]
    return _with_neighbours(passages, scores)


def choose(
    passages: Sequence[Passage], relevances: Sequence[float], shown: Collection[Passage], tokens: Tokens
) -> list[Passage]:
    """The best that fit the budget, without those that add nothing to what is `shown` anyway."""
    times = sorted({passage.turn.said_at for passage in passages}, reverse=True)
    age = {said_at: turns for turns, said_at in enumerate(times)}
    scored = [
        (score + IMPORTANCE * each.importance + RECENCY * 0.5 ** (age[each.turn.said_at] / HALF_LIFE), each)
        for score, each in zip(relevances, passages, strict=True)
    ]
    ranked = sorted(scored, key=lambda pair: pair[0], reverse=True)
    chosen, room = [], BUDGET
    seen = [(each, set(each.plain.split())) for each in shown]
    for score, passage in ranked[: MOST_TRIED + len(shown)]:
        if score < WORTH_RECALLING:
            break
        words = set(passage.plain.split())
        # Only a later sentence can stand in for it: "I like red" may be followed by "I don't like red".
        repeated = any(words <= others and _stands_in(other, passage) for other, others in seen)
        if not repeated and (cost := tokens.count(passage.line)) <= room:
            chosen.append(passage)
            seen.append((passage, words))
            room -= cost
    return chosen


def _stands_in(other: Passage, passage: Passage) -> bool:
    return other.by_shopper == passage.by_shopper and other.turn.said_at >= passage.turn.said_at


def _by_words(message: str, language: str, passages: Sequence[Passage]) -> list[float]:
    """The rarity of the words shared with the message. Two words found nowhere else make a full match."""
    needles = signals.needles(message, language)
    texts, scores = [passage.plain for passage in passages], [0.0] * len(passages)
    for needle in dict.fromkeys(needles[: MOST_WORDS // 2] + needles[-MOST_WORDS // 2 :]):
        holders = [at for at, text in enumerate(texts) if needle in text]
        for at in holders:
            scores[at] += math.log(1 + len(texts) / len(holders))
    full = max([2 * math.log(1 + len(texts)), *scores])
    return [score / full for score in scores]


def _by_meaning(similarities: Sequence[float | None]) -> list[float]:
    """Scaled between the middling and the best, since each model has a range of its own.

    Squared, because any two sentences are somewhat alike.
    """
    known = [each for each in similarities if each is not None] or [0]
    middling = median(known)
    spread = max(known) - middling or 1
    return [0 if each is None else 0.9 * (max(0, each - middling) / spread) ** 2 for each in similarities]


def _with_neighbours(passages: Sequence[Passage], scores: Sequence[float]) -> list[float]:
    """Lets "His name is Rex" inherit from the sentence before, and "I meant 44" from the last turn."""
    result: list[float] = []
    last: Passage | None = None
    last_score = best_of_message = best_of_last_message = 0.0
    for passage, score in zip(passages, scores, strict=True):
        if not passage.by_shopper:
            result.append(0.7 * score)  # replies are long, so they share words with anything
            continue
        if not last or last.turn is not passage.turn:
            best_of_last_message, best_of_message, last_score = best_of_message, 0, 0
        inherited = max(best_of_message, best_of_last_message) if passage.corrects else 0.6 * last_score
        result.append(max(score, inherited))
        last, last_score, best_of_message = passage, score, max(best_of_message, score)
    return result
