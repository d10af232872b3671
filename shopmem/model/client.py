"""A call to the model, under the breaker, the budget and a deadline."""

import asyncio
import importlib
import os
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import orjson

from shopmem.config import ModelConfig
from shopmem.errors import ConfigError
from shopmem.model.allowance import Allowance
from shopmem.model.answer import Answer
from shopmem.model.faults import Breaker, Kind, ModelFault
from shopmem.model.money import Tariff
from shopmem.times import Now

if TYPE_CHECKING:
    from shopmem.model.api import Api

BYTES_PER_TOKEN = 3  # to charge for a call that broke off before its usage came
WITH_EFFORT = ("claude-haiku-5", "claude-sonnet-5", "claude-opus-5")

OnText = Callable[[str], Awaitable[None]]


class Model:
    def __init__(self, config: ModelConfig, now: Now) -> None:
        self.config = config
        self.breaker = Breaker(now)
        self._tariff = Tariff(config)
        self._options: dict[str, Any] = {"effort": "low"} if config.name.startswith(WITH_EFFORT) else {}
        key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
        if not key:
            raise ConfigError(
                "The config has a [model], but ANTHROPIC_API_KEY is not set; set it, or remove [model]."
            )
        self._key = key
        self._api: Api | None = None

    async def connect(self) -> "Api":
        """The SDK takes most of a second to import, so a server calls this while its catalogs load."""
        if not self._api:
            module = await asyncio.to_thread(importlib.import_module, "shopmem.model.api")
            self._api = self._api or module.Api(self.config.base_url, self._key)
        return self._api

    async def call(
        self, request: dict[str, Any], allowance: Allowance, on_text: OnText | None = None
    ) -> Answer:
        """One call to the Messages API. Raises ModelFault."""
        time_left = allowance.deadline - asyncio.get_running_loop().time()
        if allowance.left and allowance.left.done():
            raise ModelFault("shopper_left")
        if time_left <= 0:
            raise ModelFault("late")
        self.breaker.admit()
        try:
            answer = await self._within_budget(request, allowance, on_text)
        except ModelFault as fault:
            if fault.kind == "timeout" and time_left < self.config.timeout / 2:
                fault.kind = "late"  # the time went on other things, so this is no outage
            self.breaker.failed(fault.kind)
            raise
        self.breaker.succeeded()
        return answer

    async def close(self) -> None:
        if self._api:
            await self._api.close()

    async def _within_budget(
        self, request: dict[str, Any], allowance: Allowance, on_text: OnText | None
    ) -> Answer:
        """The cost is reserved before the call, and counted however it ends."""
        request = request | {"model": self.config.name, "stream": True}
        if options := self._options | request.get("output_config", {}):
            request["output_config"] = options
        body, answer = orjson.dumps(request), Answer()
        reserved = self._tariff.at_most(len(body), request["max_tokens"])  # a token is at least a byte
        await allowance.budget.reserve(reserved)
        try:
            await self._within_deadline(body, answer, allowance, on_text)
            answer.check_complete()
        except ModelFault as fault:
            _estimate_missing_usage(answer, body, fault.kind)
            raise
        finally:
            used = self._tariff.price(answer.usage)
            allowance.usage.add(used)
            await allowance.budget.adjust(used.cost - reserved)
        return answer

    async def _within_deadline(
        self, body: bytes, answer: Answer, allowance: Allowance, on_text: OnText | None
    ) -> None:
        api, left = await self.connect(), allowance.left or asyncio.Future()
        call = asyncio.ensure_future(api.stream(body, answer, allowance.deadline, on_text))

        def stop(_: object) -> None:
            call.cancel()

        left.add_done_callback(stop)
        try:
            await call
        except asyncio.CancelledError:
            if not left.done():
                raise
            raise ModelFault("shopper_left") from None
        finally:
            left.remove_done_callback(stop)


def _estimate_missing_usage(answer: Answer, body: bytes, kind: Kind) -> None:
    """A call that we hung up on is still billed, so hanging up must not be a way round the budget."""
    if not answer.usage and kind in ("timeout", "shopper_left"):
        answer.usage["input_tokens"] = len(body) // BYTES_PER_TOKEN
    if answer.blocks and answer.stop_reason is None:
        answer.usage["output_tokens"] = len(orjson.dumps(answer.blocks)) // BYTES_PER_TOKEN
