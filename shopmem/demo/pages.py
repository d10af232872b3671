"""The sample shop's pages. They know the assistant only by its script tag, as a real shop's would."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from shopmem.demo.covers import cover_of
from shopmem.demo.shop import STORE, Item, read_items, series_of, volume_of

POLICY = "default-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'"


class Pages:
    def __init__(self, origin: str) -> None:
        self._origin = origin
        newest_first = sorted(read_items(), key=lambda item: item["created"], reverse=True)
        self._items = {item["handle"]: item for item in newest_first}
        self._templates = Environment(loader=PackageLoader("shopmem.demo"), autoescape=True)

    async def home(self, request: Request) -> Response:
        shelf = request.query_params.get("shelf")
        manga = [item for item in self._items.values() if volume_of(item)]
        goods = [item for item in self._items.values() if not volume_of(item)]
        latest = [item for item in manga if item is next(m for m in manga if series_of(m) == series_of(item))]
        shelves = {"manga": {"All manga": manga}, "goods": {"Figures and goods": goods}}
        front = {"Latest volumes": latest[:10], "Figures and goods": goods[:10]}
        return self._page(request, "home.html", shelves=shelves.get(shelf or "", front), hero=not shelf)

    async def product(self, request: Request) -> Response:
        item = self._item(request)
        related = [other for other in self._items.values() if other["title"][:7] == item["title"][:7]]
        related.remove(item)
        return self._page(request, "product.html", item=item, shelves={"From the same series": related[:10]})

    async def cover(self, request: Request) -> Response:
        drawing = self._templates.get_template("cover.svg").render(cover_of(self._item(request)))
        return Response(drawing, headers={"Cache-Control": "max-age=3600"}, media_type="image/svg+xml")

    def _item(self, request: Request) -> Item:
        if item := self._items.get(request.path_params["handle"]):
            return item
        raise HTTPException(404)

    def _page(self, request: Request, template: str, **values: Any) -> Response:
        # `localhost` is another origin, with other storage, so the visitor would be forgotten at each link.
        if request.url.hostname == "localhost":
            return RedirectResponse(self._origin + request.url.path)
        html = self._templates.get_template(template).render(values, store=STORE)
        return HTMLResponse(html, headers={"Content-Security-Policy": POLICY})


def routes(origin: str) -> list[BaseRoute]:
    pages = Pages(origin)
    return [
        Route("/", pages.home),
        Route("/products/{handle}", pages.product),
        Route("/covers/{handle}.svg", pages.cover),
        Mount("/demo/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
