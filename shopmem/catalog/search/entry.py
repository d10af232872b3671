"""Takes a product apart into the terms and traits by which it is found."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from catalog_adapters import Product
from shopmem.catalog.search import titles
from shopmem.catalog.search.layout import DESCRIPTION_CHARACTERS, NAME_CHARACTERS, TITLE_CHARACTERS
from shopmem.catalog.search.pages import slug
from shopmem.text import fold, is_unspaced
from shopmem.text.lexicon import BANNERS
from shopmem.text.splitting import has_unspaced
from shopmem.text.terms import Analyzer, grams, short_words

MOST_LABELS = 300
GAP = " ¦ "  # stands between two labels, so that no phrase runs from one into the next


class Text(NamedTuple):
    terms: list[str]
    row: str
    indexed: str
    has_runs: bool = False  # of a script without spaces


_NO_TEXT = Text([], "", "")


class Entry(NamedTuple):
    main: Text  # the title's main clause
    tail: Text
    labels: list[Text]  # brand, categories and tags
    skus: list[Text]
    options: list[Text]
    leads: list[Text]
    body: Text
    series: list[str]  # the title's terms, up to its volume
    volume: str | None
    kinds: list[str]  # what its own text says that it is
    shelves: list[str]  # what its categories say
    sold_out: bool

    def places(self) -> list[list[Text]]:
        """In the order of `layout.Place`."""
        return [[self.main], [self.tail], self.labels + self.skus, self.options, self.leads, [self.body]]

    def row(self) -> bytes:
        # Without spaces there is no last word to pick, so a whole run stands for its kind.
        runs = [term for text in (self.main, *self.labels) if text.has_runs for term in text.terms]
        columns = [
            *(GAP.join([text.row for text in place]) for place in self.places()),
            " ".join([*self.kinds, *filter(is_unspaced, runs + self.leads[0].terms[:1])]),
            " ".join(self.shelves),
            f"{int(self.sold_out)} {self.volume or 0} {sum(map(len, self.series))}",
        ]
        return (" " + " \t ".join(columns)).encode()


class Entries:
    def __init__(self, language: str) -> None:
        self.analyzer = analyzer = Analyzer(language, cached=100_000)
        self._label = lru_cache(10_000)(self._text)
        self._category_kinds = lru_cache(10_000)(lambda name: titles.category_kinds(fold(name), analyzer))

    def of(self, product: Product) -> Entry:
        title = fold(product.title[:TITLE_CHARACTERS])
        series, volume, _ = titles.split_volume(title)
        options = self.labels(value for variant in product.variants for value in variant.options.values())
        start = self._after_headings(title, product, options)
        clause, rest = titles.split_clause(title[start:])
        main, tail = self._text(title[:start] + clause), self._text(rest)
        lead, body = map(self._text, titles.split_lead(fold(product.description[:DESCRIPTION_CHARACTERS])))
        # With no category to say what "Juliet" is, the opening of its description does.
        telling = [[] if product.categories else lead.terms, (self._text(clause) if start else main).terms]
        return Entry(
            main=main,
            tail=tail,
            labels=self.labels([product.brand, *product.categories, *product.tags]),
            skus=[
                self._text(each.sku[:NAME_CHARACTERS]) for each in product.variants[:MOST_LABELS] if each.sku
            ],
            options=options,
            leads=[lead, self._text(slug(product.url))] if product.url and main.has_runs else [lead],
            body=body,
            series=self.analyzer.terms(series) if volume else main.terms + tail.terms,
            volume=volume,
            kinds=[]
            if volume
            else [kind for terms in telling for kind in titles.kinds(terms, self.analyzer)],
            shelves=[
                kind for name in product.categories[:MOST_LABELS] for kind in self._category_kinds(name)
            ],
            sold_out=product.in_stock is False,
        )

    def labels(self, names: Iterable[str]) -> list[Text]:
        distinct = list(dict.fromkeys(names))[:MOST_LABELS]
        return [self._label(name[:TITLE_CHARACTERS]) for name in distinct if name]

    def _after_headings(self, title: str, product: Product, options: list[Text]) -> int:
        """Where a title gets past a brand, category or banner that heads it: "Sale - Pork - Bacon"."""
        start = 0
        while found := titles.HEADING.match(title, start):
            headings = self.labels([product.brand, *product.categories, *BANNERS])
            if self.analyzer.terms(found[0]) not in [each.terms for each in headings]:
                break
            if self.analyzer.terms(title[found.end() :]) in [each.terms for each in options]:
                break  # "Hoodie - Red"
            start = found.end()
        return start

    def _text(self, text: str) -> Text:
        if not text:
            return _NO_TEXT
        terms = self.analyzer.terms(text)
        joined = " ".join(terms)
        if not has_unspaced(joined):
            return Text(terms, joined, joined)
        short = short_words(text)
        indexed = [gram for term in terms for gram in grams(term)]
        return Text(terms, " ".join(terms + short), " ".join(indexed + short), has_runs=True)
