"""The time and money that a piece of work may spend on the model."""

import asyncio
from dataclasses import dataclass, field

from shopmem.model.money import Budget
from shopmem.records import Usage


@dataclass(frozen=True, slots=True)
class Allowance:
    budget: Budget
    deadline: float  # on the event loop's clock
    usage: Usage = field(default_factory=Usage)  # grows with each call, even one that fails
    left: asyncio.Future[None] | None = None  # done once nobody waits for the answer
