"""Asks the model which facts a shopper has stated, and believes it only as far as their words bear it out."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from shopmem.errors import FactRefused
from shopmem.memory.layered import asking, signals
from shopmem.memory.layered.corrections import superseding
from shopmem.memory.layered.facts import Fact, Schema
from shopmem.memory.layered.notebook import Notebook
from shopmem.memory.layered.passages import Passage, is_pleasantry
from shopmem.memory.layered.sensitive import redact
from shopmem.model.fences import fence
from shopmem.records import Turn

MOST_TURNS = 8  # in one call; several wait only after a slow or failed one
INSTRUCTIONS = asking.prose("extract.md")


class Finding(BaseModel):
    message: int
    key: str
    value: str


class Findings(BaseModel):
    facts: list[Finding]


@dataclass(frozen=True, slots=True)
class Statement:
    """A message that may hold a fact."""

    said_at: float
    text: str
    answers: str


def statements(book: Notebook, turns: Sequence[Turn]) -> list[Statement]:
    """Leaves out bare greetings, thanks and questions, which are many and not worth a call."""
    found = []
    for turn in turns:
        said = [each for each in book.passages_in(turn) if each.by_shopper]
        if not is_pleasantry(turn) and any(each.cues != {"asks"} for each in said):
            found.append(Statement(turn.said_at, redact(turn.message), said[0].answers))
    return found


def request(schema: Schema, known: Mapping[str, Fact], said: Sequence[Statement]) -> asking.Request:
    parts = [fence("facts", "\n".join(f"{key}: {fact.value}" for key, fact in known.items()))]
    for number, statement in enumerate(said, 1):
        parts += [fence("asked", statement.answers)] if statement.answers else []
        parts.append(fence(f"message_{number}", statement.text))
    finding = asking.object_of(
        message={"type": "integer", "description": "The number of the message that says so"},
        key={"type": "string", "enum": list(schema)},
        value={"type": "string"},
    )
    return asking.request(
        INSTRUCTIONS.format(keys="\n".join(f"- {key}: {kind.about}" for key, kind in schema.items())),
        "\n".join(parts),
        asking.object_of(facts={"type": "array", "items": finding}),
    )


def apply(answer: str, schema: Schema, book: Notebook, said: Sequence[Statement]) -> dict[str, Fact]:
    """The facts as they now stand."""
    facts = dict(book.facts)
    try:
        findings = Findings.model_validate_json(answer).facts
    except ValidationError:
        return facts
    for finding in sorted(findings, key=lambda finding: finding.message):
        key = finding.key.lower()  # the API does not promise an enum's case
        if not 0 < finding.message <= len(said):
            continue
        source, old = said[finding.message - 1], facts.get(key)
        since = _first_said(finding.value, source, old)
        if old and (old.said_at > source.said_at or (finding.value == old.value and since == old.since)):
            continue  # the shopper has edited it since, or the model only repeats what it was shown
        # Even if the new value is then refused: the shopper has spoken of it again, so the old is in doubt.
        facts.pop(key, None)
        with contextlib.suppress(FactRefused):
            if since:
                new = Fact.of(schema, key, finding.value, source.said_at, since)
                facts[key] = superseding(new, old, _said_in(book, old, new)) if old else new
    return facts


def _first_said(value: str, source: Statement, old: Fact | None) -> float | None:
    """When the oldest of the value's words was said. None if the shopper never said one of them."""
    if signals.holds(signals.plain(source.text), value):
        return source.said_at
    return old.since if old and signals.holds(signals.plain(f"{source.text} {old.value}"), value) else None


def _said_in(book: Notebook, *facts: Fact) -> list[Passage]:
    turns = [turn for turn in book.turns if any(turn.said_at == fact.said_at for fact in facts)]
    return [each for turn in turns for each in book.passages_in(turn) if each.by_shopper]
