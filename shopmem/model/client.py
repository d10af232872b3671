"""The anthropic SDK's one home. Its failures become `ModelFault` here."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from typing import Any

import anthropic
import httpx2
import orjson

from shopmem.config import ModelConfig
from shopmem.errors import ConfigError
from shopmem.model.allowance import Allowance
from shopmem.model.answer import Answer
from shopmem.model.faults import Breaker, Kind, ModelFault
from shopmem.model.money import Tariff
from shopmem.times import Now

FIRST_EVENT = 5.0
JOIN_DELTAS = 0.1  # waking for each delta costs far more than reading it
BYTES_PER_TOKEN = 3  # to charge for a call that broke off before its usage came
STATUS_FAULTS: dict[int, Kind] = {401: "bad_key", 403: "bad_key", 429: "rate_limited", 529: "overloaded"}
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
        # A retry would keep the shopper waiting, and the built-in answer is ready. `call` has the deadline.
        self._sdk = anthropic.AsyncAnthropic(
            api_key=key,
            base_url=config.base_url,
            max_retries=0,
            timeout=None,
            open_telemetry=False,
            http_client=anthropic.DefaultAioHttpClient(
                limits=httpx2.Limits(max_connections=0, keepalive_expiry=30)
            ),
        )

    async def call(
        self, request: dict[str, Any], allowance: Allowance, on_text: OnText | None = None
    ) -> Answer:
        """One call to the Messages API. Its cost is reserved before it, and counted however it ends."""
        if allowance.left and allowance.left.done():
            raise ModelFault("shopper_left")
        self.breaker.admit()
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
            self.breaker.failed(fault.kind)
            _estimate_missing_usage(answer, body, fault.kind)
            raise
        finally:
            used = self._tariff.price(answer.usage)
            allowance.usage.add(used)
            await allowance.budget.adjust(used.cost - reserved)
        self.breaker.succeeded()
        return answer

    async def close(self) -> None:
        await self._sdk.close()

    async def _within_deadline(
        self, body: bytes, answer: Answer, allowance: Allowance, on_text: OnText | None
    ) -> None:
        left = allowance.left or asyncio.Future()
        call = asyncio.ensure_future(self._stream(body, answer, allowance.deadline, on_text))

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

    async def _stream(self, body: bytes, answer: Answer, deadline: float, on_text: OnText | None) -> None:
        try:
            async with asyncio.timeout_at(
                min(deadline, asyncio.get_running_loop().time() + FIRST_EVENT)
            ) as timeout:
                response = await self._sdk.post(
                    "/v1/messages", content=body, cast_to=httpx2.Response, stream=True
                )
                try:
                    async for chunk in response.aiter_bytes():
                        text = answer.feed(chunk)
                        if answer.usage and timeout.when() != deadline:
                            timeout.reschedule(deadline)
                        if text and on_text:
                            await on_text(text)
                        if text and not answer.stop_reason:
                            await asyncio.sleep(JOIN_DELTAS)
                finally:
                    await response.aclose()
        except TimeoutError:
            raise ModelFault("timeout") from None
        except anthropic.APIStatusError as error:
            other: Kind = "server_error" if error.status_code >= 500 else "bad_request"
            raise ModelFault(STATUS_FAULTS.get(error.status_code, other)) from error
        except (anthropic.APIError, httpx2.HTTPError) as error:
            raise ModelFault("dropped") from error


def _estimate_missing_usage(answer: Answer, body: bytes, kind: Kind) -> None:
    """A call that we hung up on is still billed, so hanging up must not be a way round the budget."""
    if not answer.usage and kind in ("timeout", "shopper_left"):
        answer.usage["input_tokens"] = len(body) // BYTES_PER_TOKEN
    if answer.blocks and answer.stop_reason is None:
        answer.usage["output_tokens"] = len(orjson.dumps(answer.blocks)) // BYTES_PER_TOKEN
