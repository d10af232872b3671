"""Assembles a request: a prefix that is the same for every shopper, then the transcript, then the message."""

import tomllib
from importlib.resources import files
from typing import Any

import orjson

from shopmem.config import StoreConfig
from shopmem.memory.hint import needs_no_hint
from shopmem.memory.recall import Recollection
from shopmem.model.fences import fence
from shopmem.model.tokens import Tokens
from shopmem.responders.brief import Brief
from shopmem.responders.claude.listing import Listing
from shopmem.times import format_duration

# In tokens. Products and policies have theirs in `listing`, and the config limits the owner's instructions.
HISTORY_BUDGET = 4000
MESSAGE_BUDGET = 6000
CATEGORIES_BUDGET = 400
REPLY_BUDGET = 2048  # thinking counts toward it

Message = dict[str, Any]


def _prose(name: str) -> str:
    return (files(__package__) / "prompts" / name).read_text("utf-8")


class Prompt:
    def __init__(self, store: StoreConfig, tokens: Tokens) -> None:
        self._tokens = tokens
        self._hint_rule = _prose("hint.md").strip()
        system = _prose("system.md").format(name=store.name, language=store.language, stored=_stored(store))
        if store.memory == "layered":
            system += _prose("layered.md")
        if store.instructions:
            system += _prose("instructions.md").format(instructions=store.instructions)
        cached = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
        # Serialised once: the API caches a prefix only if its bytes never change.
        self._prefix = {
            "max_tokens": REPLY_BUDGET,
            "tools": orjson.Fragment(orjson.dumps(tomllib.loads(_prose("tools.toml"))["tools"])),
            "system": orjson.Fragment(orjson.dumps(cached)),
        }

    def request(self, messages: list[Message]) -> dict[str, Any]:
        return self._prefix | {"messages": messages}

    def messages(self, brief: Brief, listing: Listing) -> list[Message]:
        """History is text only, and loses whole turns, oldest first."""
        past = brief.recollection or Recollection(brief.recall.turns)
        kept = self._tokens.fitting(past.recent[::-1], HISTORY_BUDGET, lambda turn: turn.message + turn.reply)
        messages: list[Message] = []
        for turn in reversed(kept):
            messages.append({"role": "user", "content": fence("message", turn.message)})
            messages.append({"role": "assistant", "content": turn.reply})
        message = fence("message", self._tokens.clip(brief.message, MESSAGE_BUDGET))
        messages.append({"role": "user", "content": "\n".join([*self._context(brief, listing), message])})
        layers = {"facts": "\n".join(past.facts), "summary": past.summary, "earlier": "\n".join(past.earlier)}
        remembered = [fence(tag, text) for tag, text in layers.items() if text]
        messages[0]["content"] = "\n".join([*remembered, messages[0]["content"]])
        return messages

    def _context(self, brief: Brief, listing: Listing) -> list[str]:
        lookup, intent, parts = brief.lookup, brief.reading.intent, []
        if hint := lookup.hint:
            lookup.hint_offered = True
            parts += [fence("hint", hint), self._hint_rule]
        if lookup.results:
            parts.append(listing.results(lookup.results))
        if intent == "policy":
            parts.append(listing.policies(brief.passages))
        if lookup.index and not needs_no_hint(intent):
            if shown := next((turn.cards for turn in reversed(brief.recall.turns) if turn.cards), ()):
                parts.append(listing.shown_earlier(lookup.index.products(shown)))
            if not lookup.results:
                categories = self._tokens.fitting(lookup.index.categories()[:12], CATEGORIES_BUDGET)
                parts.append(fence("categories", ", ".join(categories)))
        return parts


def _stored(store: StoreConfig) -> str:
    clocks, facts = store.retention, ", and details such as their size," if store.memory == "layered" else ""
    return (
        f"the shop keeps this conversation for {format_duration(clocks.transcript)} and, if the shopper "
        f"allows it, the subject of their last matching search{facts} for up to "
        f"{format_duration(clocks.session)}."
    )
