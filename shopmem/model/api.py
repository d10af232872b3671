"""The anthropic SDK's one home. Its failures become `ModelFault` here."""

import asyncio
from collections.abc import Awaitable, Callable

import aiohttp
import anthropic
import httpx2

from shopmem.model.answer import Answer
from shopmem.model.faults import Kind, ModelFault
from shopmem.model.transport import Transport

FIRST_EVENT = 5.0
TICK = 0.1
STATUS_FAULTS: dict[int, Kind] = {401: "bad_key", 403: "bad_key", 429: "rate_limited", 529: "overloaded"}


class Api:
    def __init__(self, base_url: str, key: str) -> None:
        # A retry would keep the shopper waiting, and the built-in answer is ready. `stream` has the deadline.
        self._sdk = anthropic.AsyncAnthropic(
            api_key=key,
            base_url=base_url,
            max_retries=0,
            timeout=None,
            open_telemetry=False,
            http_client=httpx2.AsyncClient(transport=Transport(base_url)),
        )

    async def stream(
        self, body: bytes, answer: Answer, deadline: float, on_text: Callable[[str], Awaitable[None]] | None
    ) -> None:
        """Sends a request to the Messages API, and fills `answer` with as much as arrives."""
        loop, whole = asyncio.get_running_loop(), False
        try:
            async with asyncio.timeout_at(min(deadline, loop.time() + FIRST_EVENT)) as timeout:
                response = await self._sdk.post(
                    "/v1/messages", content=body, cast_to=httpx2.Response, stream=True
                )
                try:
                    async for chunk in response.aiter_bytes():
                        text = answer.feed(chunk)
                        if text and on_text:
                            await on_text(text)
                        if answer.ended:  # read on for a moment, so that the connection can be used again
                            whole = True
                            timeout.reschedule(loop.time() + TICK)
                        elif answer.usage and timeout.when() != deadline:
                            timeout.reschedule(deadline)
                        if text and not answer.stop_reason:
                            await _next_tick()
                finally:
                    await response.aclose()
        except TimeoutError:
            if not whole:
                raise ModelFault("timeout") from None
        except anthropic.APIStatusError as error:
            other: Kind = "server_error" if error.status_code >= 500 else "bad_request"
            raise ModelFault(STATUS_FAULTS.get(error.status_code, other)) from error
        except (anthropic.APIError, httpx2.HTTPError, aiohttp.ClientError) as error:
            if not whole:
                raise ModelFault("dropped") from error

    async def close(self) -> None:
        await self._sdk.close()


async def _next_tick() -> None:
    """Waking costs far more than reading a delta, so every stream waits for the same moment to read on."""
    await asyncio.sleep(TICK - asyncio.get_running_loop().time() % TICK)
