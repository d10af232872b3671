"""Puts colours and common kinds of product into the words that the catalog uses for them."""

from shopmem.language.pack import Pack, packs
from shopmem.language.tokens import Knows, Token


def translate(tokens: list[Token], spoken: Pack, shop: Pack, knows: Knows) -> None:
    """So "peluche" and "plushie" find a Plush. A word that the catalog holds is left as it is."""
    sources = dict.fromkeys((spoken, packs()["en"], shop))
    for token in tokens:
        table = "colour" if token.role == "colour" else "kind" if token.role == "word" and token.value else ""
        if not table or knows(token.text):
            continue
        names = (name for pack in sources for name in pack.names_for(table, token.value))
        if held := next(filter(knows, names), None):
            token.text = held
        elif table == "colour":  # it may be an option, which `knows` does not see
            token.text = next(iter(shop.names_for(table, token.value)), token.value)
