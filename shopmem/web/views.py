"""Records as the HTTP API shows them. `shopmem search --json` prints the same shape."""

from collections.abc import Sequence
from typing import Any

from catalog_adapters import Product
from shopmem.catalog.results import Results
from shopmem.memory.recall import FACT, Recall
from shopmem.records import Note, Turn
from shopmem.store import Store
from shopmem.times import rfc3339

View = dict[str, Any]


def products_view(products: Sequence[Product], now: float) -> list[View]:
    return [product.public(now) for product in products]


def results_view(results: Results, now: float) -> View:
    return {
        "outcome": results.outcome,
        "subject": results.subject,
        "products": products_view(results.products, now),
    }


def session_view(recall: Recall, now: float) -> View:
    session = recall.session
    return {
        "reference": session.reference,
        "expires_at": rfc3339(recall.expires_at),
        "remember": session.remember,
        "now": rfc3339(now),
    }


def turn_view(store: Store, turn: Turn, products: list[View] | None = None) -> View:
    """Without `products`, cards are looked up again, so they have today's prices and stock."""
    if products is None:
        index = store.catalog.index
        products = products_view(
            index.products(turn.cards) if index and turn.cards else (), store.memory.now()
        )
    return {
        "id": turn.id,
        "reply": turn.reply,
        "products": products,
        "suggestions": turn.suggestions,
        "links": turn.links,
        "language": turn.language,
        "outcome": turn.outcome,
        "hint": turn.hint,
        "responder": turn.responder,
    }


def memory_view(store: Store, recall: Recall) -> View:
    session, transcript = recall.session, []
    for turn in recall.turns:
        shown = turn_view(store, turn)
        both = {"id": turn.id, "expires_at": rfc3339(store.memory.clocks.turn_end(session, turn))}
        extras = {name: shown[name] for name in ("products", "suggestions", "links", "language")}
        transcript.append({"role": "user", "text": turn.message, **both})
        transcript.append({"role": "assistant", "text": turn.reply, **both, **extras})
    return session_view(recall, store.memory.now()) | {
        "transcript": transcript,
        "subject": session.subject and {"text": session.subject, "expires_at": rfc3339(recall.expires_at)},
        "keep_facts": session.keep_facts,
        **_layers_view(store, recall),
    }


def _layers_view(store: Store, recall: Recall) -> View:
    if not store.layers:
        return {"facts": {}, "facts_expire_at": {}, "summary": None}
    from shopmem.memory.layered.notebook import Notebook

    def end(note: Note) -> str:
        return rfc3339(store.memory.clocks.note_end(recall.session, note))

    book = Notebook(recall)
    summary = book.summary
    return {
        "facts": {key: fact.value for key, fact in book.facts.items()},
        "facts_expire_at": {key: end(book.notes[FACT + key]) for key in book.facts},
        "summary": {"text": summary.whole, "expires_at": end(summary.note())}
        if summary and summary.whole
        else None,
    }
