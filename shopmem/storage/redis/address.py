"""Reads `redis_url`. It may hold a password, so no message quotes it, or what a parser said about it."""

import os
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, urlsplit

from redis.asyncio.connection import parse_url

from shopmem.errors import ConfigError

PASSWORD = "SHOPMEM_REDIS_PASSWORD"
TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname")


@dataclass(frozen=True, slots=True)
class Address:
    name: str  # safe to print
    options: dict[str, Any] = field(repr=False)  # for redis-py

    def at(self, host: str, port: int) -> "Address":
        """Another node, with the same login."""
        options = self.options | {"host": host, "port": port}
        if options.pop("path", None):  # this one is reached by a Unix socket
            del options["connection_class"]
        return Address(f"{host}:{port}", options)


def read_address(url: str) -> Address:
    try:
        options = _options(url.strip())
    except ValueError:
        raise ConfigError(
            "redis_url is not a Redis address; write it like redis://host:6379/0, or rediss:// for TLS, "
            f"with no options but those in docs/redis.md, and put any password in {PASSWORD}."
        ) from None
    if password := os.environ.get(PASSWORD):
        options["password"] = password
    return Address(options.get("path") or f"{options['host']}:{options.setdefault('port', 6379)}", options)


def _options(url: str) -> dict[str, Any]:
    parts, options = urlsplit(url), dict[str, Any](parse_url(url))
    # A password with a bare / or # in it would be taken for a host and a port, and then printed.
    if "@" in parts.path + parts.query + parts.fragment:
        raise ValueError
    if not (parts.path if parts.scheme == "unix" else parts.hostname and re.fullmatch(r"/?\d*", parts.path)):
        raise ValueError
    if set(parse_qs(parts.query)) - {"db", *(TLS_OPTIONS if parts.scheme == "rediss" else ())}:
        raise ValueError
    return options
