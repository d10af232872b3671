"""How often a detail told 20 to 60 turns ago reaches the prompt, and what that costs.

No real model takes part. A script stands in for it, and its summary never holds a detail, so this measures
what shopmem puts in front of the model, not what the model makes of it. docs/layered.md has the method.
"""

import argparse
import asyncio
import json
import logging
import random
import re
import time
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median

import uvloop

from benchmarks.rig import SAMPLE_SHOP, print_table, scratch
from shopmem.app import open_app
from shopmem.chat import Message, take_turn
from shopmem.logs import configure_logs
from shopmem.memory.layered.embedder import fetch
from shopmem.memory.sessions import WINDOW
from shopmem.model.fences import fence
from shopmem.model.tokens import Tokens
from tests.support.model import MockModel, Say
from tests.support.shop import make_config

SCRIPT = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
VAGUE = "The shopper has been browsing several series and comparing volumes and merchandise. " * 10
TOKENS = Tokens()


@dataclass
class Line:
    """One turn of a conversation."""

    message: str
    reply: str
    wants: str | None = None  # the value that the message asks for
    stale: str | None = None  # the value that it had before a correction
    reworded: bool = False


def conversation(seed, turns, details, farthest):
    """Small talk and searches, with details told, some corrected, and each asked for once."""
    dice = random.Random(seed)

    def fill(template):
        series, item = dice.choice(SCRIPT["series"]), dice.choice(SCRIPT["items"])
        return template.format(
            series=series, item=item, n=dice.randint(2, 14), price=dice.randint(2, 18) * 50
        )

    lines = [
        Line(fill(dice.choice(SCRIPT["chatter"])), " ".join(map(fill, dice.sample(SCRIPT["replies"], 3))))
        for _ in range(turns)
    ]
    free = set(range(turns))
    chosen = dice.sample(SCRIPT["corrected"], details // 4) + dice.sample(
        SCRIPT["details"], details - details // 4
    )
    for number, (told, value, same_words, other_words, *correction) in enumerate(chosen):
        places = []
        while not places or not free.issuperset(places):
            first = dice.randrange(turns)
            last = first + (dice.randint(1, 15) if correction else 0)
            places = [first, last, last + dice.randint(20, farthest)]
        free -= set(places)
        lines[places[0]].message = told
        asking = lines[places[2]]
        asking.reworded = (number + seed) % 2 == 1
        asking.message, asking.wants = other_words if asking.reworded else same_words, value
        if correction:
            lines[places[1]].message, asking.wants = correction
            asking.stale = value
    return lines


class StandIn:
    """Answers for the model. As a note-taker it is `right`, `careless` about corrections, or `failing`."""

    def __init__(self, manner):
        self.manner, self.reply, self.request, self.background = manner, "", None, []
        self.facts = [(told, SCRIPT["keys"].get(value), value) for told, value, *_ in SCRIPT["details"]]
        for told, value, _, _, correction, new in SCRIPT["corrected"]:
            key = SCRIPT["keys"].get(value)
            self.facts += [(told, key, value)] + [(correction, key, new)] * (manner == "right")

    def __call__(self, request):
        schema = request.get("output_config", {}).get("format", {}).get("schema")
        if not schema:
            self.request = request
            return Say(self.reply)
        self.background.append(request)
        if self.manner == "failing":
            return Say(status=529)
        if "summary" in schema["properties"]:
            return Say(json.dumps({"summary": VAGUE}))
        said = re.findall(r"<message_(\d+)>\n(.*)\n", request["messages"][0]["content"])
        found = [
            {"message": int(number), "key": key, "value": value}
            for number, message in said
            for told, key, value in self.facts
            if key and message == told
        ]
        return Say(json.dumps({"facts": found}))


@dataclass
class Score:
    asked: list = field(default_factory=list)  # (line, the text of its prompt's messages)
    tokens: list = field(default_factory=list)  # of each conversation's request at the turn that is compared
    full_history: list = field(default_factory=list)  # the same, with the turns outside the window put back
    milliseconds: list = field(default_factory=list)
    background: float = 0  # input tokens a turn


def tokens_of(request):
    prefix = [json.dumps(request[part]) for part in ("tools", "output_config") if part in request]
    system = request["system"] if isinstance(request["system"], str) else request["system"][0]["text"]
    return sum(map(TOKENS.count, [*prefix, system, *(each["content"] for each in request["messages"])]))


