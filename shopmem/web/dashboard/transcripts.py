"""What the dashboard reads from live transcripts. Nothing is kept, so no word outlasts its clock."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from shopmem.records import Session, Turn
from shopmem.text import fold

LATEST_TURNS = 1000

Said = Sequence[tuple[Session, Turn]]  # newest first


@dataclass(slots=True)
class Miss:
    words: str
    message: str  # the latest that asked for it
    close: bool  # something near it was shown
    shoppers: set[str] = field(default_factory=set)


@dataclass(slots=True)
class Conversation:
    reference: str
    turns: list[Turn] = field(default_factory=list)  # oldest first

    @property
    def opening(self) -> str:
        """The first message that says what the shopper came for."""
        return next((turn for turn in self.turns if turn.intent != "greeting"), self.turns[0]).message

    @property
    def missed(self) -> bool:
        return any(map(_missed, self.turns))

    @property
    def helped(self) -> bool:
        first_search = next((turn for turn in self.turns if turn.query), None)
        return bool(first_search and first_search.hint == "used")


def misses(said: Said) -> list[Miss]:
    """By how many shoppers asked, then by how lately."""
    found: dict[str, Miss] = {}
    for session, turn in said:
        if _missed(turn) and turn.query and (words := turn.query.words):
            miss = found.setdefault(fold(words), Miss(words, turn.message, turn.outcome == "partial"))
            miss.shoppers.add(session.reference)
    return sorted(found.values(), key=lambda miss: -len(miss.shoppers))


def conversations(said: Said) -> list[Conversation]:
    """The latest first."""
    found: dict[str, Conversation] = {}
    for session, turn in said:
        found.setdefault(session.reference, Conversation(session.reference)).turns.insert(0, turn)
    return list(found.values())


def _missed(turn: Turn) -> bool:
    return turn.outcome in ("miss", "partial")
