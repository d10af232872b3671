"""Tokens and cost per 1,000 turns, from the prompts that the sample conversation really sends.

Tokens are counted with tiktoken, which is not Claude's tokenizer. Each reply is the mock's 60 words.
"""

import json
from statistics import mean

import uvloop

from benchmarks.model import REPLY, Model
from benchmarks.rig import CONVERSATION, SAMPLE_SHOP, print_table, scratch, started
from shopmem.config import ModelConfig
from shopmem.model.money import LIST_PRICES, Tariff
from shopmem.model.tokens import Tokens
from tests.support.shop import write_config


async def main():
    with scratch() as folder:
        async with Model().listening() as model:
            model.requests = []
            write_config(folder, model=model, products=SAMPLE_SHOP.read_text())
            async with started(folder, "shopmem", "serve") as server:
                shopper = await server.shopper()
                for message in CONVERSATION:
                    await shopper.say(message)
        tokens = Tokens()
        tokens.load()

    first = model.requests[0]
    prefix = tokens.count(json.dumps(first["tools"])) + tokens.count(first["system"][0]["text"])
    rest = round(
        mean(sum(tokens.count(each["content"]) for each in sent["messages"]) for sent in model.requests)
    )
    output = tokens.count("".join(REPLY.text))
    print_table(["Cacheable prefix", "History, results and message", "Reply"], [(prefix, rest, output)])

    def dollars(name, prefix_as):
        usage = {"input_tokens": rest, "output_tokens": output}
        usage[prefix_as] = usage.get(prefix_as, 0) + prefix
        return f"${Tariff(ModelConfig(name=name)).price(usage).cost / 1000:.2f}"

    print_table(
        ["Per 1,000 turns", "Prefix read from the cache", "Prefix not cached"],
        [
            (name, dollars(name, "cache_read_input_tokens"), dollars(name, "input_tokens"))
            for name in LIST_PRICES
        ],
    )


if __name__ == "__main__":
    uvloop.run(main())
