"""The references in docs/ say what the code does."""

import os
import re
import subprocess
import tomllib
from pathlib import Path

import click
import pytest

from shopmem import config
from shopmem.cli import COMMANDS, shopmem
from shopmem.times import parse_duration
from shopmem.web import api
from tests.support import need

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def rows(name, heading):
    """The cells of the first table under a heading."""
    section = re.split(r"\n#+ ", page(name).split(f"# {heading}\n", 1)[1])[0]
    return [line.strip("|").split("|") for line in section.splitlines() if line.startswith("|")][2:]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def first_column(name, heading):
    return {word for row in rows(name, heading) for word in quoted(row[0])}


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    ("heading", "table", "elsewhere"),
    [
        ("Top level", config.Config, {"retention", "model", "limits", "stores"}),
        ("`[retention]`", config.Retention, set()),
        ("`[model]`", config.ModelConfig, set()),
        ("`[limits]`", config.Limits, set()),
        ("`[stores.ID]`", config.StoreConfig, {"id", "catalog", "retention"}),
        ("`[stores.ID.catalog]`", config.CatalogConfig, set()),
    ],
)
def test_config_lists_every_key_with_its_default(heading, table, elsewhere):
    assert first_column("config.md", heading) == set(table.model_fields) - elsewhere
    for key, default, _ in rows("config.md", heading):
        if quoted(default):
            stated = tomllib.loads(f"value = {quoted(default)[0]}")["value"]
            real = table.model_fields[quoted(key)[0]].default
            if re.fullmatch(r"\d+[smhd]", str(stated)):
                stated = parse_duration(stated)
            assert stated == (str(real) if isinstance(real, Path) else real)


def test_the_config_example_is_valid(tmp_path):
    example = re.search(r"```toml\n(.*?)```", page("config.md"), re.S)[1]
    assert config.parse_config(tomllib.loads(example), tmp_path).store(None).name == "Paper Lantern"


def test_commands_lists_every_command_and_option():
    source_options = quoted(re.search(r"The source options are (.*?)\. ", page("commands.md"))[1])
    stated = {
        quoted(usage)[0].split()[0]: {*quoted(options), *(source_options if "source" in options else ())}
        for usage, _, options in rows("commands.md", "Commands")
    }
    real = {
        name: {
            max(option.opts, key=len)
            for option in shopmem.get_command(None, name).params
            if isinstance(option, click.Option)
        }
        - {"--config"}
        for name in COMMANDS
    }
    assert stated == real


def test_the_api_lists_every_route_of_a_store_and_each_route_exists(server):
    stated = first_column("api.md", "Routes")
    real = {f"{method} /v1/stores/{{store}}{path}" for path, each in api.HANDLERS.items() for method in each}
    assert real <= stated
    for method, path in (route.split() for route in stated - real - {"GET /admin", "GET /metrics"}):
        assert server.http.request(method, path.format(store="manga")).status_code != 405


def test_the_api_lists_every_field(server):
    shopper = server.shopper()
    turn = shopper.say("Frieren")
    assert first_column("api.md", "Session") == set(shopper.session)
    assert first_column("api.md", "Turn") == set(turn)
    assert first_column("api.md", "Product") == set(turn["products"][0])
    assert first_column("api.md", "Memory") == set(shopper.memory()) - set(shopper.session)


def test_the_api_lists_every_refusal_of_the_public_routes():
    source = "".join(
        (ROOT / "shopmem/web" / f"{name}.py").read_text() for name in ("api", "guards", "refusals")
    )
    real = set(re.findall(r'Refusal\(\s*(\d+),\s*"(\w+)"', source))
    assert {(status.strip(), quoted(code)[0]) for status, code, _ in rows("api.md", "Errors")} == real


def test_the_api_example_runs(server):
    need("curl")
    example = re.search(r"```sh\n(.*?)```", page("api.md"), re.S)[1].replace(":8000", f":{server.port}")
    printed = subprocess.check_output(["sh", "-c", example], env=os.environ | {"no_proxy": "*"}, text=True)
    assert '"subject":{"text":"DAN DA DAN"' in printed


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    assert {f"docs/{path.name}" for path in PAGES[1:]} <= set(
        re.findall(r"docs/\w+\.md", PAGES[0].read_text())
    )
