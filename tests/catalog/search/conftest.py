import pytest

from tests.catalog.search.shops import COMICS, HARDWARE, OUTDOOR, Shop


@pytest.fixture
def shop(tmp_path_factory):
    return lambda products, **options: Shop(tmp_path_factory.mktemp("index"), products, **options)


@pytest.fixture(scope="session")
def comics(tmp_path_factory):
    return Shop(tmp_path_factory.mktemp("comics"), COMICS, aliases={"JJK": "Jujutsu Kaisen"})


@pytest.fixture(scope="session")
def hardware(tmp_path_factory):
    return Shop(tmp_path_factory.mktemp("hardware"), HARDWARE)


@pytest.fixture(scope="session")
def outdoor(tmp_path_factory):
    return Shop(tmp_path_factory.mktemp("outdoor"), OUTDOOR)
