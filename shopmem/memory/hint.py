"""When the remembered subject may be used, and what comes before it."""

from collections.abc import Sequence

from shopmem.records import Intent, Turn
from shopmem.times import MINUTE

VISIT = 30 * MINUTE


def needs_no_hint(intent: Intent) -> bool:
    """The first guard: for these messages the subject is kept from the responder, so it cannot leak."""
    return intent in ("greeting", "thanks", "policy", "order", "person", "memory", "search")


def searches_of_visit(turns: Sequence[Turn], now: float) -> list[Turn]:
    """This visit's turns that searched, latest first.

    Misses count: "is it in stock?" is about the last thing asked for, not about last week.
    """
    return [turn for turn in reversed(turns) if turn.query and now - turn.said_at < VISIT]
