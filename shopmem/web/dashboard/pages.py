"""The pages that show a store, and the list of stores."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from starlette.responses import Response

from shopmem import retention
from shopmem.store import Store
from shopmem.times import MINUTE
from shopmem.web.dashboard import charts, transcripts
from shopmem.web.dashboard.transcripts import LATEST_TURNS
from shopmem.web.dashboard.visits import Visit, redirect

PERIODS = (7, 30, 90)
WEEK = 7
TOP = 8
PAGE = 20
RUNS = 72


async def home(visit: Visit) -> Response:
    app = visit.app
    if len(app.stores) == 1:
        return await overview(visit)
    week, rows = visit.days(WEEK), []
    for name, store in app.stores.items():
        totals = charts.summed(await app.storage.tallies(name, "totals", week), week)
        figures = [measure.text(measure.value(totals)) for measure in charts.BY_STORE]
        rows.append((store.config, store.catalog.status(), figures))
    return visit.page("stores.html", rows=rows, measures=charts.BY_STORE, standing=await visit.app.standing())


async def overview(visit: Visit) -> Response:
    store, days, storage = visit.store, visit.days(max(PERIODS)), visit.app.storage
    by_day = await storage.tallies(store.config.id, "totals", range(days.start - len(days), days.stop))
    # A busy shop has thousands of subjects a day, so their period stays short.
    subjects = await storage.tallies(store.config.id, "subjects", days[-WEEK:])
    budget = store.limits.daily_budget_usd
    return visit.store_page(
        "overview.html",
        periods=PERIODS,
        days=len(days),
        charts=[
            charts.chart(measure, by_day, days, budget if measure is charts.SPEND else 0)
            for measure in charts.BY_DAY
        ],
        budget=charts.SPEND.text(budget),
        subjects=(await asyncio.to_thread(charts.summed, subjects, days)).most_common(TOP),
        misses=transcripts.misses(await store.memory.recent_turns(LATEST_TURNS))[:TOP],
        standing=await visit.app.standing(),
        catalog=store.catalog.status(),
        model_paused=store.claude and store.claude.model.breaker.is_open,
    )


async def conversations(visit: Visit) -> Response:
    said = await visit.store.memory.recent_turns(LATEST_TURNS)
    only_missed = visit.query("show") == "missed"
    found = [each for each in transcripts.conversations(said) if each.missed or not only_missed]
    skip = min(visit.number("skip"), max(0, len(found) - 1) // PAGE * PAGE)
    return visit.store_page(
        "conversations.html",
        conversations=found[skip : skip + PAGE],
        total=len(found),
        skip=skip,
        page=PAGE,
        only_missed=only_missed,
        cut_at=len(said) == LATEST_TURNS and LATEST_TURNS,
        misses=transcripts.misses(said)[: 2 * PAGE],
        titles=titles_in(visit.store),
    )


async def privacy(visit: Visit) -> Response:
    memory, storage = visit.store.memory, visit.app.storage
    runs = [(run, run.stores.get(memory.store)) for run in await retention.history(storage, RUNS)]
    return visit.store_page(
        "privacy.html",
        standing=await visit.app.standing(),
        overdue=await storage.overdue(memory.store, memory.clocks.cutoffs(visit.app.now())),
        runs=runs,
        slots=RUNS,
        most=max((figures.gone.total for _, figures in runs if figures), default=0),
        erased="erased" in visit.request.query_params,
    )


async def setup(visit: Visit) -> Response:
    store, asked_at = visit.store, visit.number("asked") / 1000
    status, source = store.catalog.status(), store.config.catalog.source
    waiting = (status.synced_at or 0) < asked_at > visit.app.now() - MINUTE
    response = visit.store_page(
        "setup.html",
        catalog=status,
        # A feed's address can hold a key.
        source=Path(source).name if Path(source).is_absolute() else urlsplit(source).hostname,
        busy=status.syncing or waiting,
        server=(visit.app.config.public_url or str(visit.request.base_url)).rstrip("/"),
        model=visit.app.config.model,
        budget=charts.SPEND.text(store.limits.daily_budget_usd),
    )
    if status.syncing or waiting:
        response.headers["Refresh"] = "3"
    return response


async def sync(visit: Visit) -> Response:
    await visit.store.catalog.request_sync()
    return redirect(f"{visit.base}/setup?asked={int(visit.app.now() * 1000)}")


def titles_in(store: Store | None) -> Callable[[Sequence[str]], list[str]]:
    index = store.catalog.index if store else None
    return lambda ids: [product.title for product in index.products(ids)] if index else []
