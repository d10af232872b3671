"""What only a cluster does. The contract suite runs on one too."""

import asyncio
import contextlib

import pytest

from shopmem.errors import ConfigError, StorageUnavailable
from shopmem.records import Session
from shopmem.storage.redis import keys
from tests.storage.records import ANN, BACKSTOP, T, load, write
from tests.storage.servers import cluster_node, eventually, meet, started_cluster
from tests.support.served import wait_for

pytestmark = pytest.mark.anyio

CROWD = [Session(f"REF-{number}", "hash", T) for number in range(300)]


@pytest.fixture
async def storage(cluster, connect):
    storage = await connect(cluster[1].url)
    for session in (ANN, *CROWD):
        await storage.add_session("shop", session, BACKSTOP)
    return storage


def home_of(session, nodes):
    (home,) = [node for node in nodes if node.client.keys(f"*session:{session.reference}")]
    return home, [node for node in nodes if node is not home]


async def test_sessions_spread_evenly_over_the_nodes(storage, cluster):
    assert all(80 < len(node.client.keys("*:session:*")) < 120 for node in cluster)


async def test_a_database_number_is_refused(cluster, connect):
    with pytest.raises(ConfigError, match="check redis_url"):
        await connect(cluster[0].url.replace("/0", "/1"))


async def test_a_node_that_hangs_holds_up_only_its_own_sessions(storage, cluster):
    home, others = home_of(ANN, cluster)
    elsewhere = next(session for session in CROWD if home_of(session, cluster)[0] in others)
    with home.frozen():
        with pytest.raises(StorageUnavailable):
            await load(storage)
        assert await storage.add_turn("shop", write(elsewhere))
    assert await eventually(lambda: load(storage))


async def test_a_shard_that_is_half_moved_is_neither_read_nor_written(storage, cluster):
    await storage.add_turn("shop", write())
    source, (target, third) = home_of(ANN, cluster)
    slot = source.client.cluster("KEYSLOT", keys.shard_of("shop", ANN.reference))

    def set_slot(node, state, other):
        node.client.execute_command("CLUSTER", "SETSLOT", slot, state, other.id)

    def move(names):
        source.client.migrate("127.0.0.1", target.port, names, 0, 5000)

    set_slot(target, "IMPORTING", source)
    set_slot(source, "MIGRATING", target)
    move(source.client.keys(f"*turns:{ANN.reference}"))
    for outcome in await asyncio.gather(
        load(storage), storage.add_turn("shop", write(turn_id="2")), return_exceptions=True
    ):
        assert isinstance(outcome, StorageUnavailable)
    move(source.client.execute_command("CLUSTER", "GETKEYSINSLOT", slot, 999))
    for node in (target, source, third):
        set_slot(node, "NODE", target)
    assert await storage.add_turn("shop", write(turn_id="3"))
    assert [turn.id for turn in (await load(storage)).turns] == ["1", "3"]


async def test_a_scrub_reaches_replicas_and_service_follows_a_failover(tmp_path, connect):
    settings = {"appendonly": "yes", "cluster_node_timeout": 1000, "repl_diskless_sync_delay": "0"}
    with contextlib.ExitStack() as stack:
        nodes = stack.enter_context(started_cluster(tmp_path, **settings))
        early = await connect(nodes[0].url)
        for session in (ANN, *CROWD[:20]):
            await early.add_session("shop", session, BACKSTOP)
        home, _ = home_of(ANN, nodes)
        neighbour = next(session for session in CROWD if home_of(session, nodes)[0] is home)
        replica = stack.enter_context(cluster_node(tmp_path / "replica", **settings))
        meet(replica, nodes)
        wait_for(lambda: any(node["node_id"] == home.id for node in replica.client.cluster("NODES").values()))
        replica.client.cluster("REPLICATE", home.id)
        wait_for(lambda: neighbour.reference.encode() in replica.bytes_on_disk())

        await early.erase("shop", ANN.reference)
        wait_for(lambda: not replica.client.keys(f"*{ANN.reference}"))
        wait_for(lambda: all(f"{replica.port}" in str(node.client.cluster("SLOTS")) for node in nodes))
        await early.scrub()
        assert not any(ANN.reference.encode() in node.bytes_on_disk() for node in (*nodes, replica))

        with home.frozen():
            assert await eventually(lambda: load(early, neighbour))
