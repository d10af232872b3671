"""A session's notes, read as what they are. Every kind of note is named and encoded here or in `facts`.

A note's `since` is the time of the oldest turn that it draws on, so it cannot outlast that turn.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import orjson

from shopmem.memory.layered import signals
from shopmem.memory.layered.facts import Fact
from shopmem.memory.layered.passages import Passage, passages_of
from shopmem.memory.layered.sensitive import BLANK
from shopmem.memory.recall import FACT, Recall
from shopmem.records import Note, Turn

SUMMARY, BOOKMARK, VECTORS, STRUCK = "summary", "bookmark", "vectors:", "struck:"


@dataclass(frozen=True, slots=True)
class Summary:
    text: str  # the model's
    quotes: list[str]  # the sentences whose names, numbers or point the model left out
    since: float  # the times of the first and the last turn covered
    through: float

    @property
    def whole(self) -> str:
        return "\n".join([self.text, *self.quotes]).strip()

    def note(self) -> Note:
        return Note(SUMMARY, orjson.dumps(self).decode(), self.since)


class Notebook:
    def __init__(self, recall: Recall) -> None:
        self.session = recall.session
        self.notes = notes = {note.name: note for note in recall.notes}
        facts = [Fact.from_note(note) for name, note in notes.items() if name.startswith(FACT)]
        self.facts = {fact.key: fact for fact in sorted(facts, key=lambda fact: fact.key)}
        self.summary = Summary(**orjson.loads(notes[SUMMARY].body)) if SUMMARY in notes else None
        self.turns = [self._without_struck_words(turn) for turn in recall.turns]
        # By place and not by time: with several servers, a turn can be saved after one that began later.
        self.bookmark = notes[BOOKMARK].since if BOOKMARK in notes else None
        read = next((at for at, turn in enumerate(self.turns, 1) if turn.said_at == self.bookmark), 0)
        self.unread = self.turns[read:]

    def vectors(self, turn: Turn, model: str) -> dict[str, str] | None:
        """By the key of each sentence. None if this model has not seen the turn."""
        note = self.notes.get(_name(VECTORS, turn))
        found: dict[str, str] | None = orjson.loads(note.body).get(model) if note else None
        return found

    def passages(self, turns: Sequence[Turn]) -> list[Passage]:
        """Without the sentences that a correction has outdated."""
        outdated = {place for fact in self.facts.values() for place in fact.outdates}
        times = {said_at for said_at, _ in outdated}
        return [
            each
            for each in passages_of(turns)
            if each.turn.said_at not in times or (each.turn.said_at, each.key) not in outdated
        ]

    def passages_in(self, turn: Turn) -> list[Passage]:
        """Read after the turn before it, whose question it may answer."""
        at = self.turns.index(turn)
        return [each for each in passages_of(self.turns[max(0, at - 1) : at + 1]) if each.turn is turn]

    def orphans(self) -> list[str]:
        """The notes on turns that the window has dropped."""
        owned = {_name(kind, turn) for turn in self.turns for kind in (VECTORS, STRUCK)}
        return [name for name in self.notes if name.startswith((VECTORS, STRUCK)) and name not in owned]

    def changes_to(self, facts: Mapping[str, Fact]) -> tuple[list[Note], list[str]]:
        """The notes to put and to drop, so that these are the facts. A summary with an old value goes too."""
        new = [fact for fact in facts.values() if fact != self.facts.get(fact.key)]
        old = [fact for fact in self.facts.values() if fact != facts.get(fact.key)]
        drop = [FACT + fact.key for fact in old if fact.key not in facts]
        summary = signals.plain(self.summary.whole if self.summary else "")
        stale = any(signals.holds(summary, fact.value) for fact in old)
        return [fact.note(self.session.keep_facts) for fact in new], [*drop, SUMMARY] if stale else drop

    def strike(self, facts: Sequence[Fact]) -> tuple[list[Note], list[str]]:
        """The notes to put and to drop, so that no layer brings these facts' words up again.

        Only their places in the transcript are noted, never the words.
        """
        notes, drop = [], []
        phrases = [(fact.since, _whole(phrase)) for fact in facts for phrase in fact.value.split(";")]
        # A sentence that one of them had outdated would otherwise be recalled again.
        outdated = {place for fact in facts for place in fact.outdates}
        for turn in self.turns:
            if any(said_at == turn.said_at for said_at, _ in outdated):
                hidden = [each for each in self.passages_in(turn) if (turn.said_at, each.key) in outdated]
                phrases += [(turn.said_at, _whole(each.text)) for each in hidden]
            text = turn.message + "\n" + turn.reply
            wanted = [phrase for since, phrase in phrases if turn.said_at >= since]
            if spans := [found.span() for phrase in wanted for found in phrase.finditer(text) if found[0]]:
                body = orjson.dumps([*self._struck_spans(turn), *spans]).decode()
                notes.append(Note(_name(STRUCK, turn), body, turn.said_at))
                drop.append(_name(VECTORS, turn))
        return notes, [*drop, SUMMARY] if drop else []

    def _struck_spans(self, turn: Turn) -> list[tuple[int, int]]:
        note = self.notes.get(_name(STRUCK, turn))
        return orjson.loads(note.body) if note else []

    def _without_struck_words(self, turn: Turn) -> Turn:
        if not (spans := self._struck_spans(turn)):
            return turn
        text, length = turn.message + "\n" + turn.reply, len(turn.message)
        for start, end in spans:
            text = text[:start] + BLANK * (end - start) + text[end:]
        return replace(turn, message=text[:length], reply=text[length + 1 :])


def bookmark(turn: Turn) -> Note:
    """Says that facts have been extracted up to this turn."""
    return Note(BOOKMARK, "", turn.said_at)


def vectors_note(turn: Turn, model: str, vectors: Mapping[str, str]) -> Note:
    return Note(_name(VECTORS, turn), orjson.dumps({model: vectors}).decode(), turn.said_at)


def readable(note: Note) -> str:
    """For a person who has asked what is stored."""
    if note.name.startswith(FACT):
        return Fact.from_note(note).value
    if note.name == SUMMARY:
        return Summary(**orjson.loads(note.body)).whole
    if note.name == BOOKMARK:
        return "How far the transcript has been read for facts."
    if note.name.startswith(STRUCK):
        return "The places in one turn of words that the shopper had removed."
    if note.name.startswith(VECTORS):
        return "Numbers computed from one turn's sentences, by which they are found again."
    return note.body


def _name(kind: str, turn: Turn) -> str:
    return f"{kind}{turn.said_at!r}"


def _whole(phrase: str) -> re.Pattern[str]:
    """Finds "M" in "size m" but not in "I'm" or "medium"."""
    spaced = r"\s+".join(map(re.escape, phrase.split()))
    return re.compile(rf"(?<![a-z\d'’]){spaced}(?![a-z\d])", re.I)
