"""The pre-launch check. It changes no shopper's data, and is safe beside a running server."""

import time
from pathlib import Path

from shopmem.app import App, open_app
from shopmem.config import load_config
from shopmem.doctor import data, reach, stores
from shopmem.doctor.finding import Finding
from shopmem.errors import ShopmemError
from shopmem.times import Now


async def examine(config_path: Path, now: Now = time.time) -> list[Finding]:
    findings = []
    try:
        config = load_config(config_path)
        findings.append(Finding("ok", "config", f"{config_path} is valid."))
        async with open_app(config, now) as app:
            findings += await _checks(app)
    except ShopmemError as error:
        if not config_path.exists():
            raise  # a slip in the command, not a fault in the set-up
        findings.append(Finding("fail", "start-up" if findings else "config", str(error)))
    return findings


async def _checks(app: App) -> list[Finding]:
    findings = [
        data.disk(app.config),
        *(Finding("warn", "storage", risk) for risk in await app.storage.risks()),
    ]
    for store in app.stores.values():
        findings += [stores.catalog(store, app.now()), stores.origins(store.config, app.config.public_url)]
    if app.config.model:
        findings.append(await reach.model(app, app.config.model))
    findings += [await reach.public_url(app.config), reach.dashboard_token()]
    return findings + await data.clocks(app)
