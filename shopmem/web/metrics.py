"""/metrics. Counters are this process's own since it started; gauges are read from storage at each scrape."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import accumulate
from typing import get_args

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, ProcessCollector, generate_latest
from starlette.responses import Response

from shopmem.app import App
from shopmem.errors import StorageUnavailable
from shopmem.memory.totals import LATENCY_BOUNDS, Meter
from shopmem.records import HintUse, Outcome, ResponderName
from shopmem.schedule import Jobs
from shopmem.store import Store
from shopmem.times import day_of
from shopmem.web.refusals import failures

HELP = {
    "turns_total": "Turns saved, by who answered.",
    "conversations_total": "Turns that followed 30 minutes of silence, or none at all.",
    "searches_total": "Turns that searched, by outcome.",
    "hints_total": "Turns, by what became of the remembered subject.",
    "returning_helped_total": "Visits whose first search came from the remembered subject.",
    "actions_total": "Clicks on cards, and adds to the cart.",
    "model_tokens_total": "Tokens that the model read and wrote.",
    "model_cost_usd_total": "What the model cost.",
    "model_spent_today_usd": "Today's spend, in UTC, by all servers.",
    "model_budget_usd": "The daily budget.",
    "model_paused": "1 while calls to the model are paused after repeated outages.",
    "turn_duration_seconds": "From a message to its whole reply.",
    "catalog_products": "Products in the live catalog.",
    "catalog_last_success_timestamp_seconds": "When the catalog was last found current.",
    "catalog_sync_failed": "1 if the last sync failed.",
    "retention_expired_total": "Records that this server's reconciler deleted.",
    "retention_overdue_records": "Records past their clock that are still stored.",
    "retention_overdue_seconds": "How long the oldest of them has been past it.",
    "retention_interval_seconds": "reconcile_every.",
    "retention_last_success_timestamp_seconds": "When the last completed reconcile began; 0 if none has.",
    "retention_last_duration_seconds": "How long it took.",
    "scrub_last_success_timestamp_seconds": "When the last completed scrub began; 0 if none has.",
    "job_failures_total": "Runs of a background job that failed.",
    "storage_up": "1 if this scrape could read the storage.",
    "request_failures_total": "Requests that failed on the server's side; a full disk counts as storage.",
}


class Scrape:
    def __init__(self) -> None:
        self._families: dict[str, Metric] = {}

    def add(self, name: str, value: float, part: str = "", /, **labels: str) -> None:
        """`part` is a histogram's suffix."""
        if name not in self._families:
            kind = "histogram" if part else "counter" if name.endswith("_total") else "gauge"
            self._families[name] = Metric(f"shopmem_{name.removesuffix('_total')}", HELP[name], kind)
        self._families[name].add_sample(f"shopmem_{name}{part}", labels, value)

    def collect(self) -> Iterable[Metric]:
        return [*self._families.values(), *ProcessCollector(registry=None).collect()]


async def exposition(app: App, jobs: Jobs) -> Response:
    scrape = Scrape()
    for name, store in app.stores.items():
        _turns(scrape, name, store.memory.meter)
        _catalog(scrape, name, store)
    for job in ("retention", "scrub", "catalog"):
        scrape.add("job_failures_total", jobs.failures[job], task=job)
    for cause in ("storage", "bug"):
        scrape.add("request_failures_total", failures[cause], cause=cause)
    try:
        await _retention(scrape, app, jobs)
        await _spending(scrape, app)
        scrape.add("storage_up", 1)
    except StorageUnavailable:  # the rest is most wanted just then
        scrape.add("storage_up", 0)
    return Response(generate_latest(scrape), 200, {"Cache-Control": "no-store"}, CONTENT_TYPE_PLAIN_0_0_4)


def _turns(scrape: Scrape, store: str, meter: Meter) -> None:
    totals = meter.totals
    for responder in get_args(ResponderName):
        scrape.add("turns_total", totals[f"responder.{responder}"], store=store, responder=responder)
    for outcome in get_args(Outcome):
        if outcome != "none":
            scrape.add("searches_total", totals[f"outcome.{outcome}"], store=store, outcome=outcome)
    for use in get_args(HintUse):
        scrape.add("hints_total", totals[f"hint.{use}"], store=store, use=use)
    for action in ("clicks", "cart_adds"):
        scrape.add("actions_total", totals[action], store=store, action=action)
    for direction in ("input", "output"):
        scrape.add("model_tokens_total", totals[f"{direction}_tokens"], store=store, direction=direction)
    for name in ("conversations", "returning_helped"):
        scrape.add(f"{name}_total", totals[name], store=store)
    scrape.add("model_cost_usd_total", totals["cost"] / 1e6, store=store)

    bounds = [*(str(bound / 1000) for bound in LATENCY_BOUNDS), "+Inf"]
    for bound, turns in zip(bounds, accumulate(meter.latencies), strict=True):
        scrape.add("turn_duration_seconds", turns, "_bucket", store=store, le=bound)
    scrape.add("turn_duration_seconds", totals["turns"], "_count", store=store)
    scrape.add("turn_duration_seconds", totals["latency_ms"] / 1000, "_sum", store=store)


def _catalog(scrape: Scrape, name: str, store: Store) -> None:
    status = store.catalog.status()
    scrape.add("catalog_products", status.products, store=name)
    scrape.add("catalog_last_success_timestamp_seconds", status.synced_at or 0, store=name)
    scrape.add("catalog_sync_failed", bool(status.error), store=name)


async def _retention(scrape: Scrape, app: App, jobs: Jobs) -> None:
    standing = await app.standing()
    scrape.add("retention_interval_seconds", standing.interval)
    scrape.add("retention_last_success_timestamp_seconds", standing.last.at if standing.last else 0)
    scrape.add("retention_last_duration_seconds", standing.last.duration_ms / 1000 if standing.last else 0)
    scrape.add("scrub_last_success_timestamp_seconds", standing.scrubbed_at)
    for store, memory in (await app.memories()).items():
        overdue = await app.storage.overdue(store, memory.clocks.cutoffs(app.now()))
        scrape.add("retention_overdue_seconds", overdue.seconds, store=store)
        for kind, count in asdict(overdue.counts).items():
            scrape.add("retention_overdue_records", count, store=store, kind=kind)
            scrape.add("retention_expired_total", jobs.expired[store, kind], store=store, kind=kind)


async def _spending(scrape: Scrape, app: App) -> None:
    today = day_of(app.now())
    for name, store in app.stores.items():
        if store.claude:
            totals = (await app.storage.tallies(name, "totals", range(today, today + 1))).get(today, {})
            scrape.add("model_spent_today_usd", totals.get("cost", 0) / 1e6, store=name)
            scrape.add("model_budget_usd", store.limits.daily_budget_usd, store=name)
            scrape.add("model_paused", store.claude.model.breaker.is_open, store=name)
