import json

import pytest

from shopmem.times import DAY
from tests.support.served import run_command
from tests.support.shop import write_config


def test_export_and_forget_work_beside_a_server_and_reach_the_bytes(server, tmp_path):
    config, shopper, other = write_config(tmp_path), server.shopper(), server.shopper()
    shopper.say("มีฟรีเรนไหม under 200 baht")
    shopper.say("Hello, I am Zyxwv")
    other.say("Do you have Blue Lock?")

    printed = run_command("export", *shopper.reference.lower().split("-"), "--config", config).stdout
    found = json.loads(printed)
    assert [turn["message"] for turn in found["transcript"]] == shopper.transcript()[::2]
    assert (found["subject"], len(found["conversation_record"])) == (shopper.subject(), 2)
    assert found["session"]["expires_at"] == shopper.session["expires_at"]
    assert not any(word in printed for word in (shopper.token, "token_hash", "Blue Lock"))

    erased = run_command("forget", shopper.reference, "--config", config)
    assert erased.stdout.endswith("from manga: 1 session, 1 subject, 2 turns, 2 record rows.\n")
    assert (shopper.call("GET", "memory").status_code, other.subject()) == (401, "Blue Lock")
    stored = b"".join(path.read_bytes() for path in server.config.data_dir.glob("shopmem.db*"))
    assert (b"Zyxwv" in stored, shopper.reference.encode() in stored) == (False, False)


def test_the_record_of_an_ended_session_is_found_even_in_a_store_that_has_left(serve, tmp_path):
    server = serve(stores=("manga", "closed"))
    server.time.skip(-40 * DAY)
    shopper = server.shopper(store="closed")
    shopper.say("Do you have Frieren?")
    printed = run_command("export", shopper.reference, "--config", write_config(tmp_path)).stdout
    found = json.loads(printed)
    assert (found["store"], found["session"], len(found["conversation_record"])) == ("closed", None, 1)
    assert "Frieren" not in printed


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["export", "hello"], "is not a reference"),
        (["forget", "K7QM-2XWD-9P4R"], "Nothing is kept"),
        (["export", "K7QM-2XWD-9P4R", "--store", "none"], "one of: manga"),
    ],
)
def test_a_mistake_gives_one_line(tmp_path, words, cause):
    done = run_command(*words, "--config", write_config(tmp_path))
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr
