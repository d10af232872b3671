import pytest

from shopmem.config import load_config
from shopmem.errors import ConfigError
from shopmem.times import DAY, HOUR

STORE = '[stores.manga]\ncatalog.source = "products.csv"\n'


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "shopmem.toml").write_text(text, encoding)
    return load_config(tmp_path / "shopmem.toml")


def test_paths_are_relative_to_the_file(tmp_path):
    config = load(tmp_path, STORE, "utf-8-sig")
    assert config.data_dir == tmp_path / "data"
    assert config.store(None).catalog.source == str(tmp_path / "products.csv")


def test_a_store_inherits_the_clocks_that_it_does_not_override(tmp_path):
    config = load(tmp_path, f'retention.transcript = "2h"\n{STORE}retention.session = "7d"')
    clocks = config.store("manga").retention
    assert (clocks.transcript, clocks.session, clocks.anonymise) == (2 * HOUR, 7 * DAY, 90 * DAY)


def test_an_origin_is_taken_as_a_browser_would_send_it(tmp_path):
    config = load(
        tmp_path, STORE + 'origins = ["https://Shop.Example:443/en/", "http://bücher.example:8080 "]'
    )
    assert config.store(None).origins == ["https://shop.example", "http://xn--bcher-kva.example:8080"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "stores: this key is required"),
        ("stores = 5", "stores: "),
        ("data_dir = data\n", "line 1"),
        (f"retension = 1\n{STORE}", "retension: unknown key"),
        (f'{STORE}colour = "red"', "stores.manga.colour: unknown key"),
        (f"retention.session = 30\n{STORE}", "retention.session: 30 is not a duration"),
        (f'retention.session = "0d"\n{STORE}', "not a duration"),
        (f'retention.session = "1h"\n{STORE}', r"transcript \(1d\) is longer than session \(1h\)"),
        (f'{STORE}retention.session = "91d"', "stores.manga.retention: session .* longer than anonymise"),
        (f'{STORE}origins = ["shop.example"]', "not a web address"),
        (f'{STORE}origins = ["https://*.shop.example"]', "wildcard"),
        (f'{STORE}origins = ["https://a.example, https://b.example"]', "not a web address"),
        (f'{STORE}origins = "https://shop.example"', "must be a list"),
        (f"{STORE}orgins = []", "did you mean origins"),
        (f'{STORE}public_url = "https://chat.example"', "stores.manga.public_url: .* top of the file"),
        (f'{STORE}language = "Thai"', "not a language code"),
        (f"{STORE}retention = 5", "stores.manga.retention: this must be a table"),
        (f'model = "claude"\n{STORE}', "model: this must be a table"),
        (f'model.base_url = "http://localhost:port"\n{STORE}', "not a web address"),
        (f'{STORE}contact_url = "javascript:alert(1)"', "not a web address"),
        (f'{STORE}memory = "layered"', r"needs a \[model\]"),
        ('[stores."../up"]\ncatalog.source = "a.csv"', "a store's id"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(ConfigError, match=cause):
        load(tmp_path, text)


def test_with_several_stores_one_must_be_chosen(tmp_path):
    with pytest.raises(ConfigError, match="pass --store with one of: manga, tea"):
        load(tmp_path, STORE + STORE.replace("manga", "tea")).store(None)
