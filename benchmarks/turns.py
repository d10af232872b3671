"""The cost of a turn, beside `baseline.py`, on the same conversations and mock model.

16 shoppers talk at once. "Burst" sends each answer whole; "paced" waits 300 ms, then 20 ms between deltas.
"""

import asyncio
import time
from statistics import median

import uvloop

from benchmarks.model import Model
from benchmarks.rig import CONVERSATION, SAMPLE_SHOP, print_table, scratch, started
from tests.support.shop import write_config

SHOPPERS, ROUNDS = 16, 8
# What a model would search for, by position in the conversation.
WORDS = [None, "DAN DA DAN", "DAN DA DAN", "Chainsaw Man plush", "figure", "figure", "One Piece", "One Piece"]
WORDS += ["Frieren", None, "poster", None]
SEARCHES = {message: words for message, words in zip(CONVERSATION, WORDS, strict=True) if words}


async def crowd(server, rounds, stagger):
    async def converse(delay):
        await asyncio.sleep(delay)
        timings = []
        for _ in range(rounds):
            shopper = await server.shopper()
            timings += [(message, await shopper.say(message)) for message in CONVERSATION]
        return timings

    before = server.cpu()
    turns = [
        turn
        for each in await asyncio.gather(*(converse(n * stagger) for n in range(SHOPPERS)))
        for turn in each
    ]
    return turns, (server.cpu() - before) / len(turns) * 1000


async def measure(name):
    with scratch() as folder:
        async with Model(SEARCHES).listening() as model:
            changes = {"products": SAMPLE_SHOP.read_text(), "limits": {"daily_budget_usd": 1e6}}
            write_config(folder, model=model if name == "Claude" else None, **changes)
            baseline = ("benchmarks.baseline", SAMPLE_SHOP, model.table["base_url"])
            began = time.perf_counter()
            async with started(folder, *(baseline if name == "baseline" else ("shopmem", "serve"))) as server:
                await (await server.shopper()).say(CONVERSATION[1])
                cold = time.perf_counter() - began
                await crowd(server, 1, 0)
                _, burst = await crowd(server, ROUNDS, 0)
                model.first_token, model.gap, model.calls = 0.3, 0.02, 0
                turns, paced = await crowd(server, 1, 0.11)
                searches = [timing for message, timing in turns if message in SEARCHES]
                card, word = median(each.card for each in searches), median(each.word for each in searches)
                return [burst, paced, card, word, model.calls / len(turns), server.megabytes(), cold]


async def main():
    baseline, claude, builtin = [await measure(name) for name in ("baseline", "Claude", "built-in")]
    figures = ["CPU per turn, burst (ms)", "CPU per turn, paced (ms)", "First card, paced (ms)"]
    figures += ["First word, paced (ms)", "Model calls per turn", "Memory (MB)", "Launch to first turn (s)"]
    print_table(
        ["", "Baseline", "shopmem with Claude", "Share of baseline", "shopmem, built-in"],
        [
            (name, b, c, c / b, own)
            for name, b, c, own in zip(figures, baseline, claude, builtin, strict=True)
        ],
    )


if __name__ == "__main__":
    uvloop.run(main())
