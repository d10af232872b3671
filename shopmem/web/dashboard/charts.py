"""Daily totals as charts: what each measures, and where its marks go, in percent of the plot."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from shopmem.plurals import plural
from shopmem.times import DAY

Totals = Counter[str]


@dataclass(frozen=True, slots=True)
class Measure:
    title: str
    value: Callable[[Totals], float | None]  # of one day's totals, or of a period's
    caption: Callable[[Totals], str]
    unit: Literal["count", "share", "usd"] = "count"

    def text(self, value: float | None) -> str:
        if value is None:
            return "–"
        if self.unit == "usd":
            return f"${value:,.2f}" if value == 0 or value >= 0.01 else f"${value:.4f}"
        return f"{value:.0%}" if self.unit == "share" else f"{value:,.0f}"


def searches(totals: Totals) -> int:
    return totals["outcome.matched"] + totals["outcome.partial"] + totals["outcome.miss"]


def match_rate(totals: Totals) -> float | None:
    return totals["outcome.matched"] / searches(totals) if searches(totals) else None


def _per_hundred(name: str) -> Callable[[Totals], str]:
    return lambda totals: f"{100 * totals[name] / (totals['conversations'] or 1):.0f} per 100 conversations"


def _messages(totals: Totals) -> str:
    turns = totals["turns"]
    took = f", answered in {totals['latency_ms'] / turns:,.0f} ms on average" if turns else ""
    return plural(turns, "message") + took


def _searched(totals: Totals) -> str:
    return f"of {plural(searches(totals), 'search', 'searches')}"


def _replies(totals: Totals) -> str:
    if not totals["cost"]:
        return "Built-in replies are free"
    return f"for {plural(totals['responder.claude'], 'reply', 'replies')}"


CONVERSATIONS = Measure("Conversations", lambda totals: totals["conversations"], _messages)
MATCH_RATE = Measure("Match rate", match_rate, _searched, "share")
HELPED = Measure(
    "Returning shoppers",
    lambda totals: totals["returning_helped"],
    lambda totals: "helped by their remembered subject",
)
CLICKS = Measure("Product clicks", lambda totals: totals["clicks"], _per_hundred("clicks"))
CART_ADDS = Measure("Added to cart", lambda totals: totals["cart_adds"], _per_hundred("cart_adds"))
SPEND = Measure("Model spend", lambda totals: totals["cost"] / 1e6, _replies, "usd")
BY_DAY = (CONVERSATIONS, MATCH_RATE, HELPED, CLICKS, CART_ADDS, SPEND)
BY_STORE = (CONVERSATIONS, MATCH_RATE, CART_ADDS, SPEND)


@dataclass(frozen=True, slots=True)
class Mark:
    date: str
    text: str
    left: float
    height: float | None  # None for a rate on a day without searches


@dataclass(frozen=True, slots=True)
class Chart:
    measure: Measure
    headline: str
    caption: str
    change: int | None  # on the period before, in percent; for a share, in points
    top: str  # the scale's
    marks: Sequence[Mark]
    limit: float | None  # the height of the budget's line

    @property
    def line(self) -> str:
        """An SVG path through the marks, broken where a day has none. Each run begins with a dot."""
        half, path, drawing = 50 / len(self.marks), "", False
        for mark in self.marks:
            if mark.height is not None:
                point = f"{mark.left + half:.2f},{100 - mark.height:.1f}"
                path += f"L{point}" if drawing else f"M{point}h0"
            drawing = mark.height is not None
        return path


def chart(measure: Measure, by_day: Mapping[int, Mapping[str, int]], days: range, limit: float = 0) -> Chart:
    """`by_day` also holds the period before `days`."""
    values = [measure.value(Counter(by_day.get(day, {}))) for day in days]
    top = 1 if measure.unit == "share" else _round_up(max([limit, *filter(None, values)]) or 1)
    marks = [
        Mark(
            _date(day),
            measure.text(value),
            100 * at / len(days),
            None if value is None else 100 * value / top,
        )
        for at, (day, value) in enumerate(zip(days, values, strict=True))
    ]
    totals, change = summed(by_day, days), _change(measure, by_day, days)
    headline, line = measure.text(measure.value(totals)), 100 * limit / top or None
    return Chart(measure, headline, measure.caption(totals), change, measure.text(top), marks, line)


def summed(by_day: Mapping[int, Mapping[str, int]], days: range) -> Totals:
    totals: Totals = Counter()
    for day in days:
        totals.update(by_day.get(day, {}))
    return totals


def _change(measure: Measure, by_day: Mapping[int, Mapping[str, int]], days: range) -> int | None:
    """Today is not over, so it is left out, and so is its counterpart."""
    before = range(days.start - len(days), days.start)
    old, new = (measure.value(summed(by_day, period[:-1])) for period in (before, days))
    if not old or new is None:
        return None
    return round(100 * (new - old if measure.unit == "share" else new / old - 1))


def _round_up(value: float) -> float:
    step = 10.0 ** math.floor(math.log10(value))
    step /= 2 if 10 <= value < 3 * step else 1
    return math.ceil(value / step) * step


def _date(day: int) -> str:
    date = datetime.fromtimestamp(day * DAY, UTC)
    return f"{date.day} {date:%b}"
