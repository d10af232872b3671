"""What `init` works out from the source, so that it need not ask."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from contextlib import suppress
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from catalog_adapters import Product, Source
from shopmem.cli.catalog_reading import given
from shopmem.config import origin_of

SAMPLE = 2000
# Japanese also writes with Han characters, so kana are looked for first.
SCRIPTS = {"th": "[ก-๛]", "ja": "[ぁ-ヿ]", "ko": "[가-힣]", "zh": "[一-鿿]", "ru": "[а-я]", "ar": "[ء-ي]"}
COMMON_WORDS = {
    "en": "the and with for your of is",
    "de": "der die das und mit für ist aus",
    "es": "el los las con para y del tu",
    "fr": "le les et avec pour des du est",
    "it": "il di con per e della è",
    "pt": "com para e do da não um uma",
    "nl": "het een en met voor van",
    "vi": "và của cho với là sản",
    "id": "dan yang dengan untuk dari",
}


def suggested_id(table: dict[str, Any], taken: Container[str]) -> str:
    """From the shop's name or address if one was given. A file's name says little."""
    addresses = [table.get("shop_url", ""), *table.get("origins", []), table["catalog"]["source"]]
    hosts = (re.match(r"https?://(?:www\.|shop\.|store\.)?([a-z][\w-]*)\.", url, re.I) for url in addresses)
    names = [table.get("name", ""), *(host[1] for host in hosts if host), "shop"]
    base = next(filter(None, ("-".join(re.findall(r"[a-z0-9]+", name.lower()))[:40] for name in names)))
    return next(name for n in count(1) if (name := base if n == 1 else f"{base}-{n}") not in taken)


class Clues:
    """Reads the whole source, so that a fault shows now, and looks closely at the start of it."""

    def __init__(self, products: Iterable[Product], source: Source) -> None:
        self.source = source
        self.sites, self._currencies, self._languages = Counter[str](), Counter[str](), Counter[str]()
        for seen, product in enumerate(products):
            if seen < SAMPLE:
                self._currencies.update(filter(None, [product.currency]))
                self._languages.update(
                    _languages(" ".join([product.title, product.description[:300], *product.tags]))
                )
                with suppress(ValueError):
                    self.sites[origin_of(product.url or "")] += 1

    def defaults(self, store_id: str) -> dict[str, Any]:
        site = self.source.shop_url or _commonest(self.sites)
        host = site and (urlsplit(site).hostname or "").removeprefix("www.")
        return given(
            name=self.source.report.shop_name or (host if store_id == "shop" else None) or _as_name(store_id),
            origins=site and [origin_of(site)],
            language=_commonest(self._languages) or "en",
            currency=_commonest(self._currencies),
            shop_url=site,
        )


def _languages(text: str) -> list[str]:
    text = text.lower()
    if by_script := [code for code, letters in SCRIPTS.items() if re.search(letters, text)]:
        return by_script[:1]
    words = set(text.split())
    scores = {code: len(words & set(common.split())) for code, common in COMMON_WORDS.items()}
    return [code for code, score in scores.items() if score and score == max(scores.values())]


def _commonest(counts: Counter[str]) -> str | None:
    return max(counts, key=counts.__getitem__, default=None)


def _as_name(store_id: str) -> str:
    return "Our shop" if re.fullmatch(r"shop(-\d+)?", store_id) else re.sub("[-_]", " ", store_id).title()
