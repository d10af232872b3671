"""Assembles the layers for one message. It depends only on what is stored, and never calls Claude."""

from collections.abc import Sequence

from shopmem.memory.layered import episodes
from shopmem.memory.layered.corrections import doubts
from shopmem.memory.layered.embedder import Embedder
from shopmem.memory.layered.facts import Schema
from shopmem.memory.layered.notebook import Notebook
from shopmem.memory.layered.passages import Passage, is_pleasantry
from shopmem.memory.recall import Recollection
from shopmem.model.tokens import Tokens
from shopmem.records import Turn

# In tokens. The summary and the episodes have theirs in their modules.
WORKING_BUDGET = 500
FACTS_BUDGET = 400
FEWEST_RECENT = 2  # turns, however long


def split(turns: Sequence[Turn], tokens: Tokens) -> tuple[Sequence[Turn], Sequence[Turn]]:
    """The older turns, and the recent ones that are working memory."""
    fit = len(tokens.fitting(turns[::-1], WORKING_BUDGET, lambda turn: turn.message + turn.reply))
    at = max(0, len(turns) - max(fit, FEWEST_RECENT))
    return turns[:at], turns[at:]


def recollect(
    book: Notebook, asked: Turn, schema: Schema, tokens: Tokens, embedder: Embedder | None
) -> Recollection:
    """`asked` is the turn under way, which has no reply yet."""
    _, recent = split(book.turns, tokens)
    if is_pleasantry(asked):
        return Recollection(recent)  # as with the subject: what the model is not given, it cannot bring up

    passages = book.passages([*book.turns, asked])
    in_full = {turn.said_at for turn in (*recent, asked)}
    earlier = [each for each in passages if each.turn.said_at not in in_full]
    unread = {turn.said_at for turn in (*book.unread, asked)}
    said = [each for each in passages if each.by_shopper]

    newest_first = sorted(book.facts.values(), key=lambda fact: -fact.said_at)
    facts = tokens.fitting(
        [fact for fact in newest_first if fact.key in schema], FACTS_BUDGET, lambda f: f.line
    )
    doubted = doubts(facts, said, unread)
    unsettled = [fact for fact in facts if fact.doubted or fact in doubted]

    quotes = book.summary.quotes if book.summary else []
    shown = {*doubted.values(), *(each for each in said if each.text in quotes), *passages[len(earlier) :]}
    similarities = _similarities(book, asked.message, earlier, embedder) if embedder and earlier else []
    relevances = episodes.relevance(asked.message, asked.language, earlier, similarities)
    shown.update(episodes.choose(earlier, relevances, shown, tokens))

    # One list in the order said, so that a correction always comes after what it corrects.
    lines = [f"(once noted) {fact.line}" for fact in unsettled]
    lines += [each.line for each in earlier if each in shown]
    settled = [fact.line for fact in facts if fact not in unsettled]
    return Recollection(recent, settled, book.summary.text if book.summary else "", lines)


def _similarities(
    book: Notebook, message: str, passages: Sequence[Passage], embedder: Embedder
) -> list[float | None]:
    vectors = {
        key: vector for turn in book.turns for key, vector in (book.vectors(turn, embedder.id) or {}).items()
    }
    found = embedder.similarities(message, vectors) if vectors else {}
    return [found.get(passage.key) for passage in passages]
