"""The config that `init` writes."""

import json
import tomllib
from pathlib import Path
from typing import Any

from shopmem.config import Config, parse_config
from shopmem.errors import ConfigError

OPENING = """\
# Paths are relative to this file. Secrets come from the environment.
data_dir = "data"
# public_url = "https://chat.shop.example"

# The three clocks, at their defaults.
# [retention]
# transcript = "24h"
# session = "30d"
# anonymise = "90d"

# With this table Claude answers, and ANTHROPIC_API_KEY is needed. Without it the built-in responder does.
# [model]
# name = "claude-haiku-5-5"
"""

# A key that has no value yet is written as a comment, with this example.
STORE_KEYS = {
    "name": ("My Shop", ""),
    "origins": (["https://shop.example"], "the sites that may show the widget"),
    "language": ("en", "used when a message's own language is unclear"),
    "currency": ("USD", "used when the source states none"),
    "shop_url": ("https://shop.example", "for products that have no link"),
    "policies": ("policies.md", "shipping, returns and opening hours"),
}


def add_store(path: Path, store_id: str, table: dict[str, Any], source: str) -> Config:
    """Only ever appends, and only what makes a valid config."""
    folder = path.absolute().parent
    if Path(source).is_relative_to(folder) and ".." not in Path(source).parts:
        source = str(Path(source).relative_to(folder))
    before = path.read_text("utf-8-sig") if path.exists() else ""
    catalog = table["catalog"] | {"source": source, "sync_every": "1h"}
    lines = [
        "" if before else OPENING,
        f"[stores.{store_id}]",
        *(_store_line(key, table.get(key)) for key in STORE_KEYS),
        f"\n[stores.{store_id}.catalog]",
        *(f"{key} = {_value(value)}" for key, value in catalog.items()),
    ]
    addition = "\n".join(lines) + "\n"
    try:
        config = parse_config(tomllib.loads(before + addition), folder)
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(addition)
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise ConfigError(f"Cannot add a store to {path}: {getattr(error, 'strerror', error)}.") from None
    return config


def _store_line(key: str, value: object) -> str:
    example, comment = STORE_KEYS[key]
    line = f"{key} = {_value(value)}" if value else f"# {key} = {_value(example)}"
    return f"{line:<40} # {comment}" if comment else line


def _value(value: object) -> str:
    """JSON's strings and lists are also TOML's."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)
