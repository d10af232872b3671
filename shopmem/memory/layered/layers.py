"""One store's layered memory, as a turn and the API see it."""

import asyncio
from collections.abc import Mapping
from functools import partial

from shopmem.config import StoreConfig
from shopmem.memory.layered.background import Background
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


class Layers:
    def __init__(
        self, store: StoreConfig, memory: Memory, model: Model, tokens: Tokens, loader: Loader
    ) -> None:
        self.loader = loader
        self._memory, self._tokens, self._schema = memory, tokens, schema_of(store)
        self._background = Background()
        self._upkeep = Upkeep(memory, self._schema, model, tokens, loader, self._background)
        tokens.count("")  # starts loading the vocabulary: budgets this small need true counts

    async def recollect(self, recall: Recall, message: str, language: str, intent: Intent) -> Recollection:
        """What the prompt should hold for this message. It waits for no upkeep."""
        asked = Turn("", self._memory.now(), message, "", language, intent, "none", "none", "claude")
        return await asyncio.to_thread(
            lambda: recollect(Notebook(recall), asked, self._schema, self._tokens, self.loader.embedder)
        )

    def tend(self, reference: str, budget: Budget) -> None:
        """Starts the session's upkeep, and returns at once."""
        self._background.start(reference, partial(self._upkeep.run, reference, budget))

    async def edit(
        self, token: str, remember: bool | None, keep_facts: bool | None, facts: Mapping[str, str | None]
    ) -> None:
        await edit(self._memory, self._schema, token, remember, keep_facts, facts)

    async def settle(self) -> None:
        """Waits for the upkeep that is under way."""
        await self._background.settle()

    async def close(self) -> None:
        """Hangs up on the model after a moment. The work is taken up after each session's next turn."""
        await self._background.close()
