"""The routes behind the admin token. Their code is imported on first use, so shoppers never pay for it."""

from functools import cached_property

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from shopmem.app import App
from shopmem.config import admin_token
from shopmem.schedule import Jobs
from shopmem.web.gate import Gate, TokenGate


class LazyDashboard:
    def __init__(self, app: App, gate: Gate) -> None:
        self._app, self._gate = app, gate

    @cached_property
    def _site(self) -> ASGIApp:
        from shopmem.web.dashboard import build_dashboard

        return build_dashboard(self._app, self._gate)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._site(scope, receive, send)


def dashboard_route(app: App, gate: Gate) -> Route:
    return Route("/admin{rest:path}", LazyDashboard(app, gate))


def routes(app: App, jobs: Jobs) -> list[Route]:
    token = admin_token()
    if not token:
        return []
    gate = TokenGate(app, token)

    async def metrics(request: Request) -> Response:
        await gate.admit(request)
        from shopmem.web.metrics import exposition

        return await exposition(app, jobs)

    return [Route("/metrics", metrics), dashboard_route(app, gate)]
