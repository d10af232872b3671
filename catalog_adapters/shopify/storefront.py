"""Asks Shopify's Storefront GraphQL API, with a token or without."""

import time
from typing import Any

from catalog_adapters.report import Refused, SourceError
from catalog_adapters.source import Source
from catalog_adapters.web import Web, pauses

VERSION = "2026-04"  # once it is retired, Shopify answers with the oldest that it still has
PASSING = {"THROTTLED", "INTERNAL_SERVER_ERROR"}
TOO_COSTLY = {"MAX_COMPLEXITY_EXCEEDED", "MAX_COST_EXCEEDED", "TIMEOUT"}

SHOP = "query Shop { shop { name } }"
VARIANTS = """
fragment Variants on ProductVariantConnection {
  pageInfo { hasNextPage endCursor }
  nodes {
    id sku availableForSale
    selectedOptions { name value }
    price { amount currencyCode }
    compareAtPrice { amount }
  }
}"""
MORE_VARIANTS = """
query MoreVariants($id: ID!, $first: Int!, $after: String) {
  product(id: $id) { variants(first: $first, after: $after) { ...Variants } }
}"""
PRODUCTS = """
query Products($first: Int!, $after: String, $filter: String) {
  products(first: $first, after: $after, query: $filter, sortKey: CREATED_AT) {
    pageInfo { hasNextPage endCursor }
    nodes {
      id title descriptionHtml vendor productType tags createdAt onlineStoreUrl
      featuredImage { url }
      variants(first: 25) { ...Variants }
    }
  }
}"""


class Storefront:
    def __init__(self, source: Source, address: str) -> None:
        token = source.token or ""
        header = (
            "Shopify-Storefront-Private-Token"
            if token.startswith("shp")
            else "X-Shopify-Storefront-Access-Token"
        )
        self._web = Web(source, {header: token} if token else None)
        self._url, self._name = f"{address}/api/{VERSION}/graphql.json", source.name
        self._products = PRODUCTS if token else PRODUCTS.replace(" tags", "")  # which need a token
        self._page_sizes: dict[str, int] = {}

    def shop_name(self) -> str:
        return str(self._ask(SHOP)["shop"]["name"])

    def products(self, after: str | None, since: str | None) -> Any:
        """A page of them, oldest first."""
        variables = {"after": after, "filter": since and f"created_at:>='{since}'"}
        return self._ask(self._products + VARIANTS, variables)["products"]

    def more_variants(self, product_id: str, after: str) -> Any:
        return self._ask(MORE_VARIANTS + VARIANTS, {"id": product_id, "after": after})["product"]["variants"]

    def _ask(self, query: str, variables: dict[str, Any] | None = None) -> Any:
        """Errors come with status 200, often beside part of the data. Such an answer is never used."""
        waits = pauses()
        while True:
            size = self._page_sizes.get(query, 250)
            body = {"query": query, "variables": variables | {"first": size} if variables else {}}
            answer, _ = self._web.json(self._url, body=body)
            if not isinstance(answer, dict) or not (answer.get("errors") or answer.get("data")):
                raise Refused(f"{self._name} did not answer as a Shopify shop; check the address.", 200)
            if not (errors := answer.get("errors")):
                return answer["data"]
            codes = {(error.get("extensions") or {}).get("code") for error in errors}
            if codes & TOO_COSTLY and size > 1:
                self._page_sizes[query] = size // 2
            elif codes & PASSING and (wait := next(waits, None)) is not None:
                time.sleep(wait)
            else:
                message = " ".join(str(errors[0].get("message")).split())[:200].rstrip(".")
                raise SourceError(f"{self._name} answered with an error: {message}.")
