"""Daily totals and subjects as CSV files that open cleanly in a spreadsheet."""

import asyncio
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from starlette.responses import Response

from shopmem.times import DAY, rfc3339
from shopmem.web.dashboard.visits import Visit

COLUMNS = {
    "conversations": "conversations",
    "turns": "turns",
    "matched": "outcome.matched",
    "partial": "outcome.partial",
    "missed": "outcome.miss",
    "hint_used": "hint.used",
    "returning_helped": "returning_helped",
    "clicks": "clicks",
    "cart_adds": "cart_adds",
    "model_replies": "responder.claude",
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
}
# A spreadsheet would run "=1+1", and rewrite "007", "1/2", "May 5" or "true".
NOT_READ_AS_TEXT = re.compile(r"[\W\d]|[a-z]{3,9}[ ./-]*\d[\d ,./-]*$|(true|false)$", re.IGNORECASE)


async def totals(visit: Visit) -> Response:
    store, days = visit.store.config, visit.days(3650)
    by_day = await visit.app.storage.tallies(store.id, "totals", days)
    rows: list[Sequence[object]] = [["store", "date", *COLUMNS, "cost_usd"]]
    for day in days:
        counts = Counter(by_day.get(day, {}))
        figures = [counts[name] for name in COLUMNS.values()]
        rows.append([as_text(store.name), _date(day), *figures, round(counts["cost"] / 1e6, 4)])
    return attachment(f"{store.id}-totals-{_date(days[-1])}.csv", _csv(rows), "text/csv")


async def subjects(visit: Visit) -> Response:
    store, days = visit.store.config, visit.days(90)
    counts: Counter[str] = Counter()
    for day in days:  # one at a time, as a busy shop has thousands a day
        counts.update(
            (await visit.app.storage.tallies(store.id, "subjects", range(day, day + 1))).get(day, {})
        )

    def write() -> bytes:
        return _csv([("subject", "searches"), *((as_text(name), n) for name, n in counts.most_common())])

    return attachment(
        f"{store.id}-subjects-{_date(days[-1])}.csv", await asyncio.to_thread(write), "text/csv"
    )


def as_text(text: str) -> str:
    return f"'{text}" if NOT_READ_AS_TEXT.match(text) else text


def attachment(name: str, content: bytes, media_type: str) -> Response:
    return Response(content, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, media_type)


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Text comes first in a row and is quoted, so it stays one cell even where the separator is ";"."""
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Thai


def _date(day: int) -> str:
    return rfc3339(day * DAY)[:10]
