from tests.support.served import run_command
from tests.support.shop import write_config


def test_a_conversation_can_be_piped_in(tmp_path):
    result = run_command(
        "chat", "--config", write_config(tmp_path), input="Do you have Frieren?\n\nanything new?\n"
    )
    assert result.returncode == 0
    assert "1. Frieren Vol. 2 · 110.00 THB" in result.stdout
    assert "hint used" in result.stdout


def test_a_missing_config_is_one_line_that_names_the_fix(tmp_path):
    result = run_command("chat", cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "shopmem init" in result.stderr
