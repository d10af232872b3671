"""Every error that a caller sees, in one shape."""

from collections import Counter
from typing import Any

import orjson
from starlette.responses import Response

from shopmem.errors import FactRefused, SessionEnded, StorageUnavailable
from shopmem.logs import log

failures: Counter[str] = Counter()  # by cause, for /metrics


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return orjson.dumps(content)


class Refusal(Exception):
    def __init__(self, status: int, code: str, message: str, headers: dict[str, str] | None = None) -> None:
        self.status, self.headers = status, headers
        self.body = {"error": {"code": code, "message": message}}

    def response(self) -> Response:
        return Json(self.body, self.status, self.headers)


def refusal_for(error: Exception) -> Refusal:
    """Call it while handling the error, so that a bug is logged with its frames."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, SessionEnded):
        return Refusal(401, "session_ended", str(error), {"WWW-Authenticate": "Bearer"})
    if isinstance(error, FactRefused):
        return Refusal(422, "fact_refused", str(error))
    if isinstance(error, StorageUnavailable):
        failures["storage"] += 1
        log.error("storage.unavailable", reason=str(error))
        message = "The server cannot reach its storage, or its disk is full. Try again shortly."
        return Refusal(503, "storage_unavailable", message, {"Retry-After": "5"})
    failures["bug"] += 1
    log.exception("request.failed")
    return Refusal(500, "internal_error", "Something went wrong on the server.")
