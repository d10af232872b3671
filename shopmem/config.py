"""The config file: its shape, its defaults and what makes it invalid."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    IPvAnyNetwork,
    NonNegativeFloat,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from shopmem.errors import ConfigError
from shopmem.times import DAY, HOUR, MINUTE, format_duration, parse_duration

EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDING = {  # of pydantic's errors, in TOML's terms
    "missing": "this key is required",
    "list_type": 'this must be a list, in brackets: ["..."]',
    **dict.fromkeys(["model_type", "dict_type"], "this must be a table, with its keys under a [heading]"),
}


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context or Path()
    return (folder / os.path.expanduser(path)).absolute()  # noqa: PTH111 - pathlib's raises on "~nobody"


def _file_or_url(source: str, info: ValidationInfo) -> str:
    return source if re.match(r"https?://", source, re.I) else str(_beside_config(Path(source), info))


def _web_address(url: str) -> str:
    url = url.strip()
    if not re.match(
        r"https?://([^/?#@\s]*@)?([^/?#@\s,;:\[\]]+|\[[\da-f:.]+\])(:\d{1,5})?([/?#]|$)", url, re.I
    ):
        raise ValueError(f"{url!r} is not a web address; write it like https://shop.example")
    return url


def _contact_address(url: str) -> str:
    return url if url.startswith(("mailto:", "tel:")) else _web_address(url)


def origin_of(url: str) -> str:
    """As a browser sends it: lower case, ASCII host, no path and no default port."""
    parts = urlsplit(_web_address(url))
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(":443" if parts.scheme == "https" else ":80")
    if "*" in host:
        raise ValueError(f"{url!r} has a wildcard; list each origin in full")
    return f"{parts.scheme}://{host.encode('idna').decode()}"


def _currency(code: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{3}", code):
        raise ValueError(f'{code!r} is not a currency code; write it like "USD"')
    return code.upper()


def _language(code: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", code):
        raise ValueError(f'{code!r} is not a language code; write it like "th" or "pt-BR"')
    return code


def _store_id(name: str) -> str:
    # It becomes a folder name, a URL segment and part of Redis keys.
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise ValueError("a store's id has up to 64 letters, digits, hyphens and underscores")
    return name


def _fact_key(key: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", key):
        raise ValueError("a fact's key has up to 32 small letters, digits and underscores, like ring_size")
    return key


def _name_or_folder(model: str, info: ValidationInfo) -> str:
    folder = _beside_config(Path(model), info)
    return str(folder) if model and (model[0] in "./~" or folder.is_dir()) else model


Duration = Annotated[float, BeforeValidator(parse_duration)]
LocalPath = Annotated[Path, AfterValidator(_beside_config)]
WebAddress = Annotated[str, AfterValidator(_web_address)]


class UnknownKey(ValueError):
    def __init__(self, key: str, known: Iterable[str]) -> None:
        if key in Config.model_fields and key not in ("model", "limits", "retention", "stores"):
            fix = "move it to the top of the file, above every [table]"
        elif close := difflib.get_close_matches(key, list(known), 1, 0.75):
            fix = f"did you mean {close[0]}?"
        else:
            fix = "docs/config.md lists each table's keys, and the secrets that come from the environment"
        super().__init__(f"unknown key; {fix}")
        self.key = key


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_keys(cls, given: object) -> object:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise UnknownKey(key, cls.model_fields)
        return given


class Lifetimes(Table):
    transcript: Duration = 24 * HOUR
    session: Duration = 30 * DAY
    anonymise: Duration = 90 * DAY

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for inner, outer in (("transcript", "session"), ("session", "anonymise")):
            short, long = getattr(self, inner), getattr(self, outer)
            if short > long:
                raise ValueError(
                    f"{inner} ({format_duration(short)}) is longer than {outer} ({format_duration(long)}); "
                    f"shorten {inner} or lengthen {outer}"
                )
        return self


class Retention(Lifetimes):
    reconcile_every: Duration = 5 * MINUTE


class Prices(Table):
    """Dollars per million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_write: NonNegativeFloat | None = None
    cache_read: NonNegativeFloat | None = None


class ModelConfig(Table):
    name: str = "claude-haiku-5-5"
    base_url: WebAddress = "https://api.anthropic.com"
    timeout: Duration = 20
    prices: Prices | None = None


class Limits(Table):
    messages_per_minute: PositiveInt = 20
    requests_per_minute: PositiveInt = 600
    sessions_per_hour: PositiveInt = 300
    daily_budget_usd: NonNegativeFloat = 5.0


