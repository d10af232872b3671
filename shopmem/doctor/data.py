"""Whether data ends when it should, and whether there is room to keep and to scrub it."""

import fcntl
import shutil

from shopmem import retention
from shopmem.app import App
from shopmem.config import Config
from shopmem.doctor.finding import Finding
from shopmem.times import format_duration

LEAST_ROOM = 50_000_000


def disk(config: Config) -> Finding:
    database = config.database
    held = database.stat().st_size if database.exists() else 0
    if held and config.redis_url:
        return Finding("fail", "disk", f"With redis_url set, nothing in {database}* ever expires; delete it.")
    free, needed = shutil.disk_usage(config.data_dir).free, 2 * held + LEAST_ROOM
    detail = f"{config.data_dir} has {free / 1e6:,.0f} MB free"
    if free < needed:
        return Finding("fail", "disk", f"{detail}, and a scrub can need {needed / 1e6:,.0f} MB; make room.")
    if config.data_dir.stat().st_mode & 0o004:
        return Finding("warn", "disk", f"{detail}, but every user can read it; run `chmod 700` on it.")
    return Finding("ok", "disk", f"{detail}.")


async def clocks(app: App) -> list[Finding]:
    """Between two runs some data is always waiting, so a reconciler on schedule is given until its next."""
    now, standing = app.now(), await app.standing()
    on_schedule = standing.on_schedule and (bool(app.config.redis_url) or _server_is_running(app.config))
    findings, waiting = [_reconciler(app, standing, on_schedule)], 0
    for store, memory in (await app.memories()).items():
        overdue = await app.storage.overdue(store, memory.clocks.cutoffs(now))
        if on_schedule and overdue.seconds <= standing.grace:
            waiting += overdue.counts.total
        elif overdue.counts.total:
            late = f"{retention.in_words(overdue.counts)}, by up to {format_duration(overdue.seconds)}"
            findings.append(Finding("fail", f"{store}: overdue", f"{late}; run `shopmem reconcile`."))
    if len(findings) == 1:
        detail = f"Nothing; expired since the last run: {waiting:,}." if waiting else "Nothing."
        findings.append(Finding("ok", "overdue", detail))
    return findings


def _reconciler(app: App, standing: retention.Standing, on_schedule: bool) -> Finding:
    if not standing.last:
        return Finding("warn", "reconciler", "It has not run yet; it starts with `shopmem serve`.")
    ran = f"Last ran {format_duration(round(app.now() - standing.last.at))} ago"
    if not on_schedule:
        return Finding("warn", "reconciler", f"{ran}, and is not on schedule; is `shopmem serve` running?")
    if standing.scrub_is_late:
        return Finding(
            "fail", "reconciler", f"{ran}, but the scrub is late; look for scrub.failed in the log."
        )
    if standing.interval > min(store.retention.transcript for store in app.config.stores.values()):
        return Finding("warn", "reconciler", f"{ran}; reconcile_every is longer than a transcript's clock.")
    return Finding("ok", "reconciler", f"{ran}, and runs every {format_duration(standing.interval)}.")


def _server_is_running(config: Config) -> bool:
    try:
        with config.server_lock.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
