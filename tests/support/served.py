"""Real servers on loopback, in a thread or in a process, and a shopper who talks to them."""

import asyncio
import json
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import Future

import httpx2
import uvloop

from shopmem.times import SkippableTime
from shopmem.web.server import listen, open_server


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def run_command(*words, **options):
    """Runs `shopmem` as a user would."""
    command = [sys.executable, "-m", "shopmem", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


class Reachable:
    def connect(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self.http = httpx2.Client(base_url=self.url, verify=False, trust_env=False, timeout=60)

    def is_healthy(self):
        try:
            return self.http.get("/healthz").status_code == 200
        except httpx2.TransportError:
            return False

    def shopper(self, **options):
        return Shopper(self, **options)


class Served(Reachable):
    """A server in a thread of the test, with time that can be skipped: `server.time.skip(DAY)`."""

    def __init__(self, config, extra_routes=None, now=None):
        self.config, self.time = config, now or SkippableTime(time.time)
        self._extra_routes, self._started = extra_routes, Future()
        self._thread = threading.Thread(target=lambda: uvloop.run(self._main()), daemon=True)

    async def _main(self):
        try:
            with listen("127.0.0.1", 0) as listener:
                async with open_server(self.config, self.time, self._extra_routes) as (
                    self.app,
                    self._server,
                ):
                    self._loop = asyncio.get_running_loop()
                    self._started.set_result(listener.getsockname()[1])
                    await self._server.serve([listener])
        except Exception as error:  # noqa: BLE001 - raised again in the test
            self._started.set_exception(error)

    def __enter__(self):
        self._thread.start()
        self.connect(self._started.result())
        wait_for(self.is_healthy)
        return self

    def __exit__(self, *_):
        self.http.close()
        self._server.should_exit = True
        self._thread.join()

    def run(self, coroutine):
        """Runs it on the server's event loop: `server.run(server.app.reconcile())`."""
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()


class Spawned(Reachable):
    """`shopmem serve` in a process of its own. Its stderr is appended to `self.log`."""

    def __init__(self, config_path, **popen):
        self.log, self._config_path, self._popen = config_path.with_name("server.log"), config_path, popen

    def __enter__(self):
        self.connect(free_port())
        words = ["serve", "--config", self._config_path, "--port", str(self.port)]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "shopmem", *words], stderr=log, **self._popen
            )
        wait_for(lambda: self.process.poll() is not None or self.is_healthy(), 60)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def __exit__(self, *_):
        self.http.close()
        self.process.kill()
        self.process.wait()


class Shopper:
    """One session. Set `server` to take it to another server."""

    def __init__(self, server, store="manga", remember=True, address=None):
        self.server, self.store = server, store
        self.headers = {"X-Forwarded-For": address} if address else {}
        self.session = self.call("POST", "sessions", {"remember": remember}).raise_for_status().json()
        self.token, self.reference = self.session["token"], self.session["reference"]
        self.headers["Authorization"] = f"Bearer {self.token}"

    def call(self, method, route, body=None, headers=None, **options):
        path = f"/v1/stores/{self.store}/{route}"
        return self.server.http.request(
            method, path, json=body, headers=self.headers | (headers or {}), **options
        )

    def say(self, message, **fields):
        return self.call("POST", "chat", {"message": message, **fields}).raise_for_status().json()

    def stream(self, message, **fields):
        """The turn's events, as (name, data)."""
        response = self.call("POST", "chat", {"message": message, **fields}, {"Accept": "text/event-stream"})
        events = [event.split("\n") for event in response.raise_for_status().text.strip().split("\n\n")]
        return [
            (name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in events
        ]

    def memory(self):
        return self.call("GET", "memory").raise_for_status().json()

    def transcript(self):
        return [message["text"] for message in self.memory()["transcript"]]

    def subject(self):
        return (self.memory()["subject"] or {}).get("text")
