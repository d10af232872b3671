"""What is known of one session at one moment."""

from dataclasses import dataclass

from shopmem.records import Note, Session, Turn


@dataclass(frozen=True, slots=True)
class Recall:
    """Holds nothing that has expired, whether or not the reconciler has run."""

    session: Session
    expires_at: float
    turns: tuple[Turn, ...] = ()  # oldest first
    notes: tuple[Note, ...] = ()
