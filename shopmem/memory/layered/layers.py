"""One store's layered memory, as a turn and the API see it."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

from shopmem.config import StoreConfig
from shopmem.logs import log
from shopmem.memory.layered.edits import edit
from shopmem.memory.layered.embedder import Loader
from shopmem.memory.layered.facts import schema_of
from shopmem.memory.layered.notebook import Notebook
from shopmem.memory.layered.recollection import recollect
from shopmem.memory.layered.upkeep import Upkeep
from shopmem.memory.recall import Recall, Recollection
from shopmem.memory.sessions import Memory
from shopmem.model.client import Model
from shopmem.model.money import Budget
from shopmem.model.tokens import Tokens
from shopmem.records import Intent, Turn

GRACE = 2.0  # seconds for upkeep to finish at shutdown


class Layers:
    def __init__(
        self, store: StoreConfig, memory: Memory, model: Model, tokens: Tokens, loader: Loader
    ) -> None:
        self.loader = loader
        self._memory, self._model, self._tokens, self._schema = memory, model, tokens, schema_of(store)
        self._worker = ThreadPoolExecutor(1, "upkeep")  # its own, so that no reply queues behind it
        self._stopping = asyncio.get_running_loop().create_future()
        self._waiting: dict[str, Budget] = {}
        self._running: dict[str, asyncio.Task[None]] = {}
        tokens.count("")  # starts loading the vocabulary: budgets this small need true counts

    async def recollect(self, recall: Recall, message: str, language: str, intent: Intent) -> Recollection:
        """What the prompt should hold for this message. It waits for no upkeep."""
        asked = Turn("", self._memory.now(), message, "", language, intent, "none", "none", "claude")
        return await asyncio.to_thread(
            lambda: recollect(Notebook(recall), asked, self._schema, self._tokens, self.loader.embedder)
        )

    def tend(self, reference: str, budget: Budget) -> None:
        """Starts the session's upkeep. Turns that come while it runs share one more round."""
        self._waiting[reference] = budget
        if reference not in self._running and not self._stopping.done():
            self._running[reference] = asyncio.create_task(self._tend(reference))

    async def edit(
        self, token: str, remember: bool | None, keep_facts: bool | None, facts: Mapping[str, str | None]
    ) -> None:
        await edit(self._memory, self._schema, token, remember, keep_facts, facts)

    async def settle(self, timeout: float | None = None) -> None:
        """Waits for the upkeep that is under way."""
        if self._running:
            await asyncio.wait(self._running.values(), timeout=timeout)

    async def close(self) -> None:
        """Hangs up on the model after a moment. The work is taken up again after each session's next turn."""
        await self.settle(GRACE)
        self._stopping.set_result(None)
        await self.settle()
        self._worker.shutdown()

    async def _tend(self, reference: str) -> None:
        parts = (self._memory, self._schema, self._model, self._tokens)
        try:
            while budget := self._waiting.pop(reference, None):
                await Upkeep(
                    *parts, self.loader.embedder, self._worker, self._stopping, reference, budget
                ).run()
        except Exception:  # noqa: BLE001 - the edge of a task
            log.exception("memory.upkeep_failed", store=self._memory.store)
        finally:
            del self._running[reference]
            self._waiting.pop(reference, None)
