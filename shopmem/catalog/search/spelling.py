"""Finds the catalog's words that a mistyped, run-together or compound word stands for."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from shopmem.catalog.search.reader import Reader
from shopmem.catalog.search.words import Likeness, Word
from shopmem.text.dictionary import is_common
from shopmem.text.lexicon import SYNONYMS

SLIP = 0.6  # the cost of an edit that fingers or ears often make; any other costs 1
_TRUSTED = (0, 0, 0, 0, 0, SLIP, 1, 1.2)  # the cost of a correction that is trusted, by length
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column + row / 3) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
_SOUND_ALIKE = ("aeiouy", "ckq", "csz", "bv", "mn", "gj", "dt", "fv")
_COMPOUNDS = 30

Spellings = dict[str, tuple[str, ...]]  # words and names without their spaces, and the terms of each


def add_relatives(reader: Reader, word: Word) -> None:
    """Other words of its family: "lighting" for "light", "roja" for "rojo"."""
    family = reader.analyzer.family
    root = family(word.term)
    if len(root) < 3:
        return
    prefix = root[:-1] if len(root) > 4 else root
    for term in reader.starting("forward", prefix):
        if term != word.term and len(term) <= len(root) + 5 and family(term) == root:
            word.add(reader, (term,), "relative")


def add_synonyms(reader: Reader, run: list[Word]) -> None:
    for name in SYNONYMS.get("".join(word.typed for word in run).removesuffix("s"), ()):
        for word in run:
            word.add(reader, tuple(reader.analyzer.terms(name)), "synonym")


def add_compounds(reader: Reader, word: Word) -> None:
    """Longer words that end in it: a "Standmixer" is a "Mixer"."""
    if len(word.typed) >= 4:
        longer = [term[::-1] for term in reader.starting("backward", word.term[::-1])]
        for term in [term for term in longer if len(term) >= len(word.term) + 3][:_COMPOUNDS]:
            word.add(reader, (term,), "compound")


def add_spacings(reader: Reader, word: Word) -> None:
    """The same letters as several words: "dan da dan" for "dandadan"."""
    for entry in reader.starting("spacing", f"{word.term}|"):
        word.add(reader, tuple(entry.split("|")[1:]))
    if word.frequency() < 20:
        for halves in splits(reader, word.typed):
            word.add(reader, halves)


def splits(reader: Reader, typed: str) -> list[tuple[str, str]]:
    """The ways to cut a word into two of the catalog's."""
    stem = reader.analyzer.stem
    return [
        (first, last)
        for at in range(1, min(len(typed) - 1, 20))
        if reader.has("forward", last := stem(typed[at:]))
        and reader.has("forward", first := stem(typed[:at]))
    ]


def respell(reader: Reader, word: Word) -> bool:
    """Adds a word's near spellings, and says whether one is a likely slip."""
    typed, is_real = word.typed, is_common(word.typed, reader.analyzer.language)
    if len(typed) < 3 or (is_real and word.is_known):
        return False
    near = _near(reader, typed, _words_alike(reader, word.term))
    if word.is_known:
        near = [each for each in near if reader.frequency("title", each[1][0]) >= 5 * word.frequency()]
    elif not near or near[0][0] > SLIP:
        further = _names_alike(reader, word.term)
        if not is_real and len(typed) >= 6:
            further |= {each: (each,) for each in reader.starting("forward", typed[:2])}
        near = sorted({*near, *_near(reader, typed, further)})
    if not near:
        return False
    least = near[0][0]
    is_slip = not is_real and least <= _TRUSTED[min(len(typed), len(_TRUSTED) - 1)]
    doubt: Likeness = "lookalike" if is_real and len(typed) < 8 else "guess"
    for cost, terms in near[:4]:
        if cost < least + 0.5:
            word.add(reader, terms, "typo" if is_slip and cost == least else doubt)
    return is_slip


