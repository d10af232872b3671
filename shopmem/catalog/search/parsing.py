"""Reads a query's text as words of the catalog."""

import re

from shopmem.catalog.search import spelling
from shopmem.catalog.search.names import Aliases
from shopmem.catalog.search.reader import Reader
from shopmem.catalog.search.titles import split_volume
from shopmem.catalog.search.unspaced import split_run
from shopmem.catalog.search.words import Word
from shopmem.text import is_unspaced
from shopmem.text.lexicon import CLAUSE_OPENERS, UNITS
from shopmem.text.splitting import is_thai
from shopmem.text.terms import Token

MOST_CHARACTERS = 200
MOST_WORDS = 20
MOST_REPAIRS = 3
LARGE_CATALOG = 10_000
_LAST_NUMBER = re.compile(r"(?<![\d.,/])\d{1,4}$")
_MEASURE = re.compile(rf"x?(?:[\d.,/]++(?:{'|'.join(UNITS)})?(?:x|by)?)+")


def without_volume(reader: Reader, folded: str) -> tuple[str, list[str]]:
    """Takes the volume off "frieren vol 3" or "frieren 3". The 8 of "kaiju no 8" stays."""
    if not reader.facts.has_volumes:
        return folded, []
    before, volume, after = split_volume(folded)
    if volume and (before + after).strip():
        return f"{before} {after}", [volume]
    if found := _LAST_NUMBER.search(folded):
        *name, number = reader.analyzer.terms(folded)
        if reader.has("series", "".join(name)) and not reader.has("name", "".join(name) + number):
            return folded[: found.start()], [number]
    return folded, []


def parse(reader: Reader, aliases: Aliases, folded: str) -> list[Word]:
    if len(folded) > MOST_CHARACTERS:
        folded = folded[:MOST_CHARACTERS].rsplit(" ", 1)[0]
    words, at = [], 0
    for (start, end), names in aliases.find(folded):
        alias = Word(folded[start:end], "".join(names[0]))
        if [name for name in names if alias.add(reader, name)]:
            words += [*_words(reader, folded[at:start]), alias]
            at = end
    words = (words + _words(reader, folded[at:]))[:MOST_WORDS]
    _join_neighbours(reader, words)
    words = _repair(reader, words)
    _promote(reader, words)
    for word in words:
        word.weigh(reader.count)
    return words


def head_of(reader: Reader, words: list[Word]) -> Word | None:
    """The word that says what kind of thing is wanted: "boots" in "ski boots for kids"."""
    clause: list[Word] = []
    for word in words:
        if clause and word.role == "link" and word.typed in CLAUSE_OPENERS:
            break
        if word.role == "word" and (len(word.term) > 1 or is_unspaced(word.term)):
            clause.append(word)
    if not clause:
        return None
    return clause[0] if reader.analyzer.head_first or is_thai(clause[0].term) else clause[-1]


def _promote(reader: Reader, words: list[Word]) -> None:
    """Lets a letter or a number name a product where nothing else can: "vitamin A", "1984"."""
    if any(word.essential for word in words):
        promoted = [
            word for word in words[-1:] if word.role == "link" and len(word.term) == 1 and word.term.isascii()
        ]
    elif len(words) > 1 and reader.has("name", "".join(word.term for word in words)):
        promoted = words
    else:
        promoted = words if all(word.role == "number" for word in words) else []
    for word in promoted:
        word.role = "word"


def _words(reader: Reader, folded: str) -> list[Word]:
    words: list[Word] = []
    for group in _touching(reader.analyzer.tokens(folded)):
        typed = folded[group[0].start : group[-1].end]
        if len(words) >= MOST_WORDS:
            break
        if is_unspaced(typed):
            words += split_run(reader, typed)
        elif model := _model(reader, typed, group):
            words.append(model)
        else:
            for token in group[:MOST_WORDS]:
                words.append(_word(reader, folded[token.start : token.end], token.term, words))
    return words


