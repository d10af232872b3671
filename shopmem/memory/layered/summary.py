"""The summary of older turns. It is always rebuilt from the turns themselves, so it cannot drift."""

from collections.abc import Sequence

from pydantic import BaseModel, ValidationError

from shopmem.memory.layered import asking, signals
from shopmem.memory.layered.notebook import Summary
from shopmem.memory.layered.passages import Passage, by_importance, sentences
from shopmem.memory.layered.sensitive import redact
from shopmem.model.fences import fence
from shopmem.model.tokens import Tokens
from shopmem.records import Turn

# In tokens. Quotes get what the model's text leaves of the whole.
BUDGET = 360
TEXT_BUDGET = 200
SOURCE_BUDGET = 8000

REBUILD_AFTER = 8  # turns that it does not cover; until then they are recalled as episodes
MUST_SURVIVE = 0.4  # in importance
INSTRUCTIONS = asking.prose("summarise.md")


class Answer(BaseModel):
    summary: str


def is_due(summary: Summary | None, older: Sequence[Turn]) -> bool:
    return sum(not summary or turn.said_at > summary.through for turn in older) >= REBUILD_AFTER


def request(passages: Sequence[Passage], tokens: Tokens) -> asking.Request:
    chosen = set(tokens.fitting(by_importance(passages), SOURCE_BUDGET, lambda each: each.line))
    source = "\n".join(passage.line for passage in passages if passage in chosen)
    return asking.request(
        INSTRUCTIONS, fence("conversation", source), asking.object_of(summary={"type": "string"})
    )


def checked(answer: str, older: Sequence[Turn], passages: Sequence[Passage], tokens: Tokens) -> Summary:
    """Drops what the model made up and quotes what it left out. With no answer, it is all quotes."""
    try:
        written = sentences(redact(Answer.model_validate_json(answer).summary))
    except ValidationError:
        written = []
    said = signals.numbers("\n".join(passage.text for passage in passages))
    true = [sentence for sentence in written if signals.numbers(sentence) <= said]
    text = " ".join(tokens.fitting(true, TEXT_BUDGET))

    plain, numbers = signals.plain(text), signals.numbers(text)
    vital = [passage for passage in by_importance(passages) if passage.importance >= MUST_SURVIVE]
    lost = [passage for passage in vital if not _survives(passage, plain, numbers)]
    quoted = set(tokens.fitting(lost, BUDGET - tokens.count(text), lambda each: each.line))
    quotes = [passage.text for passage in passages if passage in quoted]
    times = [turn.said_at for turn in older]  # with several servers, not always in order
    return Summary(text, quotes, min(times), max(times))


def _survives(passage: Passage, plain: str, numbers: set[str]) -> bool:
    """Whether the summary has all of its names and numbers or, if it has none, most of its words."""
    if passage.figures:
        return signals.numbers(passage.text) <= numbers and all(
            name in plain for name in signals.names(passage.text)
        )
    words = signals.telling(passage.text, passage.turn.language)
    return sum(word in plain for word in words) >= 0.75 * len(words)
