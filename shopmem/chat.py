"""One turn: load, understand, search, respond, save."""

import asyncio
import secrets
import time
from dataclasses import dataclass, replace

from catalog_adapters import Product
from shopmem.errors import SessionEnded
from shopmem.language.topics import passages_for
from shopmem.language.understand import understand
from shopmem.logs import log
from shopmem.lookup import Lookup
from shopmem.memory.recall import Recall
from shopmem.model.allowance import Allowance
from shopmem.model.faults import ModelFault
from shopmem.model.money import Budget
from shopmem.records import Entry, Turn, Usage
from shopmem.responders.brief import Brief, Cards, Emit, Reply, Text
from shopmem.store import Store

LONGEST_MESSAGE = 2000


@dataclass(frozen=True, slots=True)
class Message:
    text: str
    id: str | None = None  # sending it again returns the stored turn
    page: str | None = None  # the address of the page that the shopper has open
    locale: str | None = None
    client: str = "local"  # whose share of the budget pays for it


async def _unheard(event: Cards | Text) -> None:
    pass


async def take_turn(
    store: Store,
    token: str,
    message: Message,
    emit: Emit = _unheard,
    left: asyncio.Future[None] | None = None,
) -> Turn:
    """Returns once the turn is committed. If `left` is done meanwhile, the turn ends without the model."""
    screen = Screen(emit, left)
    async with store.memory.floor(token):
        recall = await store.memory.recall(token)
        turn = _stored(recall, message) or await _new_turn(store, recall, message, screen)
        # If it was not saved, another server took the same message or the session has ended.
        turn = turn or _stored(await store.memory.recall(token), message)
    if not turn:
        raise SessionEnded
    return turn


async def _new_turn(store: Store, recall: Recall, message: Message, screen: "Screen") -> Turn | None:
    started, now, index, usage = time.perf_counter(), store.memory.now(), store.catalog.index, Usage()

    spoken = recall.turns[-1].language if recall.turns else message.locale
    reading = understand(message.text, index, store.config.language, spoken)

    page = index.at_url(message.page) if index and message.page else None
    lookup = Lookup(index, reading, recall, now)
    lookup.start(page)
    await screen.show(Cards(lookup.cards))

    passages = passages_for(reading, store.policies, store.config.language)
    brief = Brief(message.text, reading, recall, lookup, passages, now)
    reply = await _ask_claude(store, brief, message.client, usage, screen) or store.builtin.reply(brief)
    await screen.show(Cards(lookup.cards))
    if not screen.has_text:  # after a model that broke off, `done` replaces its words
        await screen.show(Text(reply.text))

    turn = Turn(
        id=message.id or secrets.token_hex(8),
        said_at=now,
        message=message.text,
        reply=reply.text,
        language=reading.language,
        intent=reading.intent,
        outcome=lookup.outcome,
        hint=lookup.hint_use,
        responder=reply.responder,
        query=lookup.query,
        cards=tuple(product.id for product in lookup.cards),
        suggestions=reply.suggestions,
        links=reply.links,
        page=page.id if page else None,
    )
    latency_ms = round((time.perf_counter() - started) * 1000)
    entry = Entry(now, turn.intent, turn.outcome, turn.hint, turn.responder, latency_ms, usage)
    if not await store.memory.save(recall, turn, entry, lookup.subject):
        return None
    if store.layers:
        store.layers.tend(recall.session.reference, _budget(store, message.client, now))
    return turn


async def _ask_claude(
    store: Store, brief: Brief, client: str, usage: Usage, screen: "Screen"
) -> Reply | None:
    if not store.claude:
        return None
    if store.layers:
        past = await store.layers.recollect(
            brief.recall, brief.message, brief.reading.language, brief.reading.intent
        )
        brief = replace(brief, recollection=past)
    budget = _budget(store, client, brief.now)
    deadline = screen.waiting_since + store.claude.model.config.timeout
    try:
        text = await store.claude.reply(brief, Allowance(budget, deadline, usage, screen.left), screen.show)
    except ModelFault as fault:
        log.warning("model.fault", store=store.config.id, kind=fault.kind)
        brief.lookup.take_up()  # the built-in reply is about the results, whatever the model had cited
        brief.lookup.hint_offered &= usage.input_tokens > 0  # else no model has read it
        return None
    return Reply(text, "claude", *store.builtin.extras(brief))


def _budget(store: Store, client: str, now: float) -> Budget:
    return Budget.today(store.memory.storage, store.config.id, client, store.limits.daily_budget_usd, now)


def _stored(recall: Recall, message: Message) -> Turn | None:
    return next((turn for turn in recall.turns if turn.id == message.id), None)


class Screen:
    """The shopper's end of a turn. It passes on only the events that change what they see."""

    def __init__(self, emit: Emit, left: asyncio.Future[None] | None) -> None:
        self.left = left
        self.waiting_since = asyncio.get_running_loop().time()  # perhaps behind their other turns
        self.has_text = False
        self._cards: tuple[Product, ...] = ()
        self._emit = emit

    async def show(self, event: Cards | Text) -> None:
        if isinstance(event, Text):
            self.has_text = True
        elif event.products == self._cards:
            return
        else:
            self._cards = event.products
        await self._emit(event)
