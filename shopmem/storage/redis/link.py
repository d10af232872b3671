"""The connection to one Redis or to a cluster. A call is answered or fails quickly, and is never repeated."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from redis import exceptions
from redis.asyncio import ConnectionPool, Redis, RedisCluster
from redis.asyncio.connection import SSLConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from shopmem.errors import ConfigError, StorageUnavailable
from shopmem.storage.redis.address import PASSWORD, Address
from shopmem.storage.redis.scripts import script

PATIENCE = 1.5  # seconds for one answer
CALLS_AT_ONCE = 32  # to each node, and so the most connections
FAILURES = (exceptions.RedisError, exceptions.RedisClusterException, OSError)
SILENCES = (exceptions.TimeoutError, TimeoutError)


@dataclass(slots=True)
class Lane:
    """The way to one node. Once a call has timed out, it stays shut until the node answers a probe."""

    room: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(CALLS_AT_ONCE))
    probe: asyncio.Task[None] | None = None


class Link:
    def __init__(self, address: Address, client: Redis | RedisCluster) -> None:
        self.address, self._client = address, client
        self._lanes: defaultdict[str, Lane] = defaultdict(Lane)

    async def run(self, name: str, keys: Sequence[str], *values: object) -> Any:
        """Runs a script. A node that has restarted or been promoted is sent its source again."""
        lua = script(name)
        with failures(self.address.name):
            try:
                return await self._send(keys[0], "EVALSHA", lua.sha, len(keys), *keys, *values)
            except exceptions.NoScriptError:
                return await self._send(keys[0], "EVAL", lua.source, len(keys), *keys, *values)

    async def call(self, command: str, key: str, *values: object) -> Any:
        with failures(self.address.name):
            return await self._send(key, command, key, *values)

    @property
    def is_cluster(self) -> bool:
        return isinstance(self._client, RedisCluster)

    async def nodes(self) -> list[Address]:
        """The one server, or those that the cluster has at this moment, replicas included."""
        if isinstance(self._client, Redis):
            return [self.address]
        with failures(self.address.name):
            await self._client.nodes_manager.initialize()
        return [self.address.at(node.host, int(node.port)) for node in self._client.get_nodes()]

    async def close(self) -> None:
        probes = [lane.probe for lane in self._lanes.values() if lane.probe]
        for probe in probes:
            probe.cancel()
        await asyncio.gather(*probes, return_exceptions=True)
        await self._client.aclose()

    async def _send(self, key: str, *words: object) -> Any:
        lane = self._lanes[self._node_of(key)]
        async with lane.room:
            if lane.probe:
                raise TimeoutError
            try:
                return await self._ask(*words)
            except SILENCES:
                lane.probe = lane.probe or asyncio.create_task(self._reopen(lane, key))
                raise
            except exceptions.ReadOnlyError:
                await self._hang_up()
                raise

    async def _ask(self, *words: Any) -> Any:
        async with asyncio.timeout(PATIENCE):
            return await self._client.execute_command(*words)

    async def _reopen(self, lane: Lane, key: str) -> None:
        await self._hang_up()
        while lane.probe:
            try:
                await self._ask("EXISTS", key)
                lane.probe = None
            except FAILURES:
                await asyncio.sleep(0.1)

    async def _hang_up(self) -> None:
        """After a failover the address leads to a new primary, but open connections lead to the old."""
        if isinstance(self._client, Redis):
            with contextlib.suppress(*FAILURES):
                await self._client.connection_pool.disconnect(inuse_connections=False)

    def _node_of(self, key: str) -> str:
        if isinstance(self._client, Redis):
            return ""
        node = self._client.get_node_from_key(key)
        return node.name if node else ""


async def connect(address: Address) -> Link:
    """Asks the server what it is. Raises `ConfigError` where waiting would not help."""
    client = direct_client(address)
    with failures(address.name):
        async with contextlib.AsyncExitStack() as unless_kept:
            unless_kept.push_async_callback(client.aclose)
            if await _mode(client, address) != b"cluster":
                unless_kept.pop_all()
                return Link(address, client)
        return Link(address, await _cluster_client(address).initialize())


def direct_client(address: Address) -> Redis:
    # A socket timeout would cost a task for each command; callers set one deadline instead.
    return Redis.from_pool(ConnectionPool(**_settings(socket_timeout=None) | address.options))


@contextlib.contextmanager
def failures(where: str) -> Iterator[None]:
    try:
        yield
    except SILENCES:
        raise StorageUnavailable(f"Redis at {where} does not answer; check it, and redis_url.") from None
    except (exceptions.ConnectionError, OSError) as error:
        raise StorageUnavailable(
            f"Cannot reach Redis at {where} ({_reason(error)}); check it, and redis_url."
        ) from None
    except FAILURES as error:
        raise StorageUnavailable(f"Redis at {where} failed: {_reason(error)}.") from None


async def _mode(client: Redis, address: Address) -> bytes:
    problem = f"Redis at {address.name}"
    try:
        async with asyncio.timeout(PATIENCE):
            words = await client.execute_command("HELLO")  # type: ignore[no-untyped-call]
    except exceptions.AuthenticationError:
        raise ConfigError(f"{problem} refused the login; check {PASSWORD} and redis_url.") from None
    except exceptions.InvalidResponse:
        raise ConfigError(f"What answers at {address.name} is not Redis; check redis_url.") from None
    except exceptions.ResponseError as error:
        raise ConfigError(f"{problem} refused the connection ({_reason(error)}); check redis_url.") from None
    hello = dict(zip(words[::2], words[1::2], strict=True))
    if int(hello[b"version"].split(b".")[0]) < 7:
        raise ConfigError(f"{problem} is version {hello[b'version'].decode()}; use Redis 7 or Valkey.")
    if hello[b"mode"] == b"sentinel":
        raise ConfigError(f"{problem} is a Sentinel; point redis_url at the primary, or at a cluster.")
    return bytes(hello[b"mode"])


def _cluster_client(address: Address) -> RedisCluster:
    # The client looks for a failover only after a timeout of its own, so that must come before ours.
    options = _settings(socket_timeout=PATIENCE * 2 / 3) | address.options
    return RedisCluster(
        ssl=options.pop("connection_class", None) is SSLConnection, require_full_coverage=False, **options
    )


def _settings(socket_timeout: float | None) -> dict[str, Any]:
    return {
        "protocol": 2,
        "socket_timeout": socket_timeout,
        "socket_connect_timeout": socket_timeout,
        "retry": Retry(NoBackoff(), 0),  # a write that got no answer may still have been made
    }


def _reason(error: Exception) -> str:
    """Redis quotes the arguments of a command that it does not know, and they may be anyone's words."""
    return str(error).partition(", with args")[0].rstrip(". ") or type(error).__name__
