"""Builds the parts from config. Commands and the server both start here."""

import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace
from importlib.util import find_spec

from shopmem import retention
from shopmem.catalog.live import Catalog
from shopmem.catalog.policies import Policies
from shopmem.config import Config
from shopmem.errors import ConfigError
from shopmem.memory.clocks import load_clocks, save_clocks
from shopmem.memory.sessions import Memory
from shopmem.model.client import Model
from shopmem.model.tokens import Tokens
from shopmem.responders.builtin import Builtin
from shopmem.responders.claude import Claude
from shopmem.storage.protocol import Storage
from shopmem.store import Store
from shopmem.times import Now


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

    async def standing(self) -> retention.Standing:
        return await retention.standing(self.storage, self.config.retention.reconcile_every, self.now())

    async def reconcile(self, dry_run: bool = False) -> retention.Report:
        if not dry_run:
            await self.adopt_clocks()
        return await retention.reconcile(self.storage, await self.memories(), self.now(), dry_run)


@asynccontextmanager
async def open_app(config: Config, now: Now = time.time, *, with_model: bool = False) -> AsyncIterator[App]:
    """`with_model` is for what takes turns, since the model needs a key."""
    async with AsyncExitStack() as stack:
        storage = await _open_storage(config)
        stack.push_async_callback(storage.close)
        model = _open_model(config, now, stack) if with_model and config.model else None
        app, tokens = App(config, now, storage, {}), Tokens()
        for name, store in config.stores.items():
            policies = Policies(store.policies, store.language)
            clocks = await load_clocks(storage, name, store.retention, now())
            app.stores[name] = Store(
                config=store,
                limits=config.limits,
                catalog=Catalog(store, config.data_dir / "catalogs" / name, storage, now),
                policies=policies,
                memory=Memory(name, clocks, storage, now, layered=store.memory == "layered"),
                builtin=Builtin(store),
                claude=Claude(store, policies, model, tokens) if model else None,
            )
        if model:
            _add_layers(app, tokens, stack)
        yield app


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

    return SqliteStorage(config.database)


def _open_model(config: Config, now: Now, stack: AsyncExitStack) -> Model:
    assert config.model
    model = Model(config.model, now)
    stack.push_async_callback(model.close)
    return model


def _add_layers(app: App, tokens: Tokens, stack: AsyncExitStack) -> None:
    """Nothing of layered memory is imported unless a store asks for it."""
    layered = [store for store in app.stores.values() if store.config.memory == "layered"]
    if not layered:
        return
    from shopmem.memory.layered.embedder import Loader
    from shopmem.memory.layered.layers import Layers

    model = _open_model(app.config, app.now, stack)  # with its own breaker, which cannot switch off replies
    loader = stack.enter_context(closing(Loader(app.config.embedding_model)))
    for store in layered:
        layers = Layers(store.config, store.memory, model, tokens, loader)
        stack.push_async_callback(layers.close)
        app.stores[store.config.id] = replace(store, layers=layers)
