from concurrent.futures import ThreadPoolExecutor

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
