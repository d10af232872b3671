"""Turns cut into sentences, which are what gets recalled: one detail should not cost a whole message."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from shopmem.memory.layered import signals
from shopmem.memory.layered.sensitive import redact
from shopmem.records import Turn

MOST_CHARACTERS = 120_000  # of the latest turns; it bounds the work that a turn can cause
MOST_SENTENCES = 40
PLEASANTRY = 40  # characters
SHORT_ANSWER = 24  # characters; "42, wide" means nothing without the question that it answers
WEIGHTS = {"needs": 0.3, "corrects": 0.3, "retracts": 0.3, "decides": 0.5}
QUESTION_MARKS = ("?", "？", "؟")

_BREAK = re.compile(
    r"\n|(?<=[。！？])"
    r"|(?<=[.!?؟])(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)(?<!\b[Vv]ol\.) "  # but not after "Dr." or "Vol."
    r"|(?<=[ก-๛]{25}) (?=[ก-๛])|(?<=ครับ) |(?<=ค่ะ) "  # Thai has no full stop
)
_PIECE = re.compile(r"\S.{0,239}(?!\S)|\S{240}")


@dataclass(frozen=True, eq=False)
class Passage:
    text: str  # redacted
    turn: Turn
    by_shopper: bool
    answers: str = ""  # the question before a short answer

    @cached_property
    def plain(self) -> str:
        return signals.plain(f"{self.answers} {self.text}")

    @cached_property
    def cues(self) -> set[str]:
        found = signals.cues(signals.plain(self.text) if self.answers else self.plain)
        return found | {"asks"} if self.text.endswith(QUESTION_MARKS) else found

    @cached_property
    def figures(self) -> set[str]:
        """Its names and numbers."""
        return signals.numbers(self.text) | signals.names(self.text)

    @property
    def corrects(self) -> bool:
        return self.by_shopper and not self.cues.isdisjoint(("corrects", "retracts"))

    @cached_property
    def importance(self) -> float:
        """From 0 to 1: how likely it is to matter later, whatever is being asked now."""
        if not self.by_shopper:
            return 0.15 if self.figures else 0
        cues, turn = self.cues, self.turn
        personal = 0.45 if "own" in cues else 0.35 if "self" in cues else 0
        weight = personal + 0.3 * bool(self.figures) + sum(WEIGHTS.get(cue, 0) for cue in cues)
        if "asks" in cues:
            left_open = turn.intent in ("order", "person") or (turn.intent, turn.outcome) == (
                "search",
                "miss",
            )
            return 0.4 * weight + 0.4 * left_open
        asks_for_a_product = turn.outcome == "matched" and cues <= {"self"}
        return min(1, (0.1 + weight) * (0.6 if asks_for_a_product else 1))

    def says(self, phrase: str) -> bool:
        return signals.holds(self.plain, phrase)

    @property
    def key(self) -> str:
        """Names its vector."""
        return f"{zlib.crc32(self.plain.encode()):08x}"

    @property
    def line(self) -> str:
        """As a prompt shows it. Most lines are the shopper's, so only the others are labelled."""
        if not self.by_shopper:
            return f"(assistant) {self.text}"
        return f"(asked: {self.answers}) {self.text}" if self.answers else self.text


def is_pleasantry(turn: Turn) -> bool:
    """A bare greeting or thanks. "Thanks, and my budget?" is read as thanks too, but is not one."""
    said = Passage(turn.message, turn, by_shopper=True)
    return turn.intent in ("greeting", "thanks") and len(turn.message) <= PLEASANTRY and not said.cues


def sentences(text: str) -> list[str]:
    """Pieces of up to 240 characters. A long list is cut by length alone, not into hundreds of lines."""
    parts = _BREAK.split(text)
    parts = parts if len(parts) <= MOST_SENTENCES else [" ".join(text.split())]
    return [piece.strip() for part in parts for piece in _PIECE.findall(part)]


def passages_of(turns: Sequence[Turn]) -> list[Passage]:
    """In the order said. Of a sentence that was said several times, only the last is kept."""
    latest: dict[tuple[bool, str], Passage] = {}
    sizes = accumulate(len(turn.message) + len(turn.reply) for turn in reversed(turns))
    for passage in _every_passage(turns[sum(size > MOST_CHARACTERS for size in sizes) :]):
        key = (passage.by_shopper, passage.plain)
        latest.pop(key, None)
        latest[key] = passage
    return [passage for passage in latest.values() if passage.plain.strip()]


def by_importance(passages: Sequence[Passage]) -> list[Passage]:
    """Among equals, the shopper's first, and then the latest."""
    return sorted(
        passages, key=lambda each: (each.importance, each.by_shopper, each.turn.said_at), reverse=True
    )


def _every_passage(turns: Sequence[Turn]) -> Iterator[Passage]:
    last_words = ""
    for turn in turns:
        is_answer = len(turn.message) <= SHORT_ANSWER and _is_question(last_words)
        for sentence in sentences(redact(turn.message)):
            yield Passage(
                sentence, turn, True, last_words if is_answer and not _is_question(sentence) else ""
            )
        for last_words in sentences(redact(turn.reply)):
            yield Passage(last_words, turn, False)


def _is_question(sentence: str) -> bool:
    return sentence.endswith(QUESTION_MARKS) or "asks" in signals.cues(signals.plain(sentence))
