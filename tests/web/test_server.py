import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from shopmem.web import server as web_server
from tests.support import served
from tests.support.model import Say
from tests.support.served import Spawned, free_port, run_command, wait_for
from tests.support.shop import write_config


def test_a_shutdown_lets_the_turn_in_flight_finish(tmp_path, model):
    model.script = [Say("Still here.", hold_after=1)]
    with Spawned(write_config(tmp_path, model=model)) as server, ThreadPoolExecutor() as pool:
        turn = pool.submit(server.shopper().say, "Hello")
        wait_for(lambda: model.requests)
        server.process.terminate()
        wait_for(lambda: not server.is_healthy())
        model.release.set()
        assert turn.result()["reply"] == "Still here."
        assert server.process.wait(30) == 0
    assert "Traceback" not in server.log.read_text()


def test_a_taken_port_or_data_dir_is_a_clear_error(tmp_path):
    config = write_config(tmp_path)
    with Spawned(config) as server:
        for port, cause in [(server.port, "try another --port"), (free_port(), "already running")]:
            result = run_command("serve", "--config", config, "--port", port)
            assert (result.returncode, result.stderr.count("\n")) == (2, 1)
            assert cause in result.stderr


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="needs Linux")
def test_a_reader_who_stops_reading_is_dropped_and_their_retry_is_answered(serve, monkeypatch):
    def with_a_small_buffer(host, port):
        listener = web_server.listen(host, port)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        return listener

    monkeypatch.setattr(served, "listen", with_a_small_buffer)
    monkeypatch.setattr(web_server, "STALLED_READER", 0.3)
    sizes = "".join(f"boot,Boot,Size,{size},9.00\n" for size in range(2000))
    shop = serve(products="Handle,Title,Option1 Name,Option1 Value,Variant Price\n" + sizes)
    shopper, body = shop.shopper(), '{"message": "boot", "id": "1"}'
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect(("127.0.0.1", shop.port))
        stalled.sendall(
            f"POST /v1/stores/manga/chat HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer {shopper.token}\r\n"
            f"Accept: text/event-stream\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        assert stalled.recv(12) == b"HTTP/1.1 200"
        assert shopper.call("POST", "chat", content=body, timeout=10).json()["outcome"] == "matched"
