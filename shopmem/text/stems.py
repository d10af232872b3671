"""Takes inflection off a folded word, and no more: "boxes" are a "box", but "boxing" is not."""

import re
from collections.abc import Callable

import Stemmer

Stem = Callable[[str], str]

_IRREGULAR = {
    **{"knive": "knife", "shelve": "shelf", "scarve": "scarf", "leave": "leaf", "halve": "half"},
    **{"lense": "len", "mice": "mouse", "feet": "foot", "teeth": "tooth", "children": "child"},
    **{"buse": "bus", "gase": "gas", "canvase": "canva", "thermose": "thermo", "cactuse": "cactu"},
}
_SPOKEN_E = re.compile(r"(?<=..[xzo])e$|(?<=.(?:ch|sh|ss))e$")
_PORTUGUESE = re.compile(r"(?<=.)(?:[oa]es|[aeou]is|ns)$")
_UMLAUT = re.compile(r"(?<=[aou])e")
_GERMAN = re.compile(r"(?<=...)(?:e[mnr]?|ern|(?<=el)n)$")


def inflection_stem(language: str) -> Stem:
    """English plurals come off in every language, since shops everywhere use English words."""
    if language in _OWN_RULES:
        return _OWN_RULES[language]
    if language not in _SNOWBALL:
        return _english
    snowball = family_stem(language)
    return lambda word: snowball(_english(word))


def family_stem(language: str) -> Stem:
    """A deeper cut, which "light", "lighted" and "lighting" share."""
    # No cache: it would hold shoppers' words.
    stem: Stem = Stemmer.Stemmer(language if language in _SNOWBALL else "en", 0).stemWord
    return stem


def _english(word: str) -> str:
    if len(word) < 4 or word in ("news", "goods"):
        return word
    if word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word[-1] != "e":
        return word
    return word[:-2] + "y" if len(word) > 4 and word[-2] == "i" else _SPOKEN_E.sub("", word)


def _romance(word: str) -> str:
    word = _english(word)
    return word[:-1] if len(word) > 3 and word[-1] == "e" else word


def _iberian(word: str) -> str:
    """A singular may end in s itself, and loses it: "arnés" and "arneses" have to meet."""
    stem = _romance(word)
    return _romance(stem) if stem[-1:] == "s" else stem


def _spanish(word: str) -> str:
    word = _iberian(word)
    return word[:-1] + "z" if len(word) > 2 and word[-1] == "c" else word  # luz, luces


def _portuguese(word: str) -> str:
    def singular(ending: re.Match[str]) -> str:
        return "m" if ending[0] == "ns" else "ao" if ending[0][1] == "e" else ending[0][0] + "l"

    return _iberian(_PORTUGUESE.sub(singular, word) if len(word) > 3 else word)


def _french(word: str) -> str:
    if word.endswith(("eaux", "eux", "oux", "yaux")):
        return word[:-1]
    return word[:-2] + "l" if len(word) > 4 and word.endswith("aux") else _romance(word)


def _german(word: str) -> str:
    """Snowball cuts a compound deeper than its last part, so "Luftreiniger" would not end in "Reiniger"."""
    word = _UMLAUT.sub("", word)
    return _GERMAN.sub("", word if word.endswith(("aus", "eis", "glas")) else _english(word))


_OWN_RULES = {"en": _english, "es": _spanish, "pt": _portuguese, "fr": _french, "de": _german}
_SNOWBALL = {*_OWN_RULES, "it", "nl", "sv", "da", "no", "fi", "ru", "ar", "tr", "el", "hu", "ro", "id"}
