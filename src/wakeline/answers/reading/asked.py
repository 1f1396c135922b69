"""What a question demands of its answer: a type of thing, exact names and numbers, a time."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime
from enum import StrEnum
from statistics import mode

from wakeline.answers.words import Word, listed, words_of
from wakeline.core.patterns import lazy_regex
from wakeline.language.dates import find_exact_window
from wakeline.language.phrasing import language_of_text
from wakeline.language.terms import stem, terms
from wakeline.language.vocabulary import IRREGULAR
from wakeline.search.likely import Likely

MOST_CHARACTERS = 500


class Wants(StrEnum):
    TIME = "time"
    PERSON = "person"
    NUMBER = "number"
    REASON = "reason"
    ACCOUNT = "account"  # what was said or done, or how: no few words answer it
    YES_OR_NO = "yes or no"
    THING = "thing"


def _pattern(text: str) -> re.Pattern[str]:
    return lazy_regex(rf"\b(?:{text})\b", re.IGNORECASE | re.VERBOSE)


_HOW_MUCH = r"how\s(many|much|long|big|old|far|often|large|fast)"
_OPENERS = {
    Wants.TIME: _pattern(
        r"""when | (what|which)\s(day|date|time|month|year)(?!\s?zone) | deadline | date\sof
        | (last|first)\stime | когда | во\sсколько | как\w+\s(числа|день|году|месяце) | срок"""
    ),
    Wants.PERSON: _pattern(r"who | whom | whose | кто | кого | кому | кем | ч[ье][йеёия] | зовут"),
    Wants.NUMBER: _pattern(
        rf"""{_HOW_MUCH} | сколько | как\w+\sсумм\w+ | which\s(\S+\s)?release
        | (what|which)\S*\s(\S+\s){{0,4}}?(version|number|share|price|port|size|volume|rate
        |percentage|cost|charge|fee|total|amount|limit)"""
    ),
    Wants.REASON: _pattern(r"why | reason | how\scome | what\scaused | почему | зачем | причин\w+"),
    Wants.ACCOUNT: _pattern(
        r"""how | status | explain | как(?!\s(зовут|назыв))
        | что\s(\w+\s){0,2}(сказал|говорил|решил|дума)\w*
        | what\s(\S+\s){1,5}(say|said|tell|think|decide|decided|agree|agreed|do|happened)"""
    ),
    Wants.YES_OR_NO: _pattern(
        r"^(is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|am) | ли"
    ),
    Wants.THING: _pattern(r"what | which | where | что | где | куда | как(ой|ая|ое|ие|ую|ом)"),
}
_NOW = _pattern(
    r"""now | current(ly)? | latest | newest | these\sdays | still | today | nowadays | end(ed)?\sup
    | in\sthe\send | (last|most\srecent)(?!\s(week|month|year|night|\w+day))
    | сейчас | теперь | текущ\w+ | последн\w+ | в\sитоге"""
)
_PAST = _pattern(
    r"did | was | were | had | why'd | used\sto | \w{2,}ed | \w+[аеёияы]л[аио]?(с[яь])? | раньше"
)
_ASIDES = _pattern(
    r"""^((hey|hi|so|ok|please|(can|could)\syou|(remind|tell)\sme|do\syou\s(know|remember)),?\s)+
    (?=wh|how) | (right\s)?now(?=\?) | currently | these\sdays | nowadays | in\sthe\send(?=\?)
    | (^|(?<=s\sthe\s)|(?<=\smy\s)|(?<=\sour\s))(latest|newest|current|most\srecent)\s(?!on\b)"""
)
_MEASURE = _pattern(_HOW_MUCH)
_ADVICE = _pattern(r"(how\sdo|should|can|could)\si | как\sмне")
_HOUR = _pattern(r"what\stime | во\sсколько")
_ASKING = _pattern(r"what|which|where|when|who[ms]?e?|why|how|whats|explain|describe|define")
_WORD, _WITHIN_A_SENTENCE = lazy_regex(r"\w+"), lazy_regex(r"(?<=[a-zа-я,] )\w+")
_LINK = _pattern(r"links? | url | ссылк\w+")


class Asked:
    def __init__(self, text: str, now: datetime) -> None:
        text = text[:MOST_CHARACTERS].strip().rstrip("?!. ")
        self.text = f"{text[:1].upper()}{text[1:]}?"
        self.language = language_of_text(text)
        self.wants = _wanted(text)
        self.plainly = _plainly(self.text) if self.language == "en" else self.text
        self.window = find_exact_window(text, now)
        self.wants_latest = bool(_NOW.search(text))
        self.wants_hour = bool(_HOUR.search(text))
        self.wants_link = bool(_LINK.search(text))
        start, end = self.window.span if self.window else (0, 0)
        every = words_of(text)
        self.is_past = bool(_PAST.search(text)) or any(w.folded in IRREGULAR for w in every[:2])
        self.is_of_now = self.wants_latest or not (self.is_past or self.window)
        self.is_about_me = any(word.folded in listed("first_person") for word in every)
        self.wants_advice = bool(_ADVICE.search(text))  # which anyone may give
        speech = listed("speech")
        self.wants_what_was_said = any(word.folded in speech for word in every)
        words = [word for word in every if not (start <= word.start < end or word.is_stop)]
        if measure := _MEASURE.search(text):
            words = [word for word in words if word.end != measure.end()]
        self.words = [word for word in words if not (word.is_light or word.folded in speech)]
        self.numbers = [word for word in words if any(map(str.isdigit, word.text))]
        self.names = [word for word in words if word not in self.numbers and self._is_name(word)]
        self.terms = set(terms(text))
        self.weights: dict[str, float] = {}
        self._spellings: Mapping[str, Collection[str]] = {}
        self.unknown: set[str] = set()

    def _is_name(self, word: Word) -> bool:
        """In a Russian question, so is any word in Latin letters."""
        is_borrowed = self.language == "ru" and word.text.isascii()
        return is_borrowed or (word.start > 0 and word.text[0].isupper())

    def weigh(self, likely: Likely) -> None:
        """Take from search how much each word tells in this memory, and what a slip stood for."""
        self.words = [_respelt(word, likely.corrections) for word in self.words]
        named = [word for word in self.words if word.stem in likely.named]
        self.names = list({*(_respelt(word, likely.corrections) for word in self.names), *named})
        self._spellings = likely.spellings
        telling = {term for word in self.words for term in terms(word.folded)}
        kept = {term: weight for term, weight in likely.weights.items() if term in telling}
        self.weights = {term: weight / sum(kept.values()) for term, weight in kept.items()}
        self.unknown = likely.unknown & telling

    @property
    def exact_terms(self) -> set[str]:
        """Of its names and numbers, for which no other word can stand."""
        return {term for word in (*self.names, *self.numbers) for term in terms(word.folded)}

    def capitalise_like(self, text: str) -> None:
        """Names are typed in small letters, and the models know them only as `text` has them."""
        typed = {word.text for word in self.words if word.text.islower()}
        spellings = defaultdict(list)
        for found in _WITHIN_A_SENTENCE.findall(text):
            if found.lower() in typed:
                spellings[found.lower()].append(found)
        usual = {small: mode(each) for small, each in spellings.items()}
        self.plainly = _WORD.sub(lambda found: usual.get(found[0], found[0]), self.plainly)

    def share_in(self, held: set[str]) -> float:
        """How much of the question these terms hold, from 0 to 1."""
        return sum(weight for term, weight in self.weights.items() if self.is_in(term, held))

    def is_in(self, term: str, held: set[str]) -> bool:
        return term in held or not held.isdisjoint(self._spellings.get(term, ()))


def _wanted(text: str) -> Wants:
    """By the first words that ask; of two that begin together, the more particular."""
    found = ((match.start(), wants) for wants, it in _OPENERS.items() if (match := it.search(text)))
    return min(found, key=lambda pair: pair[0], default=(0, Wants.THING))[1]


def _plainly(question: str) -> str:
    """As the models learnt questions: whole, and with no "now", which no passage can confirm."""
    text = " ".join(_ASIDES.sub("", question).split()).replace(" ?", "?")
    is_whole = _OPENERS[Wants.YES_OR_NO].match(text) or _ASKING.search(text)
    if not is_whole:
        text = f"What is the {text[:1].lower()}{text[1:]}".replace("the the ", "the ", 1)
    return f"{text[:1].upper()}{text[1:]}"


def _respelt(word: Word, corrections: Mapping[str, str]) -> Word:
    meant = corrections.get(word.folded)
    return Word(meant, meant, stem(meant), word.start, word.end) if meant else word
