"""Redis's own files and settings: rewriting the first, and judging the second.

A hosted Redis may forbid the commands for either. Its files are then the host's to look after.
"""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Iterator
from typing import Any

from redis.asyncio import Redis
from redis.exceptions import NoPermissionError, ResponseError

from shopmem.errors import StorageUnavailable
from shopmem.logs import log
from shopmem.storage.redis.address import Address
from shopmem.storage.redis.link import PATIENCE, Link, direct_client, failures
from shopmem.times import HOUR

FORK_PATIENCE = 30  # Redis answers nothing while it forks, which takes longer the more it holds
LONGEST_REWRITE = HOUR


class Forbidden(Exception):
    """This Redis does not offer the command to us."""


class Node:
    def __init__(self, name: str, client: Redis, patience: float) -> None:
        self.name, self._client, self._patience = name, client, patience

    async def ask(self, *words: str) -> Any:
        try:
            async with asyncio.timeout(self._patience):
                return await self._client.execute_command(*words)  # type: ignore[no-untyped-call]
        except ResponseError as error:
            if isinstance(error, NoPermissionError) or str(error).startswith("unknown"):
                raise Forbidden(words[0]) from None
            raise

    async def when_idle(self) -> dict[str, Any]:
        """Its INFO, once it is writing no file."""
        async with asyncio.timeout(LONGEST_REWRITE):
            while True:
                info: dict[str, Any] = await self.ask("INFO")
                busy = ("rdb_bgsave_in_progress", "aof_rewrite_in_progress", "aof_rewrite_scheduled")
                if not any(map(info.get, busy)):
                    return info
                await asyncio.sleep(0.05)

    async def has_snapshot(self, info: dict[str, Any]) -> bool:
        """Where there is none, a scrub must not make the first."""
        loaded_one = info.get("rdb_last_load_keys_loaded") and not info.get("aof_enabled")
        if info.get("rdb_saves") or loaded_one or info.get("role") == "slave":
            return True
        with contextlib.suppress(Forbidden):
            return any((await self.ask("CONFIG GET", "save")).values())
        return False

    async def clear_slow_log(self) -> None:
        """It quotes the start of each argument. One that holds nothing of ours is left alone."""
        with contextlib.suppress(Forbidden):
            if "shopmem:" in repr(await self.ask("SLOWLOG", "GET", "-1")):
                await self.ask("SLOWLOG", "RESET")


async def scrub(link: Link) -> None:
    """Deleted text stays in the append-only file and the snapshot until each is written anew.

    One node at a time, since each forks. A node that is away does not excuse the others.
    """
    failed, replicas = [], []
    for address in await link.nodes():
        try:
            replicas = await _scrub_node(address)
        except StorageUnavailable as error:
            failed.append(error)
    if failed:
        raise failed[0]
    for address in [] if link.is_cluster else replicas:
        try:
            await _scrub_node(address)
        except StorageUnavailable as error:  # its address may be one that only the primary can reach
            log.warning("retention.scrub_skipped", reason=str(error))


async def risks(link: Link) -> list[str]:
    found = []
    for address in await link.nodes():
        try:
            async with _node(address, PATIENCE) as node:
                found += [f"Redis at {node.name} {risk}." for risk in _risks(await node.ask("INFO"))]
        except Forbidden:
            continue
        except StorageUnavailable as error:  # a cluster serves on without one of its nodes
            found.append(str(error))
    return found


def _risks(info: dict[str, Any]) -> Iterator[str]:
    if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
        yield "drops live sessions when it is full; set maxmemory-policy to noeviction"
    if info.get("aof_enabled") == 0:
        yield "forgets recent turns and erasures if it crashes; set appendonly to yes"


async def _scrub_node(address: Address) -> list[Address]:
    """Returns its replicas, which have files of their own."""
    try:
        async with _node(address, FORK_PATIENCE) as node:
            info = await node.when_idle()  # a rewrite that is under way may predate the deletion
            if info.get("aof_enabled"):
                await _rewrite(node, "BGREWRITEAOF", "aof_last_bgrewrite_status")
            if await node.has_snapshot(info):
                await _rewrite(node, "BGSAVE", "rdb_last_bgsave_status")
            await node.clear_slow_log()
    except Forbidden as command:
        log.warning("retention.scrub_skipped", reason=f"Redis at {address.name} does not allow {command}.")
        return []
    replicas = [value for name, value in info.items() if re.fullmatch(r"slave\d+", name)]
    return [address.at(replica["ip"], replica["port"]) for replica in replicas]


async def _rewrite(node: Node, command: str, status: str) -> None:
    await node.ask(command)
    if (await node.when_idle())[status] != "ok":
        raise StorageUnavailable(f"{command} failed on Redis at {node.name}; see its log and its disk.")


@contextlib.asynccontextmanager
async def _node(address: Address, patience: float) -> AsyncIterator[Node]:
    with failures(address.name):
        async with contextlib.aclosing(direct_client(address)) as client:
            yield Node(address.name, client, patience)
