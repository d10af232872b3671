"""Conversations with a small shop, through the real turn and without a server."""

import asyncio
import csv
import io
import time
from contextlib import AsyncExitStack

from shopmem.app import open_app
from shopmem.chat import Message, take_turn
from shopmem.demo.shop import read_items
from shopmem.times import SkippableTime
from tests.support.shop import make_config

# The demo's stock, and products whose names are a person's or need a pack's words.
EXTRAS = [
    {"id": "X1", "title": "Greta Goggles", "category": "Goggles", "price": "900.50", "stock": "3"},
    {"id": "X2", "title": "Summit Goggles", "category": "Goggles", "price": "700", "stock": "3"},
    {"id": "X3", "title": "หนังสือระบายสี", "category": "Gifts", "price": "45", "stock": "3"},
    {"id": "X4", "title": "Чайник Аврора", "category": "Gifts", "price": "800", "stock": "3"},
]


def products():
    items, text = read_items(), io.StringIO()
    writer = csv.DictWriter(
        text, [name for name in items[0] if name != "handle"] + ["url"], extrasaction="ignore"
    )
    writer.writeheader()
    for item in items + EXTRAS:
        writer.writerow({"currency": "THB", "url": f"https://shop.example/products/{item['id']}"} | item)
    return text.getvalue().replace("\r\n", "\n")


class Shopper:
    def __init__(self, run, store, clock):
        self._run, self._store, self.clock = run, store, clock
        self._token = run(store.memory.open())[0]

    def say(self, text, **more):
        turn = self._run(take_turn(self._store, self._token, Message(text, **more)))
        self.titles = [card.title for card in self._store.catalog.index.products(turn.cards)]
        return turn

    @property
    def subject(self):
        return self._run(self._store.memory.recall(self._token)).session.subject


def shoppers(folder, **store):
    """The body of a fixture. It yields a function that brings a new shopper into one running shop."""
    clock, stack = SkippableTime(time.time), AsyncExitStack()
    config = make_config(folder, products=products(), store=store)
    loop = asyncio.new_event_loop()
    run = loop.run_until_complete
    shop = run(stack.enter_async_context(open_app(config, clock))).stores["manga"]
    run(shop.catalog.start())

    def enter():
        return Shopper(run, shop, clock)

    enter.index = shop.catalog.index
    yield enter
    run(stack.aclose())
    run(loop.shutdown_default_executor())
    loop.close()
