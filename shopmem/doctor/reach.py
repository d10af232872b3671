"""Whether the server reaches the model, and whether shoppers and the owner reach the server."""

import asyncio
import time
from functools import partial
from urllib.parse import urlsplit

import httpx2

from shopmem.app import App
from shopmem.config import Config, ModelConfig, admin_token
from shopmem.doctor.finding import Finding
from shopmem.doctor.stores import LOOPBACK
from shopmem.errors import ConfigError
from shopmem.model.allowance import Allowance
from shopmem.model.client import Model
from shopmem.model.faults import ModelFault
from shopmem.model.money import Budget

SHORTEST_TOKEN = 20
TOGETHER = 0.1  # seconds
TRIES = 3  # on a busy machine, two events sent apart can still be read together
FIXES = {
    "bad_key": "the key was refused; check ANTHROPIC_API_KEY",
    "bad_request": "the call was refused; check the model's name and the account's credit",
    "dropped": "it could not be reached; check base_url and the firewall",
}


async def model(app: App, config: ModelConfig) -> Finding:
    """Only a real call shows that the key, the model's name and the account's credit all hold."""
    # Whether today's budget is spent is not the question, so this call has a limit of its own.
    budget = Budget.today(app.storage, next(iter(app.stores)), "doctor", 1e6, app.now())
    request = {"max_tokens": 16, "messages": [{"role": "user", "content": "Say OK."}]}
    try:
        client = Model(config, app.now)
    except ConfigError as error:
        return Finding("fail", "model", str(error))
    try:
        await client.call(request, Allowance(budget, asyncio.get_running_loop().time() + config.timeout))
    except ModelFault as fault:
        if fault.kind not in ("cut", "empty"):  # so few tokens may all go on thinking
            why = FIXES.get(fault.kind, f"the call failed ({fault.kind}); try again shortly")
            return Finding("fail", "model", f"{config.name}: {why}.")
    finally:
        await client.close()
    return Finding("ok", "model", f"{config.name} answers to this key.")


async def public_url(config: Config) -> Finding:
    found, url = partial(Finding, check="public_url"), config.public_url
    if not url:
        return found("warn", detail="Not set, so streaming through your proxy was not tried.")
    # A transport of our own goes past any HTTP_PROXY.
    direct = httpx2.AsyncHTTPTransport() if urlsplit(url).hostname in LOOPBACK else None
    try:
        async with httpx2.AsyncClient(base_url=url, timeout=10, transport=direct) as http:
            for _ in range(TRIES):
                if (gap := await _probe(http)) is None or gap > TOGETHER:
                    break
    except httpx2.HTTPStatusError as error:
        status = error.response.status_code
        return found("fail", detail=f"{url} answered {status}; does the proxy lead to a running server?")
    except httpx2.HTTPError as error:
        return found("fail", detail=f"{url} {_unreachable(str(error))}")
    if gap is None:
        return found("fail", detail=f"{url} is answered by something other than shopmem.")
    if gap <= TOGETHER:
        return found("fail", detail=f"{url} holds replies back; turn off its buffering and compression.")
    if url.startswith("https:") and not config.trusted_proxies:
        return found("warn", detail=f"{url} streams, but without trusted_proxies all shoppers share a limit.")
    return found("ok", detail=f"{url} streams unbuffered.")


def dashboard_token() -> Finding:
    token = admin_token()
    if len(token) >= SHORTEST_TOKEN:
        return Finding("ok", "admin token", "Set.")
    problem = "is short" if token else "is not set here, and without it /admin and /metrics are off"
    return Finding("warn", "admin token", f"SHOPMEM_ADMIN_TOKEN {problem}; use `openssl rand -hex 24`.")


def _unreachable(error: str) -> str:
    if "CERTIFICATE_VERIFY_FAILED" in error:
        return f"has a certificate that is not trusted; renew it, and serve its full chain. {error}"
    if "SSL" in error:
        return f"does not speak TLS; does it lead to the proxy's https port? {error}"
    return f"did not answer ({error or 'timed out'}); is its name right, and is the server up?"


async def _probe(http: httpx2.AsyncClient) -> float | None:
    """The seconds between two events that the server sends half a second apart. None if they never come."""
    async with http.stream("GET", "/healthz/stream", headers={"Accept": "text/event-stream"}) as response:
        lines = response.raise_for_status().aiter_lines()
        arrivals = [time.monotonic() async for line in lines if line == "event: probe"]
    return arrivals[-1] - arrivals[0] if arrivals else None
