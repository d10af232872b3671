"""The shape of a background request: one question, answered in JSON."""

from importlib.resources import files
from typing import Any

LONGEST_ANSWER = 1500  # tokens; thinking counts toward it

Request = dict[str, Any]


def prose(name: str) -> str:
    return files(__package__).joinpath("prompts", name).read_text("utf-8")


def object_of(**properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def request(system: str, content: str, answer: dict[str, Any]) -> Request:
    return {
        "max_tokens": LONGEST_ANSWER,
        "system": system,
        "messages": [{"role": "user", "content": content}],
        "output_config": {"format": {"type": "json_schema", "schema": answer}},
    }
