from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Literal["ok", "warn", "fail"]  # a warning is for what may be meant
    check: str
    detail: str  # what was seen and, unless all is well, the fix
