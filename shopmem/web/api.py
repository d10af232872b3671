"""The routes that the widget calls."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from starlette.responses import Response
from starlette.routing import Route

from shopmem.app import App
from shopmem.catalog.results import Results
from shopmem.chat import LONGEST_MESSAGE, Message
from shopmem.errors import FactRefused
from shopmem.memory.tokens import hash_of
from shopmem.records import Query
from shopmem.times import HOUR, MINUTE
from shopmem.web.guards import Call, Guarded, Handler, limit_rate
from shopmem.web.refusals import Json, Refusal
from shopmem.web.turns import TurnResponse
from shopmem.web.views import memory_view, results_view, session_view

MOST_RESULTS = 50


class Body(BaseModel):
    model_config = ConfigDict(strict=True)


class NewSession(Body):
    remember: bool = True


class NewMessage(Body):
    message: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_MESSAGE)
    ]
    id: Annotated[str, Field(max_length=128)] | None = None
    page: Annotated[str, Field(max_length=8192)] | None = None
    locale: Annotated[str, Field(max_length=64)] | None = None


class MemoryChange(Body):
    remember: bool | None = None
    keep_facts: bool | None = None
    facts: dict[str, str | None] = {}


class Action(Body):
    type: Literal["click", "cart"]


async def describe_store(call: Call) -> Response:
    config, locale = call.store.config, call.request.query_params.get("locale", "")[:64]
    welcome = call.store.builtin.welcome(call.store.catalog.index, locale or None)
    shown = config.model_dump(include={"name", "language", "privacy_url", "contact_url", "memory"})
    clocks = config.retention.model_dump()
    return Json(shown | {"greeting": welcome.text, "suggestions": welcome.suggestions, "clocks": clocks})


async def open_session(call: Call) -> Response:
    wanted = await call.body(NewSession)
    await limit_rate(call.app, "sessions", call.client, call.store.limits.sessions_per_hour, HOUR)
    token, recall = await call.store.memory.open(wanted.remember)
    return Json({"token": token} | session_view(recall, call.app.now()), 201)


async def chat(call: Call) -> Response:
    token, body = call.token, await call.body(NewMessage)
    await limit_rate(
        call.app, "messages", hash_of(token)[-16:], call.store.limits.messages_per_minute, MINUTE
    )
    message = Message(body.message, body.id, body.page, body.locale, call.client)
    return TurnResponse(
        call.store, token, message, "text/event-stream" in call.request.headers.get("accept", "")
    )


async def read_memory(call: Call) -> Response:
    return Json(memory_view(call.store, await call.store.memory.recall(call.token)))


async def change_memory(call: Call) -> Response:
    token, change = call.token, await call.body(MemoryChange)
    if layers := call.store.layers:
        await layers.edit(token, change.remember, change.keep_facts, change.facts)
    elif change.keep_facts or any(change.facts.values()):
        await call.store.memory.recall(token)  # a wrong token is the first thing to tell
        raise FactRefused('This store keeps no facts; they need memory = "layered".')
    elif change.remember is not None:
        await call.store.memory.set_consent(token, change.remember)
    return await read_memory(call)


async def erase_memory(call: Call) -> Response:
    recall = await call.store.memory.recall(call.token)
    await call.store.memory.forget(recall.session.reference)
    return Response(status_code=204)


async def count_action(call: Call) -> Response:
    recall, action = await call.store.memory.recall(call.token), await call.body(Action)
    await call.store.memory.count_action(recall, "clicks" if action.type == "click" else "cart_adds")
    return Response(status_code=204)


async def search(call: Call) -> Response:
    words, limit = (
        call.request.query_params.get("q", "").strip(),
        call.request.query_params.get("limit", "10"),
    )
    if not 0 < len(words) <= LONGEST_MESSAGE:
        raise Refusal(422, "invalid_request", f"q: give 1 to {LONGEST_MESSAGE} characters to search for")
    if not (limit.isdecimal() and len(limit) < 4 and 0 < int(limit) <= MOST_RESULTS):
        raise Refusal(422, "invalid_request", f"limit: give a number from 1 to {MOST_RESULTS}")
    index, query, now = call.store.catalog.index, Query(words), call.app.now()
    results = index.search(query, now, int(limit), fill=True) if index else Results(query, "unavailable")
    return Json(results_view(results, now))


HANDLERS: dict[str, dict[str, Handler]] = {
    "/chat": {"POST": chat},
    "/sessions": {"POST": open_session},
    "/memory": {"GET": read_memory, "PATCH": change_memory, "DELETE": erase_memory},
    "/events": {"POST": count_action},
    "/search": {"GET": search},
    "": {"GET": describe_store},
}


def routes(app: App) -> list[Route]:
    return [Route("/v1/stores/{store}" + path, Guarded(app, handlers)) for path, handlers in HANDLERS.items()]
