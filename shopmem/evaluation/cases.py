"""The case file: one JSON object a line, each a conversation and what is expected of it."""

import json
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    StringConstraints,
    Tag,
    ValidationError,
)

from shopmem.chat import LONGEST_MESSAGE
from shopmem.errors import ShopmemError
from shopmem.times import parse_duration


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _length(value: Any) -> object:
    return "transcript" if str(value).strip().lower() == "transcript" else parse_duration(value)


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
AnyOf = Annotated[list[Text], BeforeValidator(_listed), Field(min_length=1)]


class Strict(BaseModel):
    """An unknown key is refused: a misspelt expectation would otherwise always pass."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Wait(Strict):
    wait: Annotated[Literal["transcript"] | float, BeforeValidator(_length)]


class Say(Strict):
    """A message. Only the expectations that the file gives are checked."""

    say: Annotated[Text, Field(max_length=LONGEST_MESSAGE)]
    matched: bool = False
    cards: bool = False
    hint: bool = False
    top: AnyOf = []
    max_price: Decimal = Decimal(0)
    subject: AnyOf | None = None
    subject_lacks: AnyOf = []
    silent_on: AnyOf = []
    reply_has: AnyOf = []


Step = Annotated[
    Annotated[Say, Tag("message")] | Annotated[Wait, Tag("pause")],
    Discriminator(lambda step: "pause" if isinstance(step, dict) and "wait" in step else "message"),
]


class Case(Strict):
    id: Text
    kind: str = ""
    lang: str = ""
    shop: str | None = None
    steps: Annotated[list[Step], Field(min_length=1)]


def read_cases(path: Path) -> list[Case]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise ShopmemError(f"{path} is not UTF-8 text; save it as UTF-8.") from None
    except OSError as error:
        raise ShopmemError(f"Cannot read {path}: {error.strerror}.") from None
    cases = [_case(path, number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not cases:
        raise ShopmemError(f'{path} has no cases; write one a line, like {{"steps": [{{"say": "Hello"}}]}}.')
    return cases


def _case(path: Path, number: int, line: str) -> Case:
    try:
        fields = json.loads(line)
        if isinstance(fields, dict):
            return Case.model_validate({"id": f"line {number}"} | fields)
        problem = "write each case as one JSON object on its own line"
    except ValidationError as error:
        problem = _first_problem(error)
    except (ValueError, RecursionError) as error:
        reason = str(error).replace("line 1 ", "")  # its lines are not the file's
        problem = f"not JSON ({reason}); write each case as one JSON object on its own line"
    raise ShopmemError(f"{path}, line {number}: {problem}.")


def _first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    place = first["loc"]
    if place[:1] == ("steps",) and len(place) > 1:
        place = (f"step {int(place[1]) + 1}", *place[3:4])
    wording = {"extra_forbidden": "unknown key; check its spelling", "missing": "this key is required"}
    problem = wording.get(first["type"], first["msg"].removeprefix("Value error, "))
    return ": ".join([*map(str, place), problem])
