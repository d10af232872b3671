"""Records to store, and short ways to read them back."""

import time
from dataclasses import replace
from decimal import Decimal

from shopmem.records import Entry, Link, Query, Session, Turn, Usage
from shopmem.storage.protocol import Backstop, Counts, Cutoffs, TurnWrite
from shopmem.times import DAY, day_of

T = float(int(time.time()))
TODAY = day_of(T)
BACKSTOP = Backstop(T + DAY, T + 30 * DAY, T + 90 * DAY)
NOTHING_EXPIRED = Cutoffs(T, T - DAY, T - DAY, T - DAY)
ANN = Session("AAAA-AAAA-AAAA", "hash-a", T)
BEN = Session("BBBB-BBBB-BBBB", "hash-b", T + 10)


def write(session=ANN, turn_id="1", at=T, subject=None, window=6, cutoff=0):
    query = Query("ดันดาดัน", ("3",), Decimal(0), Decimal("99.50"), True, "newest", 4)
    links = (Link("Contact", "https://shop.example/contact"),)
    turn = Turn(turn_id, at, "hi\x00 'there'", "hello", "en", "search", "matched", "none", "builtin")
    turn = replace(turn, query=query, cards=("d1", "d2"), suggestions=("More",), links=links)
    entry = Entry(at, "search", "matched", "none", "builtin", 3, Usage(500, 20, 60))
    return TurnWrite(session, turn, cutoff, window, subject, entry, {"totals": {"turns": 1}}, BACKSTOP)


async def load(storage, session=ANN, store="shop"):
    return await storage.load(store, session.reference, notes=True)


async def sweep(storage, cutoffs, batch=2):
    swept = Counts()
    while (counts := await storage.sweep("shop", cutoffs, batch)).total:
        swept += counts
    return swept
