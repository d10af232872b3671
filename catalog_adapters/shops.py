"""Finds a live shop's API from whichever of its addresses the owner gave."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from catalog_adapters.report import Refused, SourceError
from catalog_adapters.source import Source

API_PATH = re.compile(r"/wp-json(/.*)?$|/api/[\w-]+/graphql.*")
FILE_PATH = re.compile(r"\.(csv|tsv|txt|xml|rss|atom|jsonl?|ndjson|xlsx?|ods|gz)$", re.I)
TURNED_AWAY = (401, 402, 403, 429, 430, 503)


def find_shop(source: Source, answers_at: Callable[[str], bool]) -> str | None:
    """The address at which the platform's API answers, if there is one."""
    for address in _addresses(source):
        try:
            if answers_at(address):
                return address
        except Refused as refusal:
            if refusal.status in TURNED_AWAY:
                source.shared.setdefault("refusal", refusal)  # the cause to give if nothing else works
    return None


def no_shop(source: Source, platform: str) -> SourceError:
    refusal: SourceError | None = source.shared.get("refusal")
    return refusal or SourceError(f"{source.name} is not an open {platform} shop; check the address.")


def _addresses(source: Source) -> Iterator[str]:
    """A shop may live in a folder of its site, and people paste the address of any of its pages."""
    if not source.is_url:
        return
    try:
        parts = urlsplit(source.location)
    except ValueError:
        return  # the download says what is wrong with it
    site, path = f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/")
    if API_PATH.search(path) or "rest_route=/wc/" in parts.query or not (path or parts.query):
        yield site + API_PATH.sub("", path)
    elif not FILE_PATH.search(path) and source.is_web_page:
        yield from dict.fromkeys([site + path, site + "/".join(path.split("/")[:2]), site])
