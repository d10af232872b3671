"""Serves the widget: a small loader, and one file that holds the panel in one language.

The sources are plain ES modules. Joining them here, on first use, gives the shopper one request instead
of a chain of them, leaves nothing to mix after an upgrade, and keeps Node out of an install.
"""

import gzip
import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";$', re.MULTILINE)
INCLUDE = re.compile(r'"@include ([\w.]+)"')
COMMENT = re.compile(r"/\*\*.*?\*/|^ *//[^\n]*", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Script:
    plain: bytes
    gzipped: bytes
    etag: str

    @classmethod
    def of(cls, source: str) -> "Script":
        plain = source.encode()
        return cls(plain, gzip.compress(plain, mtime=0), f'W/"{_fingerprint(plain)}"')

    def response(self, request: Request, cache_control: str) -> Response:
        headers = {
            "Cache-Control": cache_control,
            "ETag": self.etag,
            "Vary": "Accept-Encoding",
            "Access-Control-Allow-Origin": "*",  # modules are always fetched with CORS
            "Cross-Origin-Resource-Policy": "cross-origin",
            "X-Content-Type-Options": "nosniff",
        }
        if self.etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        if re.search(r"gzip(?! *; *q=0(?:\.0*)? *(?:,|$))", request.headers.get("accept-encoding", "")):
            return Response(self.gzipped, 200, headers | {"Content-Encoding": "gzip"}, "text/javascript")
        return Response(self.plain, 200, headers, "text/javascript")


class Widget:
    """Reads its folder once, so a running server is not changed by an upgrade on disk."""

    def __init__(self, folder: Path) -> None:
        files = sorted(path for path in folder.rglob("*") if path.suffix in (".js", ".css"))
        self._sources = {
            path.relative_to(folder).as_posix(): _lean(path.read_text("utf-8")) for path in files
        }
        self.version = _fingerprint(json.dumps(self._sources).encode())
        self.languages = [path.stem for path in files if path.parent.name == "locales"]

    def loader(self) -> Script:
        return self._script(self._sources["loader.js"].replace("@version", self.version))

    def panel(self, language: str) -> Script:
        """The modules share one scope, so their top-level names differ and imports never rename."""
        sources = self._sources | {"locales/en.js": self._sources[f"locales/{language}.js"]}

        def joined(name: str) -> str:
            # A module is taken out as it goes in, so each appears once, ahead of its first user.
            return IMPORT.sub(lambda found: joined(found[1].removeprefix("./")), sources.pop(name, ""))

        return self._script(joined("panel.js"))

    def _script(self, source: str) -> Script:
        return Script.of(INCLUDE.sub(lambda found: f"`{self._sources[found[1]]}`", source))


def widget_folder() -> Path:
    """Inside the package when installed from a wheel, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / "widget" if (package / "widget").is_dir() else package.parent / "widget"


def routes() -> list[Route]:
    widget = Widget(widget_folder())
    loader_script, panel_script = widget.loader(), cache(widget.panel)

    async def loader(request: Request) -> Response:
        return loader_script.response(request, "public, max-age=600")

    async def panel(request: Request) -> Response:
        language = request.path_params["language"]
        if language not in widget.languages:
            raise HTTPException(404)
        # A page left open over an upgrade gets the new panel, which must not be kept under the old name.
        current = request.path_params["version"] == widget.version
        keep = "public, max-age=31536000, immutable" if current else "no-store"
        return panel_script(language).response(request, keep)

    return [Route("/widget.js", loader), Route("/widget/{version}/{language}.js", panel)]


def _lean(source: str) -> str:
    """Without `/** */` and whole-line comments, indentation and blank lines."""
    return "\n".join(filter(None, map(str.strip, COMMENT.sub("", source).split("\n"))))


def _fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
