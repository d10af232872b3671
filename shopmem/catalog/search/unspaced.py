"""Finds the words of a query in Thai, Japanese or Chinese.

ICU proposes where words end, and the catalog decides: the longest stretch that it holds is one word.
"""

import unicodedata

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from shopmem.catalog.search.reader import Reader, any_of
from shopmem.catalog.search.words import Word
from shopmem.text import is_unspaced, word_spans
from shopmem.text.lexicon import UNSPACED_LINKS
from shopmem.text.sounds import foreign_sound
from shopmem.text.splitting import is_thai
from shopmem.text.terms import WHOLE, grams, has_han, is_short, unify

MOST_PIECES = 24
FEWEST_SOUNDS = 3  # with two, one Thai word in fifty passed for a brand of shoes
TELLING_SOUNDS = 4  # enough with no other word to bear them out


def split_run(reader: Reader, run: str) -> list[Word]:
    pieces = [run[start:end] for start, end in word_spans(run)][:MOST_PIECES]
    words = _longest_first(reader, pieces)
    doubtful = [
        at for at, word in enumerate(words) if word.essential and (not word.forms or is_short(word.term))
    ]
    if not doubtful or len(words) == 1 == len(words[0].forms):
        return words
    # A misspelt name falls into scraps, some of which the catalog may hold by chance.
    first, last = doubtful[0], doubtful[-1] + 1
    stretches = [(0, len(words)), (max(first - 1, 0), last), (first, last + 1), (first, last)]
    for start, end in dict.fromkeys((start, min(end, len(words))) for start, end in stretches):
        typed = "".join(word.typed for word in words[start:end])
        if mended := _mend(reader, typed) or _sounded_out(reader, typed):
            return [*words[:start], mended, *words[end:]]
    return [half for word in words for half in _halves(reader, word)]


def _longest_first(reader: Reader, pieces: list[str]) -> list[Word]:
    naming = [field for field in reader.facts.fields if field != "body"]
    words, start = list[Word](), 0
    while start < len(pieces):
        end = _reach(reader, pieces, start, naming)
        if is_short("".join(pieces[start:end])):
            end = _reach(reader, pieces, start, reader.facts.fields)
        while (
            end > start + 1 and pieces[end - 1] in UNSPACED_LINKS and not _is_name(reader, pieces[start:end])
        ):
            end -= 1
        if pieces[start] in UNSPACED_LINKS and words and end - start < 3:
            end = start + 1
        words.append(_word(reader, "".join(pieces[start:end])))
        start = end
    return words


def _is_name(reader: Reader, pieces: list[str]) -> bool:
    return reader.has("name", unify("".join(pieces)))


def _reach(reader: Reader, pieces: list[str], start: int, fields: list[str]) -> int:
    """The end of the longest stretch from `start` that these fields hold; at least one piece."""
    if reader.frequencies([unify("".join(pieces[start:]))], fields):
        return len(pieces)
    end = start + 1
    while end < len(pieces) - 1 and reader.frequencies([unify("".join(pieces[start : end + 1]))], fields):
        end += 1
    return end


def _word(reader: Reader, typed: str) -> Word:
    word = Word(typed, unify(typed), "link" if typed in UNSPACED_LINKS else "word")
    if not is_short(word.term):
        if word.add(reader, (word.term,)) and not is_thai(typed):  # a shop may write a name both ways
            _add_sounds(reader, word)
    elif not word.add(reader, (WHOLE + word.term,)) and len(word.term) > 1:
        word.add(reader, (word.term,), "guess")
    if len(typed) == 2 and typed[1] == "子" and not word.forms:  # a mere ending: 褲子 is found in 短褲
        word.add(reader, (WHOLE + word.term[0],), "synonym")
    return word


def _halves(reader: Reader, word: Word) -> list[Word]:
    """ICU's dictionary has compounds that a catalog writes apart."""
    if not word.forms:
        for at in range(2, min(len(word.typed) - (not has_han(word.typed)), 16)):
            first, last = word.typed[:at], word.typed[at:]
            if not (is_short(first) and is_short(last)):
                halves = [_word(reader, first), _word(reader, last)]
                if all(half.is_known for half in halves):
                    return halves
    return [word]


def _sounded_out(reader: Reader, typed: str) -> Word | None:
    word = Word(typed, unify(typed))
    _add_sounds(reader, word)
    return word if word.forms else None


def _add_sounds(reader: Reader, word: Word) -> None:
    """A name that the catalog writes in Latin letters: グーグル, ซัมซุง."""
    sound = foreign_sound(word.typed)
    for entry in reader.starting("sound", f"{sound}|")[:3] if len(sound) >= FEWEST_SOUNDS else ():
        word.add(reader, (entry.partition("|")[2],), "synonym" if len(sound) >= TELLING_SOUNDS else "sound")


def _mend(reader: Reader, typed: str) -> Word | None:
    """The stretch of a title or label that is an edit away. Another Han character is another word."""
    term = unify(typed)
    if not 5 <= len(term) <= 30 or has_han(term):
        return None
    if is_thai(term) and len(word_spans(term)) == 1:  # a word of the dictionary is no slip
        return None
    fields = [field for field in ("title", "label") if field in reader.facts.fields]
    hits = reader.best(any_of([reader.term(field, gram) for field in fields for gram in grams(term)]), 5)
    nearest = (1 if len(term) < 16 else 2, 0, "")
    for row in map(reader.row, reader.row_keys([address for _, address in hits])):
        text = "\t".join(row.split("\t")[:3])
        if found := fuzz.partial_ratio_alignment(term, text, score_cutoff=70):
            for start in range(max(found.dest_start - 1, 0), found.dest_start + 2):
                for end in range(found.dest_end - 2, found.dest_end + 2):
                    if (
                        (near := text[start:end])
                        and all(map(is_unspaced, near))
                        and _opens_a_word(text, start)
                    ):
                        nearest = min(nearest, (OSA.distance(term, near), -len(near), near))
    word, near = Word(typed, term), nearest[2]
    # What is left when an end is cut off is no other spelling of the word, unless that end is a mark.
    if len(near) < 4 or (near in term and term.replace(near, "").strip("ー์่้๊๋ะ")):
        return None
    return word if word.add(reader, (near,), "typo") else None


def _opens_a_word(text: str, at: int) -> bool:
    """A cut in the middle of a Thai syllable would make a subject that no one can read."""
    return unicodedata.category(text[at]) != "Mn" and text[at + 1 : at + 2] != "์"