def _touching(tokens: list[Token]) -> list[list[Token]]:
    """Groups letters and digits that were typed as one: "x200", "50lb"."""
    groups: list[list[Token]] = []
    for token in tokens:
        last = groups[-1][-1] if groups else None
        if last and last.end == token.start and not is_unspaced(last.term) and not is_unspaced(token.term):
            groups[-1].append(token)
        else:
            groups.append([token])
    return groups


def _model(reader: Reader, typed: str, group: list[Token]) -> Word | None:
    """A model number is one word, since its parts mean nothing alone."""
    if len(group) == 1:
        return None
    word = Word(typed, typed, "model")
    if _MEASURE.fullmatch(typed):
        return (
            word if typed[0] == "x" and len(group) == 2 and word.add(reader, ("x", group[1].term)) else None
        )
    first, *rest = (token.term for token in group)
    # Its letters may have lost a hyphen: "tvhd18" for "TV-HD18".
    cuts = (
        [(first[:at], first[at:]) for at in range(1, len(first))]
        if first.isalpha() and len(first) < 8
        else []
    )
    held = any(word.add(reader, (*opening, *rest)) for opening in [(first,), *cuts])
    return word if held or all(len(token.term) < 4 or token.term.isdecimal() for token in group) else None


def _word(reader: Reader, typed: str, term: str, before: list[Word]) -> Word:
    word = Word(typed.removesuffix("'s"), term)
    if term[0].isdecimal():
        word.role = "number"
    elif typed in UNITS and before and before[-1].role in ("number", "unit") and typed != "x":
        word.role = "unit"
    elif typed in reader.analyzer.links:
        word.role = "link"
    word.add(reader, (term,))
    if word.role == "word" and len(term) > 2:
        if reader.analyzer.compounds:
            spelling.add_compounds(reader, word)
        spelling.add_spacings(reader, word)
        spelling.add_relatives(reader, word)
    spelling.add_synonyms(reader, [word])
    return word


def _join_neighbours(reader: Reader, words: list[Word]) -> None:
    """A product that has "toothbrush" holds both words of "tooth brush"."""
    for size in (2, 3):
        for at in range(len(words) - size + 1):
            run = words[at : at + size]
            spelling.add_synonyms(reader, run)
            joined = reader.analyzer.stem("".join(word.typed for word in run))
            if run[0].role != "unit" and joined.isalpha() and reader.has("forward", joined):
                for word in run:
                    word.add(reader, (joined,))


def _repair(reader: Reader, words: list[Word]) -> list[Word]:
    for word in [word for word in words if _may_be_misspelt(reader, word)][:MOST_REPAIRS]:
        at = words.index(word)
        if not _may_be_misspelt(reader, word) or spelling.respell(reader, word) or word.is_known:
            continue
        if halves := _halves(reader, word):
            words = [*words[:at], *halves, *words[at + 1 :]]
            continue
        for start, end in ((at - 2, at + 1), (at - 1, at + 2), (at, at + 3), (at - 1, at + 1), (at, at + 2)):
            if start >= 0 and end <= len(words) and spelling.respell_together(reader, words[start:end]):
                break
    return words


def _may_be_misspelt(reader: Reader, word: Word) -> bool:
    """A large catalog has misspellings of its own, so a word that it barely holds may be one too."""
    if word.role != "word" or not word.term.isalpha() or is_unspaced(word.term):
        return False
    barely = 2 if reader.count > LARGE_CATALOG else 0
    return word.frequency() <= barely and all(form.likeness != "typo" for form in word.forms)


def _halves(reader: Reader, word: Word) -> list[Word]:
    """A compound whose parts the catalog holds, though never side by side."""
    splits = [split for split in spelling.splits(reader, word.typed) if min(map(len, split)) >= 4]
    if not splits:
        return []
    return [_word(reader, half, half, []) for half in max(splits, key=lambda split: min(map(len, split)))]
