"""Templates, the filters that word their numbers and times, and the static files."""

import zlib
from datetime import datetime
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from shopmem.plurals import plural
from shopmem.retention import in_words
from shopmem.times import DAY, HOUR, MINUTE, rfc3339

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-store",  # a browser's cache would keep a transcript past its clock
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
MEDIA_TYPES = {".css": "text/css", ".svg": "image/svg+xml"}
STATIC = {
    path.name: (path.read_bytes(), MEDIA_TYPES[path.suffix])
    for path in Path(__file__).with_name("static").iterdir()
    if path.suffix in MEDIA_TYPES
}


def duration(seconds: float, digits: int = 1) -> str:
    """Such as "24 hours" or "30 days"."""
    units = [(2 * DAY, DAY, "day"), (HOUR, HOUR, "hour"), (MINUTE, MINUTE, "minute")]
    size, unit = next(((size, unit) for least, size, unit in units if seconds >= least), (1, "second"))
    return plural(round(seconds / size, digits), unit)


@pass_context
def relative(context: Context, moment: float | str) -> str:
    ahead = _seconds(moment) - context["now"]
    if abs(ahead) < MINUTE:
        return "in under a minute" if ahead > 1 else "just now"
    return f"in {duration(ahead, 0)}" if ahead > 0 else f"{duration(-ahead, 0)} ago"


def _seconds(moment: float | str) -> float:
    return datetime.fromisoformat(moment).timestamp() if isinstance(moment, str) else moment


def _static_url(name: str) -> str:
    return f"/admin/static/{name}?v={zlib.crc32(STATIC[name][0]):x}"


templates = Environment(
    loader=PackageLoader("shopmem.web.dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals["static"] = _static_url
templates.filters |= {
    "number": "{:,}".format,
    "plural": plural,
    "duration": duration,
    "relative": relative,
    "utc": lambda moment: rfc3339(_seconds(moment))[:19] + "Z",
    "in_words": in_words,
}


def render(template: str, values: dict[str, Any], status: int) -> Response:
    return HTMLResponse(templates.get_template(template).render(values), status)


async def static_file(request: Request) -> Response:
    if request.path_params["name"] not in STATIC:
        raise HTTPException(404)
    content, media_type = STATIC[request.path_params["name"]]
    return Response(content, 200, HEADERS | {"Cache-Control": "max-age=31536000, immutable"}, media_type)
