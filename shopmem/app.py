"""Builds the parts from config. Commands and the server both start here."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from shopmem import retention
from shopmem.catalog.live import Catalog
from shopmem.catalog.policies import Policies
from shopmem.config import Config, StoreConfig
from shopmem.errors import ConfigError
from shopmem.memory.clocks import load_clocks, save_clocks
from shopmem.memory.sessions import Memory
from shopmem.responders.builtin import Builtin
from shopmem.storage.protocol import Storage
from shopmem.store import Store
from shopmem.times import Now

if TYPE_CHECKING:
    from shopmem.memory.layered.embedder import Loader
    from shopmem.memory.layered.layers import Layers
    from shopmem.responders.claude import Claude


@dataclass(frozen=True, slots=True)
class App:
    config: Config
    now: Now
    storage: Storage
    stores: dict[str, Store]

    async def memories(self) -> dict[str, Memory]:
        """Every store's, including those that have left the config, whose data would else be stranded."""
        memories = {name: store.memory for name, store in self.stores.items()}
        for name in set(await self.storage.stores()) - set(memories):
            clocks = await load_clocks(self.storage, name, None, self.now())
            memories[name] = Memory(name, clocks, self.storage, self.now)
        return memories

    async def adopt_clocks(self) -> None:
        """Makes the config's clocks final. Until then a shortened clock hides data but can be undone."""
        for name, store in self.stores.items():
            store.memory.clocks = await load_clocks(self.storage, name, store.config.retention, self.now())
            await save_clocks(self.storage, name, store.memory.clocks)

    async def reconcile(self, dry_run: bool = False) -> retention.Report:
        if not dry_run:
            await self.adopt_clocks()
        return await retention.reconcile(self.storage, await self.memories(), self.now(), dry_run)


@asynccontextmanager
async def open_app(config: Config, now: Now = time.time, *, with_model: bool = False) -> AsyncIterator[App]:
    """`with_model` is for what takes turns: the model needs a key, and its SDK is slow to import."""
    async with AsyncExitStack() as stack:
        storage = await _open_storage(config)
        stack.push_async_callback(storage.close)
        claude_for = _open_model(config, now, stack) if with_model else lambda store, policies: None
        layers_for = _open_layers(config, now, stack)
        stores = {}
        for name, store in config.stores.items():
            policies = Policies(store.policies, store.language)
            clocks = await load_clocks(storage, name, store.retention, now())
            memory = Memory(name, clocks, storage, now, layered=store.memory == "layered")
            claude = claude_for(store, policies)
            stores[name] = Store(
                config=store,
                limits=config.limits,
                catalog=Catalog(store, config.data_dir / "catalogs" / name, storage, now),
                policies=policies,
                memory=memory,
                builtin=Builtin(store),
                claude=claude,
                layers=layers_for(store, memory, claude) if claude and store.memory == "layered" else None,
            )
        yield App(config, now, storage, stores)


async def _open_storage(config: Config) -> Storage:
    try:
        config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigError(f"Cannot make data_dir {config.data_dir}: {error.strerror}.") from None
    if config.redis_url:
        if not find_spec("redis"):
            raise ConfigError("redis_url needs the redis extra; in the checkout, run: pip install '.[redis]'")
        from shopmem.storage.redis import RedisStorage

        return await RedisStorage.open(config.redis_url)
    from shopmem.storage.sqlite import SqliteStorage

    return SqliteStorage(config.data_dir / "shopmem.db")


def _open_model(
    config: Config, now: Now, stack: AsyncExitStack
) -> "Callable[[StoreConfig, Policies], Claude | None]":
    if not config.model:
        return lambda store, policies: None
    from shopmem.model.client import Model
    from shopmem.model.tokens import Tokens
    from shopmem.responders.claude import Claude

    model, tokens = Model(config.model, now), Tokens()
    stack.push_async_callback(model.close)
    return lambda store, policies: Claude(store, policies, model, tokens)


def _open_layers(
    config: Config, now: Now, stack: AsyncExitStack
) -> "Callable[[StoreConfig, Memory, Claude], Layers]":
    """Nothing is imported or loaded until a store asks. Stores share one embedder."""

    @cache
    def loader() -> "Loader":
        from shopmem.memory.layered.embedder import Loader

        return stack.enter_context(closing(Loader(config.embedding_model)))

    def layers_for(store: StoreConfig, memory: Memory, claude: "Claude") -> "Layers":
        from shopmem.memory.layered.layers import Layers
        from shopmem.model.client import Model

        layers = Layers(store, memory, Model(claude.model.config, now), claude.tokens, loader())
        stack.push_async_callback(layers.close)
        return layers

    return layers_for
