"""Whether each store has something to sell, and a page that may ask for it."""

from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from shopmem.config import StoreConfig, origin_of
from shopmem.doctor.finding import Finding
from shopmem.store import Store
from shopmem.times import DAY, MINUTE, format_duration

OLD_FILE = 30 * DAY
LOOPBACK = ("localhost", "127.0.0.1", "::1")


def catalog(store: Store, now: float) -> Finding:
    found = partial(Finding, check=f"{store.config.id}: catalog")
    status, source = store.catalog.status(), store.config.catalog.source
    if status.error:
        return found("fail", detail=f"The last sync failed: {status.error}")
    if not (status.products and status.synced_at):
        return found("fail", detail="Nothing has been imported; run `shopmem sync`.")
    summary = f"{status.products:,} products, synced {format_duration(round(now - status.synced_at))} ago"
    changed_at = status.synced_at  # a URL may have changed at any time since
    if Path(source).is_absolute():
        if not Path(source).exists():
            return found("fail", detail=f"{source} does not exist; put it back, or change `source`.")
        changed_at = Path(source).stat().st_mtime
        if changed_at < status.synced_at:
            if now - changed_at < OLD_FILE:
                return found("ok", detail=f"{summary}; the file has not changed since.")
            age = format_duration(now - changed_at)
            return found("warn", detail=f"{summary}, from a file {age} old; are its prices still right?")
    if now - changed_at > 2 * store.config.catalog.sync_every + MINUTE:
        return found("fail", detail=f"{summary}, and out of date; start the server or run `shopmem sync`.")
    return found("ok", detail=f"{summary}.")


def origins(store: StoreConfig, public_url: str | None) -> Finding:
    found = partial(Finding, check=f"{store.id}: origins")
    if not store.origins:
        return found("fail", detail='No page may use the widget; set origins = ["https://your.shop"].')
    server = urlsplit(public_url or "")
    secure = [origin for origin in store.origins if origin.startswith("https:")]
    if secure and server.scheme == "http" and server.hostname not in LOOPBACK:
        return found("fail", detail=f"Browsers stop {secure[0]} from calling an http public_url; use https.")
    if store.shop_url and (shop := origin_of(store.shop_url)) not in store.origins:
        return found("warn", detail=f"{shop} is the shop_url but may not use the widget; add it to origins.")
    return found("ok", detail=", ".join(store.origins))
