"""The ways in which a model call fails, and the breaker that spares later shoppers the wait."""

from typing import Literal

from shopmem.logs import log
from shopmem.times import Now

Kind = Literal[
    "timeout",
    "rate_limited",
    "overloaded",
    "bad_key",
    "server_error",
    "dropped",
    "empty",
    "cut",
    "bad_request",
    "refusal",
    "tool_loop",
    "late",
    "shopper_left",
    "budget",
    "breaker_open",
]

# A shopper's message can cause the other kinds, and must not switch the model off for everyone.
OUTAGES = frozenset({"timeout", "rate_limited", "overloaded", "bad_key", "server_error", "dropped"})
FAULTS_TO_OPEN = 5
PAUSE = 30


class ModelFault(Exception):
    """The model gave no usable answer. It never reaches a shopper: the built-in responder takes over."""

    def __init__(self, kind: Kind) -> None:
        super().__init__(kind)
        self.kind = kind


class Breaker:
    """After several outages in a row, lets one call through per pause, until one succeeds."""

    def __init__(self, now: Now) -> None:
        self._now = now
        self._faults = 0
        self._next_try = 0.0

    @property
    def is_open(self) -> bool:
        return self._faults >= FAULTS_TO_OPEN

    def admit(self) -> None:
        if self.is_open:
            if self._now() < self._next_try:
                raise ModelFault("breaker_open")
            self._next_try = self._now() + PAUSE

    def succeeded(self) -> None:
        if self.is_open:
            log.info("model.breaker_closed")
        self._faults = 0

    def failed(self, kind: Kind) -> None:
        if kind not in OUTAGES:
            self._next_try = 0  # if this was the pause's one call, it proved nothing
            return
        self._faults += 1
        self._next_try = self._now() + PAUSE
        if self._faults == FAULTS_TO_OPEN:
            log.error("model.breaker_opened", kind=kind, pause_s=PAUSE)
