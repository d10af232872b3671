"""What a call costs, and whether today's budget can bear it. Amounts are millionths of a dollar."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from shopmem.config import ModelConfig, Prices
from shopmem.errors import ConfigError
from shopmem.model.faults import ModelFault
from shopmem.records import Usage
from shopmem.storage.protocol import Storage
from shopmem.times import DAY, day_of

LIST_PRICES = {
    "claude-haiku-5-5": (0.10, 0.50),
    "claude-sonnet-5-6": (2, 10),
    "claude-opus-5-6": (4, 20),
    "claude-haiku-4-5": (1, 5),
}
CACHE_WRITE, CACHE_READ = 1.25, 0.1  # as shares of the input price
ADDRESS_SHARE = 1 / 4


class Tariff:
    """Dollars per million tokens are also millionths of a dollar per token."""

    def __init__(self, config: ModelConfig) -> None:
        if not config.prices and config.name not in LIST_PRICES:
            raise ConfigError(
                f"The price of {config.name!r} is not known, so the budget cannot be kept; under [model], "
                "state it in dollars per million tokens: prices = { input = 1.0, output = 5.0 }"
            )
        prices = config.prices or Prices(
            input=LIST_PRICES[config.name][0], output=LIST_PRICES[config.name][1]
        )
        write, read = prices.cache_write, prices.cache_read
        self._output = prices.output
        self._inputs = {
            "input_tokens": prices.input,
            "cache_creation_input_tokens": prices.input * CACHE_WRITE if write is None else write,
            "cache_read_input_tokens": prices.input * CACHE_READ if read is None else read,
        }

    def price(self, reported: Mapping[str, int]) -> Usage:
        """From the API's `usage`, whose input is the sum of three fields."""
        output = reported.get("output_tokens", 0)
        cost = output * self._output + sum(
            reported.get(name, 0) * rate for name, rate in self._inputs.items()
        )
        return Usage(sum(reported.get(name, 0) for name in self._inputs), output, math.ceil(round(cost, 6)))

    def at_most(self, input_tokens: int, output_tokens: int) -> int:
        return math.ceil(input_tokens * max(self._inputs.values()) + output_tokens * self._output)


@dataclass(frozen=True, slots=True)
class Budget:
    """One client address's access to one store's budget for one day in UTC."""

    storage: Storage
    store: str
    client: str
    day: int
    limit: int

    @classmethod
    def today(cls, storage: Storage, store: str, client: str, usd: float, now: float) -> "Budget":
        return cls(storage, store, client, day_of(now), round(usd * 1e6))

    async def reserve(self, amount: int) -> None:
        """Adds first and looks afterwards, so that calls made at once cannot all see room."""
        by_store, by_client = await self.adjust(amount)
        if by_store > self.limit or by_client > self.limit * ADDRESS_SHARE:
            await self.adjust(-amount)
            raise ModelFault("budget")

    async def adjust(self, amount: int) -> list[int]:
        names = (f"spent:{self.day}", f"spent:{self.day}:{self.client}")
        return await self.storage.spend(self.store, names, amount, until=(self.day + 1) * DAY)
