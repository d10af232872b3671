"""The only module that speaks HTTP: downloads, and the requests of live shops."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from catalog_adapters.report import Refused, SourceError
from catalog_adapters.source import Source

TIMEOUT = 30.0  # for each wait on the network
DEADLINE = 900.0  # for one whole answer, however steadily it drips
ATTEMPTS = 5
LONGEST_PAUSE = 120.0
FIRST_PAUSE = 1.0
MAX_ANSWER = 100_000_000
PASSING = (429, 500, 502, 503, 504)
ADVICE = {
    401: "it needs a password or a valid token",
    402: "the shop is frozen",
    403: "it refuses this server, so allow it in the shop's firewall or use an export",
    404: "check the address",
    429: "it is limiting requests, so sync less often",
    430: "it refuses this server, so use a token or an export",
}


def pauses() -> Iterator[float]:
    """Seconds to wait after each failed attempt but the last."""
    return (FIRST_PAUSE * 2**attempt for attempt in range(ATTEMPTS - 1))


class Web:
    def __init__(self, source: Source, secret_headers: Mapping[str, str] | None = None) -> None:
        if "client" not in source.shared:
            client = httpx2.Client(timeout=TIMEOUT, headers={"User-Agent": "shopmem"})
            source.shared["client"] = source.cleanup.enter_context(client)
        self._client: httpx2.Client = source.shared["client"]
        self._name, self._secret_headers = source.name, secret_headers or {}

    def json(
        self, url: str, *, query: Mapping[str, str | int] | None = None, body: object = None
    ) -> tuple[Any, Mapping[str, str]]:
        """GETs, or POSTs a body. Returns the answer and its headers."""
        content = bytearray()
        url = str(httpx2.URL(url).copy_merge_params(query)) if query else url
        with self.answer(url, body) as response:
            for block in self.blocks(response):
                content += block
                if len(content) > MAX_ANSWER:
                    raise SourceError(f"{self._name} sent a page of over 100 MB.")
        try:
            return json.loads(content), response.headers
        except (ValueError, RecursionError):
            raise Refused(
                f"{self._name} did not answer with JSON; is the shop open to visitors?", 200
            ) from None

    def new_items(self, page: object, seen: set[object]) -> list[dict[str, Any]]:
        """The items of a page whose ids are not yet in `seen`, to which they are added."""
        if not isinstance(page, list) or not all(isinstance(item, dict) for item in page):
            raise SourceError(f"{self._name} answered with something other than products; try again later.")
        new = [item for item in page if str(item.get("id")) not in seen]
        seen.update(str(item.get("id")) for item in new)
        return new

    def blocks(self, response: httpx2.Response) -> Iterator[bytes]:
        deadline = time.monotonic() + DEADLINE
        for block in response.iter_bytes():
            if time.monotonic() > deadline:
                raise httpx2.ReadTimeout("too slow")
            yield block

    @contextmanager
    def answer(self, url: str, body: object = None) -> Iterator[httpx2.Response]:
        try:
            with closing(self._patiently(url, body)) as response:
                if not response.is_success:
                    status = response.status_code
                    advice = ADVICE.get(status, "try again later")
                    raise Refused(
                        f"{self._name} answered {status} {response.reason_phrase}; {advice}.", status
                    )
                yield response
        except httpx2.TimeoutException:
            raise SourceError(f"{self._name} took too long to answer; try again later.") from None
        except (httpx2.ConnectError, httpx2.InvalidURL, httpx2.UnsupportedProtocol, UnicodeError) as error:
            raise SourceError(f"{self._name} cannot be reached ({error}); check the address.") from None
        except httpx2.HTTPError:
            raise SourceError(
                f"{self._name} broke off before the end of its answer; try again later."
            ) from None

    def _patiently(self, url: str, body: object) -> httpx2.Response:
        for pause in pauses():
            try:
                response = self._following(url, body)
            except (httpx2.RemoteProtocolError, httpx2.ReadError):  # a kept connection that the server closed
                pass
            else:
                pause = _retry_after(response.headers.get("Retry-After", ""), pause)
                if response.status_code not in PASSING or pause > LONGEST_PAUSE:
                    return response
                response.close()
            time.sleep(pause)
        return self._following(url, body)

    def _following(self, url: str, body: object) -> httpx2.Response:
        """The client's own redirects would carry a token to any host, and turn a POST into a GET."""
        home = target = httpx2.URL(url)
        for _ in range(10):
            at_home = (target.scheme, target.netloc) == (home.scheme, home.netloc)
            if self._secret_headers and not at_home:
                elsewhere = f"{target.scheme}://{target.netloc.decode()}"
                raise SourceError(
                    f"{self._name} redirects to {elsewhere}; if that is the shop, give that address."
                )
            method = "GET" if body is None else "POST"
            request = self._client.build_request(method, target, json=body, headers=self._secret_headers)
            response = self._client.send(request, stream=True)
            if not response.has_redirect_location:
                return response
            response.close()
            target = target.join(response.headers["Location"])
        raise SourceError(f"{self._name} redirects in a loop; check the address.")


def _retry_after(header: str, default: float) -> float:
    """It is seconds, which Shopify writes as 2.0, or a date."""
    try:
        seconds = (
            float(header) if header[:1].isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
        )
    except ValueError:
        return default
    return max(seconds, 0)


def download(source: Source) -> Iterator[bytes]:
    web = Web(source)
    with web.answer(source.location) as response:
        if "next" in response.links and "json" in response.headers.get("Content-Type", ""):
            source.report.incomplete = f"{source.name} is only the first of several pages."
        yield from web.blocks(response)
