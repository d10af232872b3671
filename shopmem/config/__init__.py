"""The config file: its shape, its defaults and what makes it invalid."""

import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    IPvAnyNetwork,
    NonNegativeFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from shopmem.config.values import (
    ContactAddress,
    Currency,
    Duration,
    FactKey,
    FileOrUrl,
    Language,
    LocalPath,
    NameOrFolder,
    Origin,
    StoreId,
    WebAddress,
)
from shopmem.config.values import origin_of as origin_of
from shopmem.errors import ConfigError
from shopmem.times import DAY, HOUR, MINUTE, format_duration

EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDING = {  # of pydantic's errors, in TOML's terms
    "missing": "this key is required",
    "list_type": 'this must be a list, in brackets: ["..."]',
    **dict.fromkeys(["model_type", "dict_type"], "this must be a table, with its keys under a [heading]"),
}


class UnknownKey(ValueError):
    def __init__(self, key: str, known: Iterable[str]) -> None:
        import difflib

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
    source: FileOrUrl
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
    id: StoreId
    name: str
    catalog: CatalogConfig
    origins: list[Origin] = []
    language: Language = "en"
    currency: Currency | None = None
    policies: LocalPath | None = None
    memory: Literal["subject", "layered"] = "subject"
    facts: Annotated[dict[FactKey, FactKind], Field(max_length=24)] = {}
    retention: Lifetimes = Field(default_factory=Lifetimes)
    shop_url: WebAddress | None = None
    contact_url: ContactAddress | None = None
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
    embedding_model: NameOrFolder = EMBEDDING_MODEL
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

    @property
    def database(self) -> Path:
        return self.data_dir / "shopmem.db"

    @property
    def server_lock(self) -> Path:
        """Held by the server that runs on this `data_dir`."""
        return self.data_dir / "server.lock"

    def store(self, store_id: str | None) -> StoreConfig:
        """The named store, or the only one."""
        if store_id is None and len(self.stores) == 1:
            return next(iter(self.stores.values()))
        if store_id is None or store_id not in self.stores:
            problem = f"There is no store {store_id!r}" if store_id else "There are several stores"
            raise ConfigError(f"{problem}; pass --store with one of: {', '.join(self.stores)}.")
        return self.stores[store_id]


def admin_token() -> str:
    """Empty if none is set."""
    return os.environ.get("SHOPMEM_ADMIN_TOKEN", "").strip()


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
