import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import launch
from tests.browser.storefront import Storefront, Tab
from tests.support import need
from tests.support.served import Served
from tests.support.shop import make_config

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def browser():
    """Not for the session: Playwright holds this thread's event loop, which async tests need back."""
    with launch(need("chromium")) as browser:
        yield browser


@pytest.fixture
def new_tab(browser):
    """A tab in a new profile. A test fails if the page saw an uncaught error."""
    tabs = []
    with contextlib.ExitStack() as stack:

        def new_tab(server=None, **options):
            options = {"viewport": {"width": 1200, "height": 800}, "reduced_motion": "reduce", **options}
            context = stack.enter_context(browser.new_context(**options))
            context.set_default_timeout(15_000)
            tabs.append(Tab(context.new_page(), server))
            return tabs[-1]

        yield new_tab
    assert [error for tab in tabs for error in tab.errors] == []


@pytest.fixture(scope="package")
def background():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.fixture
def serve(tmp_path, background, imports_in_a_thread):
    """The usual `serve`, except that the next test does not wait for this one's server to stop."""
    stack = contextlib.ExitStack()
    yield lambda **changes: stack.enter_context(Served(make_config(tmp_path, **changes)))
    background.submit(stack.close)


@pytest.fixture
def site():
    with Storefront() as site:
        yield site


@pytest.fixture
def visit(serve, site, new_tab):
    """Opens a shop page. `config` is for `make_config`, `device` for Playwright, the rest for `embed`."""

    def visit(path="/", config=None, device=None, **page):
        config = config or {}
        server = serve(**config | {"store": {"origins": [site.url], **config.get("store", {})}})
        site.embed(server.url, **page)
        return new_tab(server, **device or {}).go(site.url + path)

    return visit
