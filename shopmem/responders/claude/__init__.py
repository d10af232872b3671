"""Claude words the answer. It gets the results with the message, so most turns take one call."""

from shopmem.catalog.policies import Policies
from shopmem.config import StoreConfig
from shopmem.model.allowance import Allowance
from shopmem.model.client import Model
from shopmem.model.faults import ModelFault
from shopmem.model.tokens import Tokens
from shopmem.responders.brief import Brief, Cards, Emit
from shopmem.responders.claude.listing import Listing
from shopmem.responders.claude.prompt import Prompt
from shopmem.responders.claude.speech import Speech
from shopmem.responders.claude.tools import run_tool

MOST_CALLS = 3


class Claude:
    def __init__(self, store: StoreConfig, policies: Policies, model: Model, tokens: Tokens) -> None:
        self.model, self.tokens = model, tokens
        self._policies = policies
        self._prompt = Prompt(store, tokens)

    async def reply(self, brief: Brief, allowance: Allowance, emit: Emit) -> str:
        """The reply's text, which has also been emitted. Raises ModelFault."""
        listing = Listing(self.tokens, brief.now)
        messages = self._prompt.messages(brief, listing)
        speech = Speech(brief.lookup, listing, emit)
        for calls in range(1, MOST_CALLS + 1):
            request = self._prompt.request(messages)
            if calls == MOST_CALLS:
                request["tool_choice"] = {"type": "none"}
            answer = await self.model.call(request, allowance, speech.say)
            await speech.pause()
            tool_calls = [block for block in answer.blocks if block["type"] == "tool_use"]
            if not tool_calls:
                if not speech.text.strip():
                    raise ModelFault("empty")
                return speech.text.strip()
            # Only ever append: the API refuses a tool loop whose earlier parts have changed.
            blocks = [block for block in answer.blocks if block["type"] != "text" or block["text"].strip()]
            results = [run_tool(call, brief.lookup, self._policies, listing) for call in tool_calls]
            messages += [{"role": "assistant", "content": blocks}, {"role": "user", "content": results}]
            await emit(Cards(brief.lookup.cards))
        raise ModelFault("tool_loop")
