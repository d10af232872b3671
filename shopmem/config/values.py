"""The kinds of value that a key can hold, each with the message for a wrong one."""

import os
import re
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, ValidationInfo

from shopmem.times import parse_duration

HOST = re.compile(r"([^\s,;:]+|\[.+\])(:\d{1,5})?")  # a name or an IPv6 address, and a port


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = info.context or Path()
    return (folder / os.path.expanduser(path)).absolute()  # noqa: PTH111 - pathlib's raises on "~nobody"


def _file_or_url(source: str, info: ValidationInfo) -> str:
    return source if re.match(r"https?://", source, re.I) else str(_beside_config(Path(source), info))


def _web_address(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not HOST.fullmatch(parts.netloc.rpartition("@")[2]):
        raise ValueError(f"{url!r} is not a web address; write it like https://shop.example")
    return url.strip()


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
FileOrUrl = Annotated[str, AfterValidator(_file_or_url)]
NameOrFolder = Annotated[str, AfterValidator(_name_or_folder)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
ContactAddress = Annotated[str, AfterValidator(_contact_address)]
Origin = Annotated[str, AfterValidator(origin_of)]
Currency = Annotated[str, AfterValidator(_currency)]
Language = Annotated[str, AfterValidator(_language)]
StoreId = Annotated[str, AfterValidator(_store_id)]
FactKey = Annotated[str, AfterValidator(_fact_key)]
