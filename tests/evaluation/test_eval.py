import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from structlog.testing import capture_logs

from shopmem.cli.eval import command
from shopmem.errors import ShopmemError
from shopmem.evaluation.cases import read_cases
from tests.support.model import Say
from tests.support.served import run_command
from tests.support.shop import write_config

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
SEARCH = {"say": "Do you have Frieren?"}


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.setattr("shopmem.logs.configure_logs", lambda level: None)

    def run(*cases, options=(), **config):
        path = tmp_path / "cases.jsonl"
        path.write_text("\n".join(map(json.dumps, cases)))
        words = [str(path), "--config", str(write_config(tmp_path, **config)), *options]
        with capture_logs():
            return CliRunner().invoke(command, words, catch_exceptions=False)

    return run


def test_the_example_cases_pass():
    result = run_command("eval", EXAMPLES / "cases.jsonl", "--config", EXAMPLES / "shopmem.toml")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "Passed 10 of 10 (100.0%); leaks: 0")


@pytest.mark.parametrize(
    ("key", "true", "false"),
    [
        ("matched", True, False),
        ("cards", True, False),
        ("hint", False, True),
        ("top", ["vol. 1"], ["Vol. 2"]),
        ("max_price", 110, 105),
        ("subject", "frieren", None),
        ("subject", "ｆｒｉｅｒｅｎ", "Blue Lock"),
        ("subject_lacks", ["have"], ["FRIEREN"]),
        ("silent_on", ["Blue Lock"], ["Vol. 2"]),
        ("reply_has", ["Frieren"], ["Blue Lock"]),
    ],
)
def test_each_expectation_can_pass_and_fail(play, key, true, false):
    result = play({"steps": [SEARCH | {key: true}]}, {"id": "wrong", "steps": [SEARCH | {key: false}]})
    assert result.exit_code == 1
    assert result.output.startswith(f'FAIL wrong at "Do you have Frieren?": {key} ')
    assert "Passed 1 of 2" in result.output


def test_a_leak_fails_the_run_whatever_share_is_asked_for(play):
    case = {"kind": "silence", "steps": [SEARCH | {"silent_on": ["Frieren"]}]}
    result = play(case, options=["--min", "0"])
    assert (result.exit_code, result.output[:4]) == (1, "LEAK")


def test_waits_move_the_clocks_and_leave_the_live_data_alone(play, tmp_path):
    later = [{"wait": "transcript"}, {"say": "anything new?", "hint": True}]
    much_later = [{"wait": "30d"}, {"say": "anything new?", "hint": False, "subject": None}]
    assert play({"steps": [SEARCH, *later, *much_later]}).exit_code == 0
    assert not (tmp_path / "data").exists()


def test_cases_for_other_shops_are_skipped_and_counted(play):
    result = play({"shop": "manga", "steps": [SEARCH]}, {"shop": "bikes", "steps": [SEARCH]})
    assert result.output == "Skipped, as they are for other shops: 1\nPassed 1 of 1 (100.0%); leaks: 0\n"


def test_the_configured_model_answers_unless_builtin_is_asked_for(play, model):
    case = {"steps": [SEARCH | {"reply_has": "Here you are"}]}
    assert "The model answered 1 of 1 turns" in play(case, model=model).output
    assert play(case, model=model, options=["--builtin"]).exit_code == 1
    assert len(model.requests) == 1


def test_a_model_that_fails_does_not_pass_on_the_builtin_responders_answers(play, model):
    model.script.append(Say(status=400))
    result = play({"steps": [SEARCH | {"matched": True}]}, model=model)
    assert (result.exit_code, "answered 0 of 1" in result.output) == (1, True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no cases"),
        (b'\n{"steps": [', "line 2: not JSON"),
        (b"[]", "one JSON object on its own line"),
        (b'{"steps": [{"say": "hi", "mached": true}]}', "step 1: mached: unknown key"),
        (b'{"steps": [{"say": "hi"}, {"wait": "soon"}]}', "step 2: wait: 'soon' is not a duration"),
        (b'{"steps": [{"top": ["x"]}]}', "step 1: say: this key is required"),
        ('{"steps": [{"say": "hé"}]}'.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_place(tmp_path, content, message):
    (path := tmp_path / "cases.jsonl").write_bytes(content)
    with pytest.raises(ShopmemError, match=message):
        read_cases(path)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    text = (EXAMPLES / "cases.jsonl").read_text("utf-8")
    (path := tmp_path / "cases.jsonl").write_text(f"{text}\n", "utf-8-sig", newline="\r\n")
    assert read_cases(path) == read_cases(EXAMPLES / "cases.jsonl")
