"""Where things are kept. This is a stored format; docs/redis.md lists every key.

A store's sessions are dealt into shards. All of a shard's keys share one hash tag, so one script can
write a turn with its indexes and totals, on a single server or on a cluster alike.
"""

from itertools import count
from zlib import crc32

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

SHARDS = 32
VALUES, RUNS = "shopmem:values", "shopmem:runs"


def _tag(shard: int) -> int:
    """The first number that hashes into this shard's share of the slots, so that nodes fill evenly."""
    return next(tag for tag in count() if key_slot(b"%d" % tag) * SHARDS // REDIS_CLUSTER_HASH_SLOTS == shard)


TAGS = [_tag(shard) for shard in range(SHARDS)]


def shards(store: str) -> list[str]:
    """The prefix of each shard's keys."""
    return [_prefix(store, tag) for tag in TAGS]


def shard_of(store: str, reference: str) -> str:
    return _prefix(store, TAGS[crc32(reference.encode()) % SHARDS])


def declared(shard: str) -> tuple[str, str]:
    """What a shard's script gives as its keys; it derives the rest from the first.

    Neither ever exists. A cluster holds back a command on several missing keys while their slot is
    being moved, so a script never sees half a shard.
    """
    return shard, shard + "-"


def hits(name: str, until: float) -> str:
    return f"shopmem:hits:{name}:{until:.0f}"


def counter(store: str, name: str) -> str:
    return f"shopmem:counter:{{{store}}}:{name}"


def lease(name: str) -> str:
    return f"shopmem:lease:{name}"


def _prefix(store: str, tag: int) -> str:
    return f"shopmem:{{{tag}}}:{store}:"
