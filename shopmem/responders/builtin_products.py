"""Words the result of a search. Every fact in a sentence comes from the catalog."""

from collections.abc import Sequence
from decimal import Decimal

from catalog_adapters import Product, Variant
from shopmem.catalog.results import Results
from shopmem.language.following import passage_on, variants_with
from shopmem.language.formats import listing, money, sentences
from shopmem.language.pack import Pack
from shopmem.language.reading import Reading
from shopmem.responders.brief import Brief

OPTIONS_AT_MOST = 12
QUOTED = 280  # characters of a description


def describe(brief: Brief, pack: Pack) -> str:
    lookup, reading = brief.lookup, brief.reading
    results = lookup.results
    if not results or not lookup.cards:
        return pack.say("unavailable" if lookup.outcome == "unavailable" else "miss")
    if results.outcome == "partial":
        return pack.say("partial")
    first = Facts(lookup.cards[0], reading.query.refinements, pack, brief.now)
    if results.relaxed:
        return _nothing_fits(first, reading, results, pack)
    if lookup.exhausted or (reading.step == "more" and results.query.offset):
        return pack.say("no_more" if lookup.exhausted else "more")
    if reading.intent == "reference" and reading.query.refinements and first.lacks_variant:
        return sentences(first.missing_variant(), first.options())
    if reading.query.sort == "newest":
        alone = results.total == 1
        lead = (
            first.say("found_one" if alone else "newest") if alone or results.dated else pack.say("undated")
        )
        return sentences(lead, first.answer(reading.question) or first.warning())
    if reading.query.sort != "relevance":
        return sentences(first.priced(reading.query.sort), first.warning())
    if reading.feature:
        return "\n".join(_quote(card, passage_on(card, reading.query.words)) for card in lookup.cards)
    if (
        reading.intent != "search"
        and lookup.cards[1:]
        and (reading.question or reading.intent == "reference")
    ):
        each = (Facts(card, reading.query.refinements, pack, brief.now) for card in lookup.cards)
        return "\n".join(dict.fromkeys(facts.in_a_list(reading.question) for facts in each))
    if answer := first.answer(reading.question):
        return answer
    if reading.intent == "reference":
        return sentences(first.price(), pack.say("and_in_stock") if first.in_stock else first.warning())
    if len(lookup.cards) > 1:
        return _overview(results, pack)
    return sentences(first.say("found_one"), first.warning())


def _nothing_fits(first: "Facts", reading: Reading, results: Results, pack: Pack) -> str:
    budget = results.query.max_price
    if budget is not None and first.prices and first.prices[0] > budget:
        return first.priced("no_cheaper" if reading.step == "cheaper" else "over_budget")
    if results.total == 1 and reading.query.refinements and first.lacks_variant:
        return sentences(first.missing_variant(), first.options())
    return pack.say("relaxed")


def _overview(results: Results, pack: Pack) -> str:
    query = results.query
    if query.in_stock and all(product.in_stock for product in results.products):
        key = "found_in_stock"
    elif query.max_price is not None or query.min_price is not None:
        key = "found_in_budget"
    else:
        key = "found_many" if results.total > len(results.products) else "found"
    return pack.say(key, subject=results.subject or query.words, count=results.total)


def _quote(product: Product, passage: str) -> str:
    return passage if passage == product.title else f"{product.title}: {_shortened(passage, QUOTED)}"


def _shortened(text: str, length: int) -> str:
    text = " ".join(text[: 2 * length].split())
    return text if len(text) <= length else f"{text[:length].rpartition(' ')[0] or text[:length]}…"


class Facts:
    """Sentences about one product, narrowed to the variants that the shopper named."""

    def __init__(self, product: Product, refinements: Sequence[str], pack: Pack, now: float) -> None:
        self._product, self._refinements, self._pack, self._now = product, refinements, pack, now
        named = variants_with(product, refinements) if refinements else []
        self._variants = named or list(product.variants)
        self._title = f"{product.title} ({self._shared_options(named)})" if named else product.title
        self.lacks_variant = not named and len(product.variants) > 1
        prices = {variant.price_at(now) for variant in self._variants}
        self.prices = sorted(price for price in prices if price is not None)
        stocks = {variant.in_stock for variant in self._variants}
        self.in_stock = True if True in stocks else False if stocks == {False} else None

    def say(self, key: str, **values: str) -> str:
        return self._pack.say(key, title=self._title, **values)

    def answer(self, question: str | None) -> str:
        answers = {
            "price": lambda: sentences(self.price(), self.warning()),
            "stock": self.stock,
            "sale": self.sale,
            "options": self.options,
            "details": self.details,
        }
        return answers[question]() if question else ""

    def in_a_list(self, question: str | None) -> str:
        """One line of an answer about several cards."""
        if question == "details":
            return sentences(self.answer("price"), self._description(QUOTED // 3))
        return self.answer(question or "price")

    def priced(self, key: str) -> str:
        return self.say(key, price=self._money(self.prices[0])) if self.prices else self.say("price_unknown")

    def price(self) -> str:
        return self.priced("price_from" if len(self.prices) > 1 else "price")

    def stock(self) -> str:
        return self.say({True: "in_stock", False: "sold_out", None: "stock_unknown"}[self.in_stock])

    def warning(self) -> str:
        return self._pack.say("but_sold_out") if self.in_stock is False else ""

    def sale(self) -> str:
        for variant in self._variants:
            price = variant.price_at(self._now)
            if price is not None and variant.price is not None and price < variant.price:
                return self.say("on_sale", was=self._money(variant.price), price=self._money(price))
        return self.priced("not_on_sale")

    def options(self) -> str:
        values: dict[str, dict[str, None]] = {}
        for variant in self._variants:
            for name, value in variant.options.items() if variant.in_stock is not False else ():
                values.setdefault(name, {})[value] = None
        lists = [listing([*choices][:OPTIONS_AT_MOST], self._pack) for choices in values.values()]
        if not lists:
            return self.stock() if self.in_stock is False else self.say("no_options")
        return self.say("options", options="; ".join(lists))

    def missing_variant(self) -> str:
        wanted = " ".join(word.upper() if not word.strip("xsml") else word for word in self._refinements)
        return self.say("no_variant", options=wanted)

    def details(self) -> str:
        text = self._description(QUOTED)
        return f"{self._title}: {text}" if text else self.price()

    def _description(self, length: int) -> str:
        text = _shortened(self._product.description, length)
        return "" if text.rstrip(".") == self._product.title else text

    def _money(self, amount: Decimal) -> str:
        return money(amount, self._product.currency, self._pack)

    @staticmethod
    def _shared_options(variants: list[Variant]) -> str:
        options = variants[0].options.items()
        return ", ".join(
            value for name, value in options if all(v.options.get(name) == value for v in variants)
        )