async def play(folder, conversations, at, memory, manner="right", embedder=""):
    score, stand_in = Score(), StandIn(manner)
    with MockModel() as model:
        model.answer = stand_in
        shop = {"products": SAMPLE_SHOP.read_text(), "limits": {"daily_budget_usd": 1000}}
        config = make_config(folder, model=model, store={"memory": memory}, embedding_model=embedder, **shop)
        async with open_app(config, with_model=True) as app:
            store = app.stores["manga"]
            await store.catalog.start()
            assert store.catalog.index
            store.claude.tokens.load()
            while embedder and not store.layers.loader.embedder:
                await asyncio.sleep(0.05)
            for lines in conversations:
                token, _ = await store.memory.open()
                for number, line in enumerate(lines, 1):
                    stand_in.reply, began = line.reply, time.perf_counter()
                    turn = await take_turn(store, token, Message(line.message))
                    assert turn.responder == "claude"
                    if abs(number - at) <= 5:
                        score.milliseconds.append((time.perf_counter() - began) * 1000)
                    if store.layers:
                        await store.layers.settle()  # a shopper takes longer than this to read and type
                    if line.wants:
                        score.asked.append(
                            (line, "\n".join(m["content"] for m in stand_in.request["messages"]))
                        )
                    if number == at:
                        score.tokens.append(tokens_of(stand_in.request))
                        left_out = [
                            fence("message", old.message) + old.reply for old in lines[: at - 1 - WINDOW]
                        ]
                        score.full_history.append(score.tokens[-1] + sum(map(TOKENS.count, left_out)))
    score.background = sum(map(tokens_of, stand_in.background)) / sum(map(len, conversations))
    return score


def holds(text, value):
    return re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text) is not None


def recall_cells(asked):
    def share(cases, test):
        return f"{mean(test(line, text) for line, text in cases):.1%}".replace(".0%", "%")

    def right(line, text):
        return holds(text, line.wants)

    def stale_last(line, text):
        return holds(text, line.stale) and text.rfind(line.wants) < text.rfind(line.stale)

    corrected = [(line, text) for line, text in asked if line.stale]
    pinned = [(line, text.rpartition("</facts>")[0]) for line, text in corrected]
    return [
        share(asked, right),
        share([(line, text) for line, text in asked if line.reworded], right),
        share(corrected, right),
        share(corrected, lambda line, text: holds(text, line.stale)),
        share(corrected, stale_last),
        sum(right(line, facts) for line, facts in pinned),
        sum(holds(facts, line.stale) for line, facts in pinned),
    ]


async def compare(folder, conversations, at, embedder, show_misses):
    window = await play(folder, conversations, at, "subject")
    full = mean(window.full_history)
    everything = [
        (line, "\n".join(old.message for old in lines[:number]))
        for lines in conversations
        for number, line in enumerate(lines)
        if line.wants
    ]
    scores = {"12-message window": window}
    for model in dict.fromkeys(["", embedder]):
        for manner in ("right", "careless", "failing"):
            name = "words and vectors" if model else "words"
            scores[f"Layered, {name}; {manner} model"] = await play(
                folder, conversations, at, "layered", manner, model
            )

    print(
        f"{len(conversations)} conversations of {len(conversations[0])} turns: {len(everything)} questions\n"
    )
    print_table(
        [
            "Memory",
            "Right value",
            "In other words",
            "After a correction",
            "Stale value",
            "Stale and last",
            "Right pinned",
            "Stale pinned",
        ],
        [("Full history", *recall_cells(everything))]
        + [(name, *recall_cells(s.asked)) for name, s in scores.items()],
    )
    usual = median(window.milliseconds)
    print_table(
        [
            "Memory",
            f"Tokens at turn {at}",
            "Of the full history",
            "Background tokens a turn",
            "Added ms a turn",
        ],
        [("Full history", round(full), "100%", 0, "")]
        + [
            (
                name,
                round(mean(s.tokens)),
                f"{mean(s.tokens) / full:.0%}",
                round(s.background),
                median(s.milliseconds) - usual,
            )
            for name, s in scores.items()
        ],
    )
    for name, score in scores.items():
        if show_misses and score is not window:
            print(
                f"{name} missed:", [line.wants for line, text in score.asked if not holds(text, line.wants)]
            )


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--conversations", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--embedder", default="Xenova/all-MiniLM-L6-v2", help='a name, a folder, or "" for none'
    )
    parser.add_argument(
        "--long", action="store_true", help="200 turns and 32 details, asked up to 180 turns later"
    )
    parser.add_argument("--misses", action="store_true", help="list the values that were missed")
    options = parser.parse_args()
    turns, details, farthest, at = (200, 32, 180, 200) if options.long else (80, 12, 60, 60)
    conversations = [
        conversation(options.seed + n, turns, details, farthest) for n in range(options.conversations)
    ]
    if options.embedder:
        fetch(options.embedder)
    configure_logs(logging.CRITICAL)
    with scratch() as folder:
        TOKENS.load()
        await compare(folder, conversations, at, options.embedder, options.misses)


if __name__ == "__main__":
    uvloop.run(main())
