"""Notices from the words alone that a shopper has taken a fact back: a second opinion on the model's."""

from collections.abc import Collection, Container, Sequence
from dataclasses import replace

from shopmem.memory.hint import VISIT
from shopmem.memory.layered import signals
from shopmem.memory.layered.facts import Fact
from shopmem.memory.layered.passages import Passage
from shopmem.text import words

MOST_OUTDATED = 8
RARE = 3  # sentences


def doubts(
    facts: Collection[Fact], said: Sequence[Passage], unread: Container[float] = ()
) -> dict[Fact, Passage]:
    """For each fact in doubt, the shopper's latest sentence that may take it back.

    Extraction can lag, fail or overlook a correction. A false alarm costs little: the fact is then shown
    beside the sentence, instead of as settled. So less is asked of the turns that extraction has not read.
    """
    explained = {fact.said_at for fact in facts}
    return {fact: found for fact in facts if (found := _doubt(fact, said, unread, explained))}


def _doubt(
    fact: Fact, said: Sequence[Passage], unread_turns: Container[float], explained: Container[float]
) -> Passage | None:
    later = [passage for passage in said if passage.turn.said_at > fact.said_at]
    if not later:
        return None
    sources, known = _sources(fact, said), signals.numbers(fact.value)
    named = signals.telling(fact.line, later[0].turn.language)
    frames = [_frame(source, fact) for source in sources]
    # A word that the shopper uses all the time says nothing of the topic.
    rare = [word for frame in frames for word in frame if sum(word in each.plain for each in said) <= RARE]
    topic = named + rare

    def may_take_back(passage: Passage) -> bool:
        unread, states = passage.turn.said_at in unread_turns, "asks" not in passage.cues
        on_topic = any(word in passage.plain for word in topic)
        echoes = any(_echoes(passage, frame) for frame in frames)
        unexplained = "retracts" in passage.cues and passage.turn.said_at not in explained
        if unexplained and passage.turn.said_at - fact.said_at < VISIT:
            return True  # something was taken back, and the model found nothing to change
        if passage.corrects:
            follows_it = states and bool(sources) and passage.turn is later[0].turn
            return unread or on_topic or echoes or follows_it or bool(known & passage.figures)
        if not (states and on_topic) or passage.says(fact.value):
            return False
        other_number = bool(known and signals.numbers(passage.text) - known)
        return unread or echoes or (other_number and any(word in passage.plain for word in named))

    return next(filter(may_take_back, reversed(later)), None)


def superseding(new: Fact, old: Fact, said: Sequence[Passage]) -> Fact:
    """`new`, marked with the sentences that gave the old value, which are then no longer recalled.

    The model's word is not enough to hide a sentence. The new one must also read as a correction of it,
    and it must hold no other name or number.
    """
    figures = signals.numbers(old.value) | signals.names(f" {old.value}")
    outdated = [
        (source.turn.said_at, source.key)
        for source in _sources(old, said)
        if source.figures <= figures
        and not any(signals.plain(item) in signals.plain(new.value) for item in old.value.split(";"))
        and any(each.corrects or _echoes(each, _frame(source, old)) for each in _sources(new, said))
    ]
    return replace(new, outdates=(*old.outdates, *outdated)[-MOST_OUTDATED:])


def _sources(fact: Fact, said: Sequence[Passage]) -> list[Passage]:
    """The sentences that it was taken from, while the transcript has them."""
    items = fact.value.split(";")
    return [each for each in said if each.turn.said_at == fact.said_at and any(map(each.says, items))]


def _frame(source: Passage, fact: Fact) -> list[str]:
    """The telling words around the value, without the likes of "sorry"."""
    others = " ".join(word for word in words(source.text) if not signals.cues(f" {word} "))
    value = signals.plain(fact.value)
    return [word for word in signals.telling(others, source.turn.language) if word not in value]


def _echoes(passage: Passage, frame: list[str]) -> bool:
    """Whether it repeats the frame, as "my budget is 900" does that of "my budget is 500"."""
    return bool(frame) and sum(word in passage.plain for word in frame) > 0.6 * len(frame)
