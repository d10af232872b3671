"""Products and policies as the model reads them."""

from collections.abc import Sequence

from catalog_adapters import Product, Variant
from shopmem.catalog.results import Passage, Results
from shopmem.model.fences import fence
from shopmem.model.tokens import Tokens
from shopmem.times import rfc3339

PRODUCTS_BUDGET, POLICIES_BUDGET = 3000, 2000  # tokens
TITLE, DESCRIPTION, VARIANTS = 200, 240, 400  # characters
STOCK = {True: "in stock", False: "sold out", None: ""}
VERDICTS = {
    "matched": "matched",
    "partial": "partial: nothing matched, and these are the closest",
    "miss": "miss: the shop has nothing like it",
    "unavailable": "unavailable: the catalog cannot be searched just now",
}


class Listing:
    """Numbers the products of one turn. A number is the only way for the model to show one."""

    def __init__(self, tokens: Tokens, now: float) -> None:
        self._tokens, self._now = tokens, now
        self._numbered: list[Product] = []
        self.searches: list[Results] = []  # that the model has been given, in order

    def product(self, number: int) -> Product | None:
        return self._numbered[number - 1] if 0 < number <= len(self._numbered) else None

    def results(self, results: Results) -> str:
        self.searches.append(results)
        lines = [f"Searched for: {results.query.words[:TITLE]}", f"Verdict: {VERDICTS[results.outcome]}"]
        if results.outcome in ("matched", "partial"):
            lines.append(f"Found {results.total}, in order of: {results.query.sort}")
            if results.relaxed:
                lines.append("None fits the price, stock, size or volume asked for, so these ignore that.")
            if results.query.sort == "newest" and not results.dated:
                lines.append("Their dates do not tell them apart, so none can be called new.")
            lines += self._lines(results.products, results.dated)
        return fence("results", "\n".join(lines))

    def shown_earlier(self, products: Sequence[Product]) -> str:
        return fence("shown_earlier", "\n".join(self._lines(products, dated=False)))

    def policies(self, passages: Sequence[Passage]) -> str:
        text = "\n\n".join(f"{passage.heading}\n{passage.text}" for passage in passages)
        return fence(
            "policies", self._tokens.clip(text, POLICIES_BUDGET) or "The policies do not cover this."
        )

    def _lines(self, products: Sequence[Product], dated: bool) -> Sequence[str]:
        return self._tokens.fitting([self._line(product, dated) for product in products], PRODUCTS_BUDGET)

    def _line(self, product: Product, dated: bool) -> str:
        cheapest = product.cheapest(self._now)
        variants = [self._variant(variant, cheapest) for variant in product.variants[:30] if variant.options]
        facts = [
            f"[[{self._number(product)}]] {product.title[:TITLE]}",
            self._price(cheapest, product.currency),
            STOCK[product.in_stock],
            f"added {rfc3339(product.created)[:10]}" if dated and product.created else "",
            product.brand[:TITLE],
            ", ".join(product.categories[:2])[:TITLE],
            "; ".join(variants)[:VARIANTS],
            product.description[:DESCRIPTION],
        ]
        return " ".join(" | ".join(filter(None, facts)).split())

    def _number(self, product: Product) -> int:
        ids = [known.id for known in self._numbered]
        if product.id not in ids:
            self._numbered.append(product)
        return [*ids, product.id].index(product.id) + 1

    def _price(self, variant: Variant, currency: str | None = None) -> str:
        price = variant.price_at(self._now)
        if price is None:
            return ""
        was = f" (was {variant.price:f})" if variant.price is not None and price < variant.price else ""
        return f"{price:f} {currency or ''}{was}"

    def _variant(self, variant: Variant, cheapest: Variant) -> str:
        dearer = variant.price_at(self._now) != cheapest.price_at(self._now)
        sold_out = "sold out" if variant.in_stock is False else ""
        return " ".join(
            ["/".join(variant.options.values()), self._price(variant) if dearer else "", sold_out]
        )
