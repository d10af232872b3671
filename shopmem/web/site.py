"""All the routes, as one ASGI application."""

from collections.abc import Sequence
from http import HTTPStatus

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from shopmem.app import App
from shopmem.errors import StorageUnavailable
from shopmem.schedule import Jobs
from shopmem.web import api, assets, owner, webhooks
from shopmem.web.probe import probe
from shopmem.web.refusals import Json, Refusal, refusal_for


def build_site(app: App, jobs: Jobs, extra_routes: Sequence[BaseRoute] = ()) -> Starlette:
    async def health(request: Request) -> Response:
        stores = {}
        for name, store in app.stores.items():
            status = store.catalog.status()
            age = None if status.synced_at is None else round(app.now() - status.synced_at)
            stores[name] = {"products": status.products, "catalog_age_seconds": age}
        return Json(
            {"status": "ok" if jobs.ready else "importing", "stores": stores}, 200 if jobs.ready else 503
        )

    routes = [
        *api.routes(app),
        *webhooks.routes(app),
        Route("/healthz", health),
        Route("/healthz/stream", probe),
        *assets.routes(),
        *extra_routes,
        *owner.routes(app, jobs),
    ]
    return Starlette(
        routes=routes, exception_handlers=dict.fromkeys([HTTPException, Refusal, StorageUnavailable], _refuse)
    )


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code = HTTPStatus(error.status_code).name.lower()
        error = Refusal(error.status_code, code, error.detail, dict(error.headers or {}))
    return refusal_for(error).response()