def respell_together(reader: Reader, run: list[Word]) -> bool:
    """The same for words that are one word or name with a slip in it: "dan da dam"."""
    typed = "".join(word.typed for word in run)
    if len(typed) < 7 or not typed.isalpha():
        return False
    if all(is_common(word.typed, reader.analyzer.language) for word in run):
        return False
    # Leaving out a word of one or two letters is no respelling.
    shortest = len(typed) - all(len(word.typed) > 2 for word in run)
    term = reader.analyzer.stem(typed)
    for cost, terms in _near(reader, typed, _names_alike(reader, term) | _words_alike(reader, term)):
        if cost <= 1 and len("".join(terms)) >= shortest:
            for word in run:
                word.add(reader, terms, "typo")
            return True
    return False


def _words_alike(reader: Reader, term: str) -> Spellings:
    """One edit leaves one half of a word as it was."""
    half = min(max((len(term) - 1) // 2, 2), 4)
    endings = [each[::-1] for each in reader.starting("backward", term[::-1][:half])]
    return {each: (each,) for each in reader.starting("forward", term[:half]) + endings}


def _names_alike(reader: Reader, term: str) -> Spellings:
    entries = reader.starting("spacing", term[: 3 if len(term) < 9 else 4]) if len(term) >= 7 else []
    return {name: tuple(terms) for name, *terms in (entry.split("|") for entry in entries)}


def _near(reader: Reader, typed: str, known: Spellings) -> list[tuple[float, tuple[str, ...]]]:
    """Those within an edit or two, with the cost of each, cheapest first."""
    # The stem of "hoodie" is "hoody", which is too far from "hooide".
    known = {name[:-1] + "ie": terms for name, terms in known.items() if name[-1] == "y"} | known
    names, edits = list(known), 1 if len(typed) < 6 else 2
    unfinished = [name for name in names if name.startswith(typed) and known[name] == (name,)]  # "sandpap"
    costs = dict.fromkeys(unfinished if edits > 1 else (), 1.0)
    for spelling in {typed, reader.analyzer.stem(typed)}:
        for name, _, _ in process.extract(spelling, names, scorer=OSA.distance, score_cutoff=edits, limit=8):
            costs[name] = min(costs.get(name, 9), edit_cost(spelling, name))
    return sorted((cost, known[name]) for name, cost in costs.items())


def edit_cost(typed: str, meant: str) -> float:
    """Like an edit distance, but lower for the slips that people make and higher at a word's start."""
    cost = 0.0 if typed[0] == meant[0] else 0.4
    while typed != meant:
        at = next((at for at, pair in enumerate(zip(typed, meant, strict=False)) if pair[0] != pair[1]), None)
        at = min(len(typed), len(meant)) if at is None else at
        left = OSA.distance(typed, meant) - 1
        step, typed = min(edit for edit in _edits(typed, meant, at) if OSA.distance(edit[1], meant) <= left)
        cost += step
    return cost


def _edits(typed: str, meant: str, at: int) -> list[tuple[float, str]]:
    """Each edit at the first difference, with its cost and what it gives."""
    before, wrong, after, right = typed[:at], typed[at : at + 1], typed[at + 1 :], meant[at : at + 1]
    edits = [(SLIP, before + right + wrong + after)] if right else []
    if wrong:
        stray = wrong in "aeiouh" or any(_adjacent(wrong, key) for key in before[-1:] + after[:1])
        edits.append((SLIP if stray else 1.0, before + after))
    if wrong and right:
        alike = _adjacent(wrong, right) or any(wrong in group and right in group for group in _SOUND_ALIKE)
        edits.append((SLIP if alike else 1.0, before + right + after))
    if after:
        edits.append((SLIP, before + after[0] + wrong + after[1:]))
    return edits


def _adjacent(one: str, other: str) -> bool:
    if one not in _KEYS or other not in _KEYS:
        return one == other
    return all(abs(a - b) <= 1 for a, b in zip(_KEYS[one], _KEYS[other], strict=True))
