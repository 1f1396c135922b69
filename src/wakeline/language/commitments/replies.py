"""How a message answers whatever was asked before it: yes, no, later or done."""

import re
from datetime import datetime
from enum import StrEnum

from wakeline.core.patterns import lazy_regex
from wakeline.language.alphabets import CYRILLIC
from wakeline.language.commitments import morphology, opinion
from wakeline.language.commitments.detection import plain_form, promise_in
from wakeline.language.commitments.english import I_WILL
from wakeline.language.commitments.lexicon import IDLE_VERBS, phrases
from wakeline.language.commitments.opinion import Act
from wakeline.language.commitments.voices import without_call
from wakeline.language.dates import without_deadline
from wakeline.language.names import is_common_word
from wakeline.language.sentences import sentences

_LONGEST_REPLY = 120
_OPENING = 3  # sentences
_LIKELY_DELAY = 0.45
# What may surround an answer and is none itself: a bare "ok" may only mean "I have read it".
_ASSENT = lazy_regex(phrases("assent"))
_YES = lazy_regex(phrases("yes"))
_NO = lazy_regex(rf"(?:{phrases('regret')}\W+)*{phrases('no')}")
_DONE = lazy_regex(phrases("done"))
_AFTER_ALL = lazy_regex(r"\b(?:but|tomorrow|later|will|но|завтра|позже)\b|'ll\b")
_SALUTATION = lazy_regex(r"\W*(?:\w+ ){0,2}\w+,|\W*[A-ZА-Я]\w+(?: [A-ZА-Я]\w+)?(?: ?[-:])?")
_NOT_YET = lazy_regex(r"\b(?:yet|still|working on|looking into|еще не|пока не|в работе)\b")
_AHEAD = lazy_regex(r"\b(?:will|let'?s|(?:i am|i'm) \w+ing)\b|'ll\b")
_ENCLOSING = lazy_regex(r"\b(?:attach|enclos|here (?:is|are|it))|<<")
_ECHO = lazy_regex(
    rf"(?:{I_WILL}|^will) (?P<verb>\w+) (?:it|them|that|those)(?: (?:up|over|out|off))?"
)


class Reply(StrEnum):
    YES = "yes"
    NO = "no"
    LATER = "later"  # it makes a promise of its own
    DONE = "done"


def reply_in(text: str, written: datetime) -> Reply | None:
    """Only of a message that says nothing else, except for when."""
    if len(text) > _LONGEST_REPLY or "?" in text:
        return None
    text = without_call(text)
    plain = plain_form(text.strip())
    if _NO.match(plain):
        return None if _AFTER_ALL.search(plain) else Reply.NO
    undated = plain_form(without_deadline(text, written))
    if _DONE.search(undated) and not _other_words(_DONE.sub(" ", undated)):
        return Reply.DONE
    rest = _other_words(_YES.sub(" ", undated))
    if rest and _echoes_request(rest):
        return Reply.YES
    if not _YES.search(undated) or " " in rest or not rest.isascii():
        return None
    # One more word may be a name or an aside: "sure thing ann", "cool, will do".
    is_yes = not rest or not is_common_word(rest) or promise_in(text, written)
    return Reply.YES if is_yes else None


def reply_in_mail(text: str, written: datetime) -> Reply | None:
    """A mail keeps to its subject, so it is the answer unless it promises or only asks back."""
    said = _said(text)
    if short := reply_in(" ".join(said), written):
        return short
    signs = signs_of_delay(text, written)
    if CYRILLIC.search(text):
        is_delay = not signs.isdisjoint(("PROMISES AT ONCE", "NOT YET"))
    else:
        is_delay = opinion.chance(Act.DELAY, "", [*signs]) >= _LIKELY_DELAY
    if is_delay or "TELLS NOTHING" in signs:
        return Reply.LATER if "PROMISES" in signs else None
    return Reply.DONE


def signs_of_delay(text: str, written: datetime) -> set[str]:
    """What the opinion weighs in a reply."""
    said = _said(text)
    later = [s for s in said if promise_in(s, written) or reply_in(s, written) is Reply.YES]
    told = " ".join(plain_form(each) for each in said if "?" not in each and each not in later)
    opening = " ".join(said[:_OPENING]).lower()
    signs = {
        f"SENTENCES {len(said).bit_length()}": True,
        "PROMISES": later,
        "PROMISES AT ONCE": later and later[0] in said[: _OPENING - 1],
        "TELLS NOTHING": not _other_words(told),
        "NOT YET": _NOT_YET.search(told),
        "ASKS BACK": "?" in opening,
        "LOOKS AHEAD": _AHEAD.search(opening),
        "ENCLOSES": _ENCLOSING.search(opening),
        "FIGURES": any(map(str.isdigit, said[0])),
    }
    return {name for name, holds in signs.items() if holds}


def _said(text: str) -> list[str]:
    return [each for each in sentences(text) if not _SALUTATION.fullmatch(each)] or [text]


def _other_words(words: str) -> str:
    return " ".join(re.findall(r"[\w']+", _ASSENT.sub(" ", words)))


def _echoes_request(words: str) -> bool:
    """A promise that takes its object from the request: "I'll pick them up", «заберу»."""
    if words.isascii():
        echo = _ECHO.fullmatch(words)
        verb = echo and echo["verb"]
    else:
        verb = None if " " in words else morphology.infinitive(words, morphology.I_WILL)
    return bool(verb) and verb not in IDLE_VERBS
