"""What is known of one session at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass

from shopmem.records import Note, Session, Turn

FACT = "fact:"  # begins the name of a note that holds a fact


@dataclass(frozen=True, slots=True)
class Recall:
    """Holds nothing that has expired, whether or not the reconciler has run."""

    session: Session
    expires_at: float
    turns: tuple[Turn, ...] = ()  # oldest first
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True)
class Recollection:
    """What the model is told of the conversation so far. Only layered memory fills more than `recent`."""

    recent: Sequence[Turn]
    facts: Sequence[str] = ()
    summary: str = ""
    earlier: Sequence[str] = ()  # sentences from older turns, in the order said
