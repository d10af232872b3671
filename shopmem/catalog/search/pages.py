"""Reduces the many addresses of one product page to one key."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

_PREFIX = re.compile(r"^(?:/[a-z]{2}(?:[-_][a-z]{2,4})?(?=/.))?(?:/collections/[^/]+(?=/products/))?")
# Shops without pretty addresses name the product in the query.
_PRODUCT_PARAMETERS = {"p", "id", "pid", "product", "product_id", "products_id", "id_product", "productid"}


def page_keys(url: str) -> list[str]:
    """The keys of an address, the most exact first. The host is left out: a shop often has several."""
    try:
        parts = urlsplit(url.strip()[:2000].encode(errors="replace").decode())
    except ValueError:
        return []
    path = _PREFIX.sub("", unquote(parts.path).lower().rstrip("/"))
    named = sorted(f"{key}={value}" for key, value in parse_qsl(parts.query) if key in _PRODUCT_PARAMETERS)
    route = parts.fragment.partition("?")[0].rstrip("/") if parts.fragment.startswith(("/", "!")) else ""
    return [key for key in dict.fromkeys((path + "&".join(["", *named]) + route, path)) if key]


def slug(url: str) -> str:
    """The last part of the path, which often names the product in English."""
    keys = page_keys(url)
    return re.sub(r"\.\w+$", "", keys[-1].rpartition("/")[2]) if keys else ""
