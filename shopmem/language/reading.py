"""What was understood of one message."""

from dataclasses import dataclass, field

from shopmem.records import Intent, Query


@dataclass(frozen=True, slots=True)
class Reading:
    language: str  # the code of the pack to answer from
    intent: Intent
    query: Query = field(default_factory=Query)  # has words only for a search or a policy question
