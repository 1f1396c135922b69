"""Reduce a short phrase to terms that its rewordings share, in English and Russian."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cache, cached_property

from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.language.packaged import packaged_toml
from wakeline.language.terms import stem, stems
from wakeline.language.tokens import WORD, fold

TERM = lazy_regex(rf"\d+(?:\.\d+)+|{WORD.pattern}[+#]*")
_CAMEL_HUMP = lazy_regex(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_ARTICLES = ("a", "an", "the", "my", "our")
_PHRASES_KEPT = 512
_LONGEST_PHRASE = 5


class Sort(Enum):
    """The sections of `lexicon.toml`, and what is in none of them."""

    FILLER = auto()
    LIKING = auto()
    IMPLIED = auto()
    LIGHT = auto()
    QUALIFIERS = auto()
    TASTES = auto()
    THINGS = auto()
    TOOLS = auto()
    NAME = auto()  # capitalised in mid-phrase, or holding a digit
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Term:
    key: str
    sort: Sort = field(compare=False)
    written: str = field(compare=False)
    after: str = field(compare=False)  # the word before it

    @property
    def stem(self) -> str:
        return " ".join(stems(self.written.split()))

    @property
    def is_known(self) -> bool:
        return self.sort not in (Sort.NAME, Sort.UNKNOWN)

    @property
    def is_particular(self) -> bool:
        """Whether it tells one thing from its sibling, so that nothing similar may stand in."""
        return self.sort in (Sort.QUALIFIERS, Sort.TOOLS, Sort.NAME)


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    purposes: frozenset[str]
    is_product: bool


@dataclass(slots=True)
class _Lexicon:
    spelt: dict[tuple[str, ...], tuple[str, Sort]] = field(default_factory=dict)
    stemmed: dict[tuple[str, ...], tuple[str, Sort]] = field(default_factory=dict)
    tools: dict[str, Tool] = field(default_factory=dict)
    asks_for: dict[str, list[str]] = field(default_factory=dict)

    def learn(self, line: str, sort: Sort) -> str:
        spellings = line.split(", ")
        key = spellings[0].lower()
        for spelling in spellings:
            words = tuple(map(fold, TERM.findall(spelling)))
            self.spelt.setdefault(words, (key, sort))
            if sort is not Sort.TOOLS or not spelling.isascii():  # "expressed" is not Express
                self.stemmed.setdefault(tuple(map(stem, words)), (key, sort))
            if not spelling.isascii():  # "коммит" is cut short, and is itself the stem of "коммиты"
                self.stemmed.setdefault(words, (key, sort))
        return key


@cache
def _lexicon() -> _Lexicon:
    data = packaged_toml(__package__, "lexicon.toml")
    lexicon = _Lexicon(spelt={(word,): (word, Sort.FILLER) for word in data.pop("filler").split()})
    lexicon.asks_for = data.pop("asks_for")
    tools, options = data.pop("tools"), data.pop("options")
    for section, lines in reversed(data.items()):
        for line in lines:
            lexicon.learn(line, Sort[section.upper()])
    for purpose, lines in (tools | options).items():
        for line in lines:
            key = lexicon.learn(line, Sort.TOOLS)
            new = Tool(line.split(", ")[0], frozenset(), is_product=purpose in tools)
            known = lexicon.tools.get(key, new)
            lexicon.tools[key] = replace(known, purposes=known.purposes | {purpose})
    return lexicon


@forgettable(_PHRASES_KEPT)
def read(phrase: str) -> tuple[Term, ...]:
    """Every term of the phrase in order, without filler."""
    return tuple(term for term in _terms(phrase) if term.sort is not Sort.FILLER)


def meaning(phrase: str) -> frozenset[str]:
    """The keys of the terms that say what the phrase is about."""
    terms = [term for term in read(phrase) if term.sort not in (Sort.LIKING, Sort.LIGHT)]
    essential = [term for term in terms if term.sort is not Sort.IMPLIED]
    return frozenset(term.key for term in essential or terms)


def asks_for(term: Term) -> list[str]:
    """The keys of the attributes that a question word may stand for."""
    return _lexicon().asks_for.get(term.key, [])


class Words:
    """A few words whose keys are looked up when first needed."""

    def __init__(self, words: str) -> None:
        self._words = words

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(key for word in self._words.split(", ") for key in meaning(word))


def tool_named(name: str) -> Tool | None:
    words = [fold(word) for word in TERM.findall(name)]
    key, _ = _look_up(words, stems(words)) or ("", None)
    return _lexicon().tools.get("golang" if words == ["go"] else key)


@cache
def tool_spellings() -> dict[str, Tool]:
    """Each single word, in lower case, that names a tool."""
    lexicon = _lexicon()
    return {
        words[0]: lexicon.tools[key]
        for words, (key, sort) in lexicon.spelt.items()
        if sort is Sort.TOOLS and len(words) == 1 and lexicon.tools[key].is_product
    }


def _terms(phrase: str) -> Iterator[Term]:
    written = [part for word in TERM.findall(phrase) for part in _parts(word)]
    words = [fold(word) for word in written]
    stemmed = stems(words)
    has_case = any(word[0].islower() for word in written)
    start = 0
    while start < len(words):
        ahead = slice(start, start + _LONGEST_PHRASE)
        length, key, sort = _longest_entry(words[ahead], stemmed[ahead])
        word = written[start]
        if word == "Go" and length == 1:
            key, sort = "golang", Sort.TOOLS
        elif word == "US" or (word == "A" and start and has_case):
            key, sort = ("usa" if word == "US" else "a"), Sort.QUALIFIERS
        elif sort is Sort.UNKNOWN and (
            not word.isalpha() or (start and has_case and word[0].isupper())
        ):
            sort = Sort.NAME
        before = next((words[at] for at in range(start)[::-1] if words[at] not in _ARTICLES), "")
        yield Term(key, sort, " ".join(words[start : start + length]), before)
        start += length


def _parts(word: str) -> list[str]:
    """`dbHost` is two words, and `JavaScript` is one."""
    parts = _CAMEL_HUMP.split(word)
    return [word] if len(parts) == 1 or _look_up([fold(word)], [stem(fold(word))]) else parts


def _longest_entry(words: list[str], stemmed: list[str]) -> tuple[int, str, Sort]:
    for length in range(len(words), 0, -1):
        if entry := _look_up(words[:length], stemmed[:length]):
            return length, *entry
    return 1, stemmed[0], Sort.UNKNOWN


def _look_up(words: list[str], stemmed: list[str]) -> tuple[str, Sort] | None:
    lexicon = _lexicon()
    return lexicon.spelt.get(tuple(words)) or lexicon.stemmed.get(tuple(stemmed))
