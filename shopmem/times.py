"""Moments are Unix seconds and durations are seconds; this module reads and writes them as text."""

import re
from collections.abc import Callable
from datetime import UTC, datetime

Now = Callable[[], float]
"""Tells the time. It is passed in, so that tests, `eval` and the demo can skip ahead."""

MINUTE, HOUR, DAY = 60, 3600, 86400
UNITS = {"d": DAY, "h": HOUR, "m": MINUTE, "s": 1}


class SkippableTime:
    """A `Now` that follows another and can be moved forward."""

    def __init__(self, follows: Now) -> None:
        self._follows = follows
        self.skipped = 0.0

    def __call__(self) -> float:
        return self._follows() + self.skipped

    def skip(self, seconds: float) -> None:
        self.skipped += seconds


def parse_duration(text: object) -> float:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([dhms])", str(text).strip().lower())
    seconds = float(found[1]) * UNITS[found[2]] if found else 0
    if not 0 < seconds <= 3650 * DAY:
        raise ValueError(
            f'{text!r} is not a duration of up to ten years; write it like "90s", "24h" or "30d"'
        )
    return seconds


def format_duration(seconds: float) -> str:
    """In the largest unit that fits, to one decimal: "30d", "1.5h"."""
    unit = next((unit for unit, size in UNITS.items() if seconds >= size), "s")
    return f"{round(seconds / UNITS[unit], 1):g}{unit}"


def rfc3339(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def day_of(moment: float) -> int:
    """Days since 1970 in UTC, which is how totals and budgets are keyed."""
    return int(moment // DAY)
