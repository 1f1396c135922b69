"""The words of `thesaurus.toml`, found among a phrase's terms."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from wakeline.extract import lexicon
from wakeline.extract.lexicon import Term
from wakeline.language.packaged import packaged_toml
from wakeline.language.terms import stems
from wakeline.language.tokens import fold


@dataclass(frozen=True, slots=True)
class Option:
    family: str
    name: str


@dataclass(frozen=True, slots=True)
class _Spelling:
    meaning: int
    stems: frozenset[str]


def senses(terms: Sequence[Term]) -> dict[int, set[Term]]:
    """Each listed meaning that these terms spell, with the terms that spell it."""
    by_stem = {stem: term for term in terms for stem in _stems_of(term)}
    found: dict[int, set[Term]] = defaultdict(set)
    for stem in by_stem:
        for spelling in _spellings().get(stem, ()):
            if spelling.stems <= by_stem.keys():
                found[spelling.meaning].update(by_stem[each] for each in spelling.stems)
    return found


def is_listed(term: Term) -> bool:
    return bool(senses([term]))


def is_listed_as(term: Term, section: str, name: str) -> bool:
    return term.stem in _listed(section, name)


def related(phrase: str) -> set[str]:
    """The keys under which the phrase's synonyms and translations are stored."""
    meanings = senses(lexicon.read(phrase))
    return {key for meaning in meanings for key in lexicon.meaning(", ".join(_meanings()[meaning]))}


def synonyms(word: str) -> list[str]:
    """Other single words for it, in either language."""
    meanings = (_meanings()[meaning] for meaning in senses(lexicon.read(word)))
    return [each for words in meanings for each in words if " " not in each]


def option_named(words: str) -> Option | None:
    return _options().get(_inflected(words))


def _stems_of(term: Term) -> Collection[str]:
    """A word is found as written, and also as the word that names its meaning in the lexicon."""
    return {term.stem, _stemmed(term.key)} if term.is_known else {term.key}


def _stemmed(words: str) -> str:
    return " ".join(stems(fold(words).split()))


def _inflected(words: str) -> str:
    """An English option counts only as spelt, since "pines" and "Friday" name none."""
    is_plural_day = words.endswith(("ам", "ям"))
    return fold(words) if words.isascii() or is_plural_day else _stemmed(words)


def _parted(text: str) -> Iterator[list[str]]:
    return (meaning.split(", ") for meaning in re.split(r"; |\n", text.strip()))


@cache
def _meanings() -> list[list[str]]:
    return [meaning for topic in _data()["same"].values() for meaning in _parted(topic)]


@cache
def _spellings() -> dict[str, list[_Spelling]]:
    """By one of their stems."""
    index = defaultdict(list)
    for number, meaning in enumerate(_meanings()):
        for words in meaning:
            terms = lexicon.read(words)
            # "терминал" is cut short, and is itself the stem of "терминалом"
            forms = {frozenset(t.stem for t in terms), frozenset(t.written for t in terms)}
            for spelt in filter(None, forms):
                index[min(spelt)].append(_Spelling(number, spelt))
    return index


@cache
def _listed(section: str, name: str) -> frozenset[str]:
    words = [word for line in _parted(_data()[section][name]) for word in line]
    return frozenset([*map(_stemmed, words), *words])


@cache
def _options() -> dict[str, Option]:
    return {
        form: Option(family, option[0])
        for family, options in _data()["options"].items()
        for option in _parted(options)
        for words in option
        for form in (words, _inflected(words))
    }


@cache
def _data() -> dict[str, Any]:
    return packaged_toml(__package__, "thesaurus.toml")
