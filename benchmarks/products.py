"""An invented catalog of any size, and queries for it. The same seed gives the same ones.

Words follow Zipf's law, as a real catalog's do: a few are in a tenth of the titles, and most are rare.
"""

import random
from decimal import Decimal
from itertools import accumulate, product

from catalog_adapters import Product, Variant

SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfgklmnprstvz", "aeiou")]
UNITS = {"in.": 12, "ft.": 4, "gal.": 1, "oz.": 1, "Volt": 1, "Watt": 1, "Pack": 1}


class Vocabulary:
    def __init__(self, rng, size):
        self._rng = rng
        self._words = [
            "".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))) + rng.choice("lnrt") for _ in range(size)
        ]
        self._weights = list(accumulate(1 / (rank + 5) for rank in range(size)))

    def take(self, count):
        return self._rng.choices(self._words, cum_weights=self._weights, k=count)


def invented_products(count, seed=0):
    rng = random.Random(seed)
    distinct = round(60 * count**0.5)  # Heaps' law
    brands, kinds, qualities = (Vocabulary(rng, max(distinct // share, 5)) for share in (6, 8, 1))
    for number in range(count):
        size = (
            f"{rng.choice((1, 2, 3, 4, 6, 8, 12, 18, 24, 36, 48))} {rng.choices([*UNITS], UNITS.values())[0]}"
        )
        words = [*brands.take(1), size, *qualities.take(rng.randint(3, 8)), *kinds.take(1)]
        variant = Variant(price=Decimal(rng.randint(100, 50_000)) / 100, in_stock=rng.random() < 0.9)
        yield Product(str(number), " ".join(words).title(), (variant,), "USD")


def invented_queries(titles, count, seed=0):
    """A kind of thing after up to three more words of its title. Some have a size, a typo or a stray word."""
    rng = random.Random(seed)
    for title in rng.choices(titles, k=count):
        *others, kind = [word for word in title.lower().split() if word.isalpha()] or [title]
        words = [*rng.sample(others, min(len(others), rng.choice((0, 1, 1, 2, 2, 3)))), kind]
        if rng.random() < 0.25:
            words.insert(0, " ".join(title.lower().split()[1 : rng.choice((2, 2, 3))]))
        if rng.random() < 0.2:
            words.insert(0, rng.choice(rng.choice(titles).lower().split()))
        if rng.random() < 0.15:
            at = rng.randrange(len(kind))
            words[-1] = kind[:at] + kind[at + 1 :]
        yield " ".join(words)
