"""Names and borrowed words, compared across Russian cases and both alphabets."""

import re
from collections import defaultdict
from functools import cache

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.language.alphabets import to_latin
from wakeline.language.packaged import packaged_toml
from wakeline.language.tokens import fold

COMMON_WORDS = "common_words.toml"

_NAMES_KEPT = 10_000  # each list of entities compares them all
_CASE_ENDING = lazy_regex(r"(?<=\w\w)(?:[ое]й|[ое]м|ым|ого|ому|ии|ию|ией|[аяуюеиыйь])$")
_ALIKE = str.maketrans({"y": "i", "x": "ks", "w": "v"})
_SOFT_SOUNDS = {
    r"dzh|zh|j": "g",
    r"qu": "kv",
    r"ph": "f",
    r"th": "t",
    r"c(?=[ei])|ts|z": "s",
    r"c(?!h)|q": "k",
}

_ByName = dict[tuple[str, ...], list[str]]


def uninflected(name: str) -> tuple[str, ...]:
    """The same for "Анна Петрова" and "Анной Петровой"."""
    return tuple(_CASE_ENDING.sub("", word) for word in re.findall(r"[\w@.]+", fold(name)))


@forgettable(_NAMES_KEPT)
def sounds(name: str) -> frozenset[str]:
    """The same for "Мария" and "Maria". Too loose to merge by."""
    words = (_spelt(word) for word in uninflected(name))
    return frozenset(word.rstrip("aeiou.") or word for word in words) - {"dr", "mr", "ms", "mrs"}


def consonants(word: str) -> str:
    """The same for "дашборд" and "dashboard"."""
    word = _spelt(word)
    for spelling, sound in _SOFT_SOUNDS.items():
        word = re.sub(spelling, sound, word)
    return re.sub(r"[aeiou]|(.)(?=\1)", "", word)


def full_names(word: str) -> list[str]:
    """What a name in any grammatical case is short for: "robert" for "Bob"."""
    return _given_names()[0].get(uninflected(word), [])


def short_names(word: str) -> list[str]:
    return _given_names()[1].get(uninflected(word), [])


def is_given(word: str) -> bool:
    """Whether it is one of the first names that have short forms, or such a form."""
    return bool(full_names(word) or short_names(word))


def is_common_word(word: str) -> bool:
    """Whether it is an everyday English word that is not known as a name: "shift", not "cook"."""
    return word.lower() in _common_words()


@cache
def _common_words() -> frozenset[str]:
    return frozenset(packaged_toml(__package__, COMMON_WORDS)["words"].split())


@cache
def _given_names() -> tuple[_ByName, _ByName]:
    """The full names by each short one, and the short ones by each full one."""
    fuller: _ByName = defaultdict(list)
    shorter: _ByName = defaultdict(list)
    for entry in packaged_toml(__package__, "short_names.toml")["names"].split():
        full, short = (names.split(",") for names in entry.split(":"))
        for table, names, others in ((fuller, short, full), (shorter, full, short)):
            for name in names:
                table[uninflected(name)] += others
    return fuller, shorter


def _spelt(word: str) -> str:
    return to_latin(word).translate(_ALIKE).replace("kh", "h").replace("shch", "sh")
