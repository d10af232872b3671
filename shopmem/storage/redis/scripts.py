"""The Lua scripts in `lua/`. Redis has no `require`, so a line `--include NAME` stands for that file."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Script:
    source: str
    sha: str


@cache
def script(name: str) -> Script:
    source = re.sub(r"^--include (\w+)$", lambda line: _read(line[1]), _read(name), flags=re.MULTILINE)
    return Script(source, hashlib.sha1(source.encode(), usedforsecurity=False).hexdigest())


def _read(name: str) -> str:
    return (files(__package__) / "lua" / f"{name}.lua").read_text("utf-8")
