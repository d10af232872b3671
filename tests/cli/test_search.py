import json

import pytest
from click.testing import CliRunner

from shopmem.cli import shopmem
from shopmem.errors import SyncError
from tests.support.shop import write_config


def search(config, *words):
    return CliRunner().invoke(shopmem, ["search", *words, "--config", config], catch_exceptions=False).stdout


def test_a_match_is_listed_under_its_subject(tmp_path):
    assert search(write_config(tmp_path), "dandadan", "vol", "2").splitlines()[:2] == [
        "Matched. The subject is: DAN DA DAN",
        "  1. DAN DA DAN Vol. 2 · 95.00 THB · sold out",
    ]


def test_a_miss_lists_nothing(tmp_path):
    assert search(write_config(tmp_path), "olive oil") == "Miss. The shop has nothing like this.\n"


def test_json_is_what_the_api_gives(tmp_path):
    found = json.loads(search(write_config(tmp_path), "ฟรีเรน", "--json", "--limit", "1"))
    assert (found["outcome"], [product["id"] for product in found["products"]]) == ("matched", ["f1"])


def test_a_catalog_that_cannot_be_read_is_named(tmp_path):
    config = write_config(tmp_path)
    (tmp_path / "products.csv").unlink()
    with pytest.raises(SyncError, match=r"products\.csv"):
        search(config, "frieren")
