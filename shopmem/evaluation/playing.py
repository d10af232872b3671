"""Plays cases through the real turn, on a scratch copy of the store and a clock that can jump."""

import shutil
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from shopmem.app import open_app
from shopmem.chat import Message, take_turn
from shopmem.config import Config
from shopmem.errors import SessionEnded, SyncError
from shopmem.evaluation.cases import Case, Wait
from shopmem.evaluation.judging import Failure, judge
from shopmem.records import Turn
from shopmem.store import Store
from shopmem.times import SkippableTime


@dataclass(slots=True)
class Played:
    case: Case
    turns: list[Turn] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    cost: int = 0  # of model calls, in millionths of a dollar

    @property
    def leaked(self) -> bool:
        return any(failure.leak for failure in self.failures)


def assign(cases: Sequence[Case], config: Config, store_id: str | None) -> list[tuple[str, Case]]:
    """Each case with its store, without the cases of other shops.

    A file that names no configured store is taken to be meant for the chosen one.
    """
    if not any(case.shop in config.stores for case in cases):
        return [(config.store(store_id).id, case) for case in cases]
    chosen = [config.store(store_id).id] if store_id else config.stores
    pairs = [(case.shop or config.store(store_id).id, case) for case in cases]
    return [(name, case) for name, case in pairs if name in chosen]


async def play_all(config: Config, cases: Sequence[tuple[str, Case]]) -> AsyncIterator[Played]:
    """Writes nothing to the live data: no session, count or spend of a case reaches it."""
    stores, clock = {name: config.stores[name] for name, _ in cases}, SkippableTime(time.time)
    with TemporaryDirectory(prefix="shopmem-eval-") as folder:
        for name in stores:
            # The live index knows when each product was first seen. Without one, the source is imported.
            with suppress(OSError):
                shutil.copytree(config.data_dir / "catalogs" / name, Path(folder, "catalogs", name))
        scratch = config.model_copy(update={"data_dir": Path(folder), "redis_url": None, "stores": stores})
        async with open_app(scratch, clock, with_model=True) as app:
            for name, store in app.stores.items():
                await store.catalog.start()
                if not store.catalog.index:
                    raise SyncError(f"The catalog of {name} cannot be read. {store.catalog.status().error}")
            for name, case in cases:
                yield await _play(case, app.stores[name], clock)


async def _play(case: Case, store: Store, clock: SkippableTime) -> Played:
    clock.skipped, played = 0, Played(case)
    token, recall = await store.memory.open()
    for step in case.steps:
        if isinstance(step, Wait):
            clock.skip(store.config.retention.transcript + 1 if step.wait == "transcript" else step.wait)
            continue
        try:
            turn = await take_turn(store, token, Message(step.say, client=case.id))
        except SessionEnded:  # a wait outlasted it, so the shopper gets a new one, as in the widget
            token, recall = await store.memory.open()
            turn = await take_turn(store, token, Message(step.say, client=case.id))
        index, subject = store.catalog.index, (await store.memory.recall(token)).session.subject
        played.turns.append(turn)
        played.failures += judge(step, case.kind, turn, index.products(turn.cards) if index else (), subject)
        played.cost += (await store.memory.entries(recall.session.reference))[-1].usage.cost
    return played
