import re
import shutil

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from shopmem.web.assets import Widget, routes, widget_folder

LANGUAGES = ["de", "en", "es", "fr", "ja", "pt", "th", "zh"]


@pytest.fixture(scope="module")
def http():
    with TestClient(Starlette(routes=routes()), headers={"Accept-Encoding": "gzip, br"}) as client:
        yield client


def panel_url(http, language="en"):
    version = re.search(r"widget/(\w+)/", http.get("/widget.js").text)[1]
    return f"/widget/{version}/{language}.js"


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_loader_and_a_whole_language_are_within_their_budgets_as_served(http, language):
    loader, panel = (http.get(url) for url in ("/widget.js", panel_url(http, language)))
    assert loader.headers["content-encoding"] == panel.headers["content-encoding"] == "gzip"
    assert int(loader.headers["content-length"]) <= 2_500
    assert int(loader.headers["content-length"]) + int(panel.headers["content-length"]) <= 20_000
    assert not re.search(r"\bimport\b|@include", panel.text)
    assert not re.search("@include|@version", loader.text)


def test_the_loader_knows_exactly_the_languages_that_exist(http):
    assert sorted(re.findall(r'^(\w\w): "', http.get("/widget.js").text, re.MULTILINE)) == LANGUAGES
    assert Widget(widget_folder()).languages == LANGUAGES
    assert http.get(panel_url(http, "xx")).status_code == 404


def test_the_loader_is_revalidated_and_the_panel_kept_for_good(http):
    loader, panel = http.get("/widget.js"), http.get(panel_url(http))
    assert loader.headers["cache-control"] == "public, max-age=600"
    assert http.get("/widget.js", headers={"If-None-Match": loader.headers["etag"]}).status_code == 304
    assert "immutable" in panel.headers["cache-control"]
    assert panel.headers["access-control-allow-origin"] == "*"
    assert panel.headers["content-type"] == "text/javascript; charset=utf-8"


def test_an_old_address_gets_the_whole_new_panel_and_does_not_keep_it(http):
    old = http.get("/widget/0123456789ab/en.js")
    assert (old.text, old.headers["cache-control"]) == (http.get(panel_url(http)).text, "no-store")


@pytest.mark.parametrize("accepted", ["identity", "gzip;q=0", "br, gzip; q=0.0, deflate"])
def test_a_client_that_takes_no_gzip_gets_none(http, accepted):
    assert "content-encoding" not in http.get("/widget.js", headers={"Accept-Encoding": accepted}).headers


@pytest.mark.parametrize("name", ["cart.js", "chat.css", "locales/th.js"])
def test_a_change_to_any_file_changes_the_address(tmp_path, name):
    folder = shutil.copytree(widget_folder(), tmp_path / "widget")
    before = Widget(folder).loader()
    (folder / name).write_text("changed")
    assert Widget(folder).loader().plain != before.plain
