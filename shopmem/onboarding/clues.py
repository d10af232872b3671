"""What `init` works out from the source, so that it need not ask."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from urllib.parse import urlsplit

from catalog_adapters import Product, Report
from shopmem.config import origin_of

SAMPLE = 2000
NO_NAME = "Our shop"
# Japanese also writes with Han characters, so kana are looked for first.
SCRIPTS = {"th": "[ก-๛]", "ja": "[ぁ-ヿ]", "ko": "[가-힣]", "zh": "[一-鿿]", "ru": "[а-я]", "ar": "[ء-ي]"}
COMMON_WORDS = {
    "en": "the and with for your of is this from in",
    "de": "der die das und mit für ist aus von preis",
    "es": "el los las con para y del de en precio",
    "fr": "le les et avec pour des du de en prix",
    "it": "il di con per e della è del una prezzo",
    "pt": "com para e do da de não um uma preço",
    "nl": "het een en met voor van de is zijn prijs",
    "vi": "và của cho với là sản phẩm có được giá",
    "id": "dan yang dengan untuk dari ini di dalam bahan harga",
}


def suggested_id(names: Iterable[str | None], taken: Container[str]) -> str:
    """From the first of the shop's names or addresses that gives one. A file's name says little."""
    plain = (
        re.sub(r"^https?://(?:www\.|shop\.|store\.)?([a-z][\w-]*(?=\.))?.*", r"\1", n or "") for n in names
    )
    slugs = ("-".join(re.findall(r"[a-z0-9]+", name.lower()))[:40] for name in plain if name.isascii())
    base = next(filter(None, slugs), "shop")
    return next(name for n in count(1) if (name := base if n == 1 else f"{base}-{n}") not in taken)


class Clues:
    """Reads the whole source, so that a fault shows now, and looks closely at the start of it."""

    def __init__(self, products: Iterator[Product], report: Report) -> None:
        self.sample, self.report = list(islice(products, SAMPLE)), report
        for _ in products:
            pass

    def site(self) -> str | None:
        """Where most products link to. A few may link to other people's shops."""
        sites = Counter[str]()
        for product in self.sample:
            with suppress(ValueError):
                sites[origin_of(product.url or "")] += 1
        return next((site for site, uses in sites.items() if uses * 2 > len(self.sample)), None)

    def name(self, site: str | None) -> str:
        host = (urlsplit(site or "").hostname or "").removeprefix("www.")
        is_domain = re.search(r"\.\D[^.]*$", host)  # not localhost or an IP address
        return self.report.shop_name or (host if is_domain else NO_NAME)

    def currency(self) -> str | None:
        currencies = Counter(product.currency for product in self.sample if product.currency)
        return max(currencies, key=currencies.__getitem__, default=None)

    def language(self) -> str:
        texts = [
            " ".join([p.title, p.description[:300], *p.categories, *p.tags]).lower() for p in self.sample
        ]
        for code, letters in SCRIPTS.items():
            if sum(1 for text in texts if re.search(letters, text)) * 4 > len(texts):
                return code
        headings = [heading.lower() for listed in self.report.columns.values() for heading in listed]
        uses = Counter(word for text in texts + headings for word in set(text.split()))
        # The root keeps one frequent word from outweighing several different ones.
        return max(
            COMMON_WORDS, key=lambda code: sum(uses[word] ** 0.5 for word in COMMON_WORDS[code].split())
        )
