"""What a turn adds to its day's counts. They have no link to a session, so anonymising leaves them alone."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping

from shopmem.memory.hint import VISIT
from shopmem.memory.recall import Recall
from shopmem.records import Entry, Usage
from shopmem.storage.protocol import Tallies

LATENCY_BOUNDS = (5, 25, 100, 250, 500, 1000, 2000, 4000, 8000, 20000)  # milliseconds


class Meter:
    """What this process has added to one store's totals since it started, for /metrics."""

    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        self.latencies = [0] * (len(LATENCY_BOUNDS) + 1)  # turns up to each bound, and past the last

    def add(self, totals: Mapping[str, int]) -> None:
        self.totals.update(totals)
        self.latencies[bisect_left(LATENCY_BOUNDS, totals.get("latency_ms", 0))] += totals.get("turns", 0)


def turn_tallies(recall: Recall, entry: Entry, subject: str | None) -> Tallies:
    visit = [turn for turn in recall.turns if entry.at - turn.said_at < VISIT]
    totals = {
        "turns": 1,
        "conversations": int(not visit),
        f"outcome.{entry.outcome}": 1,
        f"hint.{entry.hint}": 1,
        f"responder.{entry.responder}": 1,
        "returning_helped": int(entry.hint == "used" and not any(turn.query for turn in visit)),
        "latency_ms": entry.latency_ms,
        **usage_totals(entry.usage),
    }
    return {
        "totals": {name: amount for name, amount in totals.items() if amount},
        "subjects": {subject: 1} if subject else {},
    }


def usage_totals(usage: Usage) -> dict[str, int]:
    return {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens, "cost": usage.cost}
