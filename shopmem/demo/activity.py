"""Sample activity, so that the demo's dashboard has something to show.

The conversations are real turns, taken while the time is moved, and the reconciler really runs among them.
The daily totals are made up.
"""

import asyncio
import math
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from shopmem.app import App, open_app
from shopmem.chat import Message, take_turn
from shopmem.config import Config
from shopmem.demo.shop import STORE
from shopmem.storage.protocol import Tallies
from shopmem.times import DAY, HOUR, MINUTE, SkippableTime, day_of

HISTORY = 180 * DAY
RUNS = 72
POPULAR = (
    "DAN DA DAN",
    "One Piece",
    "Frieren",
    "Chainsaw Man",
    "Blue Lock",
    "SPY x FAMILY",
    "Plush",
    "Figures",
)
# The latest first. An empty message stands for three days away.
VISITS = (
    ("Do you have DAN DA DAN?", "", "Hello", "Anything new?", "Thanks!"),
    ("Do you have Naruto?",),
    ("show me figures under 1500 baht", "Is there a cheaper one?"),
    ("มีวันพีซไหมครับ", "เล่มล่าสุดออกยัง"),
    ("Hi", "Do you sell Berserk?", "Do you have Chainsaw Man?"),
    ("How much is shipping?",),
    ("got frieren vol 3?", "", "มีอะไรใหม่ไหม"),
    ("I'm looking for Naruto",),
    ("I'm after a Pikachu plush", "Is it in stock?"),
    ("Do you have Kaiju No. 8?", "Anything new?"),
    ("Do you have Blue Lock?", "Can I return it?"),
    ("Berserk",),
    ("มีโคนันไหมคะ",),
    ("Do you sell posters?", "Thanks!"),
    ("any Naruto?", "Do you have Jujutsu Kaisen?"),
    ("Demon Slayer vol 2", "Do you sell Bleach?"),
    ("Do you have Dragon Ball?", "What about SPY x FAMILY?"),
    ("Do you have Haikyu?", "Do you have Blue Lock?"),
    ("Where is my order?",),
    ("Do you have Doraemon?",),
    ("Do you have Gundam?",),
)

Event = tuple[float, Callable[[], Awaitable[object]]]  # how long ago, and what happened


async def add_history(config: Config) -> None:
    now = SkippableTime(time.time)
    now.skip(-HISTORY)
    async with open_app(config, now) as app:
        await app.stores[STORE].catalog.start()
        await pass_time(app, now, HISTORY, _expiries(app))


async def pass_time(app: App, now: SkippableTime, seconds: float, more: Iterable[Event] = ()) -> None:
    """Skips ahead with the shop still trading, so that the dashboard is as full afterwards as before."""
    start, end = now(), now() + seconds
    days = range(day_of(start), day_of(end) + 1)
    await asyncio.gather(*(app.storage.tally(STORE, day, _day(day, start, end)) for day in days))
    events = [*more]
    for position, messages in enumerate(VISITS):
        events += _visit(app, messages, 6 * MINUTE + position**1.4 * HOUR / 4)
    for ago, happen in sorted(events, key=lambda event: -event[0]):
        now.skip(max(0, seconds - ago))
        seconds = min(seconds, ago)
        await happen()
    now.skip(seconds)


def _expiries(app: App) -> list[Event]:
    """The reconciler's latest runs, and shoppers who reach the end of a clock during them."""
    clocks, chance = app.config.retention, random.Random(7)
    interval = clocks.reconcile_every
    events: list[Event] = [(run * interval, app.reconcile) for run in range(1, RUNS + 1)]
    for length, count in ((clocks.transcript, 24), (clocks.session, 12), (clocks.anonymise, 12)):
        for _ in range(count):
            messages = (f"Do you have {chance.choice(POPULAR)}?", "Anything new?")[: chance.randint(1, 2)]
            events += _visit(app, messages, length + chance.uniform(0, RUNS * interval))
    return [*events, (2 * DAY, app.reconcile)]


def _visit(app: App, messages: tuple[str, ...], ended: float) -> list[Event]:
    store, tokens = app.stores[STORE], list[str]()

    async def say(message: str) -> None:
        if not tokens:
            tokens.append((await store.memory.open())[0])
        await take_turn(store, tokens[0], Message(message))

    events: list[Event] = []
    for message in reversed(messages):
        events += [(ended, partial(say, message))] if message else []
        ended += MINUTE if message else 3 * DAY
    return events


def _day(day: int, start: float, end: float) -> Tallies:
    """The part of a day between two moments, in a shop that has grown and is busiest at weekends."""
    chance = random.Random(day)
    growth = min(1.2, math.exp((day - day_of(time.time())) / 250))
    part = min(day + 1, end / DAY) - max(day, start / DAY)
    conversations = 190 * growth * part * (1.35 if day % 7 in (2, 3) else 1) * chance.uniform(0.88, 1.12)

    def about(per_conversation: float) -> int:
        return round(conversations * per_conversation * chance.uniform(0.85, 1.15))

    turns, matched = about(2.9), about(1.7)
    totals = {
        "conversations": round(conversations),
        "turns": turns,
        "outcome.matched": matched,
        "outcome.partial": about(0.08),
        "outcome.miss": about(0.2 / growth),
        "returning_helped": about(0.17 * growth),
        "clicks": about(0.8),
        "cart_adds": about(0.22),
        "responder.claude": turns,
        "latency_ms": turns * 940,
        "cost": turns * 3200,
    }
    weights = [1 / (rank + 1.5) for rank in range(len(POPULAR))]
    subjects = Counter(chance.choices(POPULAR, weights, k=matched)) if end - day * DAY < 30 * DAY else {}
    return {"totals": totals, "subjects": subjects}
