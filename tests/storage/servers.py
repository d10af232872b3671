"""Real Redis servers on loopback, alone or as a cluster. Set REDIS_SERVER to try another build, or Valkey."""

import asyncio
import contextlib
import os
import signal
import subprocess

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from shopmem.errors import StorageUnavailable
from tests.support import need
from tests.support.served import free_port, wait_for

EMPTY = '""'


class RedisServer:
    """Settings are redis.conf's, with underscores for hyphens."""

    def __init__(self, folder, **settings):
        self.folder, self.port, self.process = folder, free_port(), None
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.settings = {
            "bind": "127.0.0.1",
            "port": self.port,
            "save": "",
            "rdbcompression": "no",
        } | settings
        self.client = redis.Redis(
            "127.0.0.1",
            self.port,
            password=settings.get("requirepass"),
            protocol=2,
            decode_responses=True,
            retry=Retry(NoBackoff(), 0),
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def id(self):
        """Its name in a cluster."""
        return self.client.cluster("MYID")

    def start(self):
        self.folder.mkdir(exist_ok=True)
        lines = [f"{name.replace('_', '-')} {value or EMPTY}\n" for name, value in self.settings.items()]
        (self.folder / "redis.conf").write_text("".join(lines))
        program = need(os.environ.get("REDIS_SERVER", "redis-server"))
        self.process = subprocess.Popen([program, "./redis.conf"], cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def kill(self):
        self.client.connection_pool.disconnect()
        self.process.kill()
        self.process.wait()

    @contextlib.contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def cpu(self):
        """Seconds so far."""
        used = self.client.info("cpu")
        return used["used_cpu_user"] + used["used_cpu_sys"]

    def bytes_on_disk(self):
        contents = []
        for path in self.folder.rglob("*"):
            with contextlib.suppress(IsADirectoryError, FileNotFoundError):
                contents.append(path.read_bytes())
        return b"".join(contents)

    def _answers(self):
        assert self.process.poll() is None, "redis-server did not start"
        with contextlib.suppress(redis.ConnectionError):
            return self.client.ping()


@contextlib.contextmanager
def started_cluster(folder, size=3, **settings):
    """Primaries that share the slots evenly."""
    with contextlib.ExitStack() as stack:
        nodes = [stack.enter_context(cluster_node(folder / str(n), **settings)) for n in range(size)]
        for n, node in enumerate(nodes):
            node.client.execute_command(
                "CLUSTER", "ADDSLOTSRANGE", 16384 * n // size, 16384 * (n + 1) // size - 1
            )
            node.client.execute_command("CLUSTER", "SET-CONFIG-EPOCH", n + 1)
        for n, node in enumerate(nodes):
            meet(node, nodes[:n])
        wait_for(lambda: all(node.client.cluster("INFO")["cluster_state"] == "ok" for node in nodes))
        yield nodes


def cluster_node(folder, **settings):
    return RedisServer(folder, cluster_enabled="yes", cluster_port=free_port(), **settings)


def meet(node, others):
    for other in others:
        node.client.execute_command(
            "CLUSTER", "MEET", "127.0.0.1", other.port, other.settings["cluster_port"]
        )


async def eventually(call):
    """Its answer, once storage gives one."""
    async with asyncio.timeout(30):
        while True:
            with contextlib.suppress(StorageUnavailable):
                return await call()
            await asyncio.sleep(0.02)
