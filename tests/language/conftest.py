import pytest

from shopmem.language.understand import understand
from tests.support.talk import shoppers


@pytest.fixture(scope="session")
def enter(tmp_path_factory):
    links = {"contact_url": "https://shop.example/contact", "order_status_url": "https://shop.example/orders"}
    yield from shoppers(tmp_path_factory.mktemp("shop"), **links)


@pytest.fixture
def shopper(enter):
    return enter()


@pytest.fixture(scope="session")
def read(enter):
    return lambda message, language="en", locale=None: understand(message, enter.index, language, locale)
