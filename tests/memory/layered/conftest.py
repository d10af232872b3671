import json
import re

import pytest

from tests.support.model import Say
from tests.support.served import Shopper


class Scribe:
    """Plays the model. It finds the facts in `knows`, a mapping of a message to (key, value)."""

    def __init__(self, model):
        self.knows, self.summary, self.reply = {}, "", "Noted."
        self.background = {}  # changes each background answer: {"status": 500}
        self.prompts, self.extractions, self.summaries = [], [], []
        model.answer = self._answer

    def _answer(self, request):
        text = "\n".join(message["content"] for message in request["messages"])
        schema = request.get("output_config", {}).get("format", {}).get("schema")
        if not schema:
            self.prompts.append(text)
            return Say(self.reply)
        if "summary" in schema["properties"]:
            self.summaries.append(text)
            return Say(**{"text": json.dumps({"summary": self.summary})} | self.background)
        self.extractions.append(text)
        found = [
            {"message": int(number), "key": self.knows[said][0], "value": self.knows[said][1]}
            for number, said in re.findall(r"<message_(\d+)>\n(.*)\n", text)
            if said in self.knows
        ]
        return Say(**{"text": json.dumps({"facts": found})} | self.background)


class Patient(Shopper):
    """A shopper who gives the background work time to finish."""

    def __init__(self, server, scribe, **options):
        super().__init__(server, **options)
        self.scribe = scribe

    def settle(self):
        self.server.run(self.server.app.stores[self.store].layers.settle())

    def tell(self, message, key=None, value=None):
        if key:
            self.scribe.knows[message] = (key, value)
        self.say(message)
        self.settle()

    def ramble(self, turns):
        """Each turn is about a third of working memory."""
        for _ in range(turns):
            self.tell("The weather has been grey and wet all week long. " * 16)

    def prompt_for(self, message):
        self.tell(message)
        return self.scribe.prompts[-1]

    def layer(self, tag, message="What do you suggest?"):
        found = re.search(rf"<{tag}>\n(.*?)\n</{tag}>", self.prompt_for(message), re.S)
        return found[1] if found else ""

    def patch(self, **change):
        return self.call("PATCH", "memory", change)

    def facts(self):
        return self.memory()["facts"]

    def notes(self):
        """What storage holds, expired or not."""
        stored = self.server.run(self.server.app.storage.load(self.store, self.reference, notes=True))
        return {note.name: note.body for note in stored.notes} if stored else {}


@pytest.fixture
def scribe(model):
    return Scribe(model)


@pytest.fixture
def visit(serve, model, scribe):
    """Starts a layered store, and gives a shopper in it. It takes the arguments of `make_config`."""

    def start(store=None, **changes):
        changes.setdefault("embedding_model", "")
        server = serve(model=model, store={"memory": "layered", **(store or {})}, **changes)
        server.app.stores["manga"].claude.tokens.load()
        return Patient(server, scribe)

    return start


@pytest.fixture
def shopper(visit):
    return visit()


@pytest.fixture(scope="session")
def embedding_model():
    from shopmem.errors import ShopmemError
    from shopmem.memory.layered.embedder import fetch, is_installed

    name = "Xenova/all-MiniLM-L6-v2"
    if not is_installed():
        pytest.skip("the embeddings extra is not installed")
    try:
        fetch(name)
    except ShopmemError:
        pytest.skip(f"{name} cannot be had from Hugging Face")
    return name
