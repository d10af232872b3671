"""What every page goes through: the gate, the check on forms, and errors as pages."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from shopmem.app import App
from shopmem.store import Store
from shopmem.times import day_of
from shopmem.web.dashboard.rendering import HEADERS, render
from shopmem.web.gate import Gate, LoopbackGate, same
from shopmem.web.guards import read_body
from shopmem.web.refusals import Refusal, refusal_for


@dataclass(slots=True)
class Visit:
    app: App
    gate: Gate
    request: Request
    form_secret: str | None = None  # None until the gate has admitted it
    form: dict[str, str] = field(default_factory=dict)

    @property
    def store(self) -> Store:
        """The one in the path, or else the only one."""
        name = self.request.path_params.get("store") or next(iter(self.app.stores))
        if store := self.app.stores.get(name):
            return store
        raise Refusal(404, "unknown_store", "There is no such store.")

    @property
    def base(self) -> str:
        return f"/admin/stores/{self.store.config.id}"

    def days(self, longest: int) -> range:
        """The chosen period, which ends today."""
        tomorrow = day_of(self.app.now()) + 1
        return range(tomorrow - min(self.number("days") or 30, longest), tomorrow)

    def number(self, name: str) -> int:
        text = self.query(name)
        return int(text) if text.isdecimal() and len(text) < 16 else 0

    def query(self, name: str) -> str:
        return self.request.query_params.get(name, "")

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        shared = {
            "now": self.app.now(),
            "stores": self.app.stores,
            "form_secret": self.form_secret,
            "demo": isinstance(self.gate, LoopbackGate),
        }
        return render(template, shared | values, status)

    def store_page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        return self.page(template, status, store=self.store.config, base=self.base, **values)


Page = Callable[[Visit], Awaitable[Response]]


def redirect(path: str) -> Response:
    return RedirectResponse(path, 303)


class Guard:
    def __init__(self, app: App, gate: Gate) -> None:
        self._app, self._gate = app, gate

    def __call__(self, page: Page, public: bool = False) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            visit = Visit(self._app, self._gate, request)
            try:
                if not public:
                    visit.form_secret = await self._gate.admit(request)
                if request.method == "POST":
                    await _read_form(visit)
                response = await page(visit)
            except Exception as error:  # noqa: BLE001 - the edge
                response = _refused(visit, refusal_for(error))
            response.headers.update(HEADERS)
            return response

        return endpoint


async def _read_form(visit: Visit) -> None:
    visit.form = dict(parse_qsl((await read_body(visit.request)).decode(errors="replace")))
    # "same-site" is refused too: the shop's own pages, with all their scripts, are often on this site.
    foreign = visit.request.headers.get("sec-fetch-site", "same-origin") != "same-origin"
    if foreign or (visit.form_secret and not same(visit.form.get("secret", ""), visit.form_secret)):
        raise Refusal(403, "stale_form", "That form is out of date. Go back, reload the page and try again.")


def _refused(visit: Visit, refusal: Refusal) -> Response:
    message, request = refusal.body["error"]["message"], visit.request
    if refusal.status in (401, 429):
        tried = "token" in visit.form or refusal.status == 429
        wanted = request.url.path if request.method == "GET" else visit.form.get("next", "")
        response = visit.page("sign_in.html", refusal.status, problem=tried and message, next=wanted)
    else:
        response = visit.page("refused.html", refusal.status, message=message)
    response.headers.update(refusal.headers or {})
    return response
