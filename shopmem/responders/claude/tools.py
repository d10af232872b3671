"""Runs the model's tool calls. Its arguments are checked like any other outside input."""

from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from shopmem.catalog.policies import Policies
from shopmem.lookup import Lookup
from shopmem.model.answer import Block
from shopmem.records import Query, Sort
from shopmem.responders.claude.listing import Listing

Words = Annotated[str, Field(min_length=1, max_length=300)]
Price = Annotated[Decimal, Field(ge=0, le=10**12)]


class Search(BaseModel):
    query: Words
    refinements: Annotated[tuple[Words, ...], Field(max_length=5)] = ()
    min_price: Price | None = None
    max_price: Price | None = None
    in_stock: bool = False
    sort: Sort = "relevance"
    offset: Annotated[int, Field(ge=0, le=200)] = 0


def run_tool(call: Block, lookup: Lookup, policies: Policies, listing: Listing) -> Block:
    result = {"type": "tool_result", "tool_use_id": call["id"]}
    try:
        search = Search.model_validate(call.get("input"))
    except ValidationError as error:
        problems = "; ".join(f"{problem['loc']}: {problem['msg']}" for problem in error.errors()[:3])
        return result | {"content": problems, "is_error": True}
    match call["name"]:
        case "search_products":
            query = Query(search.query, **search.model_dump(exclude={"query"}))
            return result | {"content": listing.results(lookup.search(query))}
        case "search_policies":
            return result | {"content": listing.policies(policies.search(search.query))}
    return result | {"content": "There is no such tool.", "is_error": True}