class CatalogConfig(Table):
    source: Annotated[str, AfterValidator(_file_or_url)]
    adapter: str | None = None
    columns: dict[str, str] = {}
    product_url: WebAddress | None = None
    decimal_mark: Literal[".", ","] | None = None
    timezone: str = "UTC"
    sync_every: Duration = HOUR


class FactKind(Table):
    """One key of layered memory's facts. A string is its `about`; an empty one switches the key off."""

    about: Annotated[str, Field(max_length=200)]
    lasts: Duration | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: object) -> object:
        return {"about": given} if isinstance(given, str) else given


class StoreConfig(Table):
    id: Annotated[str, AfterValidator(_store_id)]
    name: str
    catalog: CatalogConfig
    origins: list[Annotated[str, AfterValidator(origin_of)]] = []
    language: Annotated[str, AfterValidator(_language)] = "en"
    currency: Annotated[str, AfterValidator(_currency)] | None = None
    policies: LocalPath | None = None
    memory: Literal["subject", "layered"] = "subject"
    facts: Annotated[dict[Annotated[str, AfterValidator(_fact_key)], FactKind], Field(max_length=24)] = {}
    retention: Lifetimes = Field(default_factory=Lifetimes)
    shop_url: WebAddress | None = None
    contact_url: Annotated[str, AfterValidator(_contact_address)] | None = None
    order_status_url: WebAddress | None = None
    privacy_url: WebAddress | None = None
    greeting: str | None = None
    instructions: Annotated[str, Field(max_length=4000)] | None = None
    aliases: dict[str, str | list[str]] = {}


class Config(Table):
    data_dir: LocalPath = Field(default=Path("data"), validate_default=True)
    redis_url: str | None = None
    public_url: WebAddress | None = None
    trusted_proxies: list[IPvAnyNetwork] = []
    embedding_model: Annotated[str, AfterValidator(_name_or_folder)] = EMBEDDING_MODEL
    retention: Retention = Field(default_factory=Retention)
    model: ModelConfig | None = None
    limits: Limits = Field(default_factory=Limits)
    stores: Annotated[dict[str, StoreConfig], Field(min_length=1)]

    @model_validator(mode="after")
    def _layers_have_a_model(self) -> Self:
        for store in self.stores.values():
            if store.memory == "layered" and not self.model:
                raise ValueError(f'stores.{store.id} has memory = "layered", which needs a [model] table')
        return self

    def store(self, store_id: str | None) -> StoreConfig:
        """The named store, or the only one."""
        if store_id is None and len(self.stores) == 1:
            return next(iter(self.stores.values()))
        if store_id is None or store_id not in self.stores:
            problem = f"There is no store {store_id!r}" if store_id else "There are several stores"
            raise ConfigError(f"{problem}; pass --store with one of: {', '.join(self.stores)}.")
        return self.stores[store_id]


def load_config(path: Path) -> Config:
    try:
        return parse_config(tomllib.loads(path.read_text("utf-8-sig")), path.parent)
    except FileNotFoundError:
        raise ConfigError(f"{path} does not exist; run `shopmem init SOURCE` or pass --config.") from None
    except UnicodeDecodeError:
        raise ConfigError(f"{path} is not UTF-8 text; save it as UTF-8.") from None
    except (OSError, tomllib.TOMLDecodeError, ConfigError) as error:
        raise ConfigError(f"{path}: {error}") from None


def parse_config(tables: dict[str, Any], folder: Path) -> Config:
    """Validates the tables of a config file whose paths are relative to `folder`."""
    try:
        return Config.model_validate(_with_inherited(tables), context=folder)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first.get("ctx", {}).get("error")
        where = [*first["loc"], cause.key] if isinstance(cause, UnknownKey) else first["loc"]
        problem = WORDING.get(first["type"], first["msg"].removeprefix("Value error, "))
        raise ConfigError(": ".join(filter(None, [".".join(map(str, where)), problem]))) from None


def _with_inherited(tables: dict[str, Any]) -> dict[str, Any]:
    """Gives each store its id, and the top-level clocks that it does not override."""
    retention, stores = tables.get("retention", {}), tables.get("stores")
    if not (isinstance(retention, dict) and isinstance(stores, dict)):
        return tables  # validation words this better
    clocks = {key: value for key, value in retention.items() if key in Lifetimes.model_fields}

    def completed(name: str, store: object) -> object:
        if not isinstance(store, dict):
            return store
        own = store.get("retention", {})
        return {
            "name": name,
            **store,
            "id": name,
            "retention": clocks | own if isinstance(own, dict) else own,
        }

    return tables | {"stores": {name: completed(name, store) for name, store in stores.items()}}
