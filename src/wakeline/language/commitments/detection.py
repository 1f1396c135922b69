"""Whether one sentence is a promise, a request or a report that something was done.

The grammar reads it first. In English, a learned opinion then has the last word.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from wakeline.core.patterns import lazy_regex
from wakeline.language.alphabets import CYRILLIC
from wakeline.language.commitments import doubts, english, morphology, opinion, russian
from wakeline.language.commitments.lexicon import Lead, phrases
from wakeline.language.commitments.opinion import IN_A_NOTE, JOTTED, Act
from wakeline.language.dates import find_deadline

LONGEST_SENTENCE = 400
ANSWER = "answer"  # the verb of a request that names none
# The chance that a sentence must have: as a rule, once something else speaks for it, and where
# something speaks against it.
USUAL, POSSIBLE, SURE = 0.6, 0.15, 0.8
_IF_FOUND = 0.5  # by the grammar too

_PLAIN = str.maketrans("’ёЁİ", "'ееi")
_QUESTION = lazy_regex(r"\?\W*$")
_TAG_QUESTION = lazy_regex(rf"{phrases('tag_question')}\?\W*$")
_MAILSHOT = lazy_regex(phrases("mailshot"))
_FAREWELL = lazy_regex(r"(?:^|[,.!] )(?:до завтра|see you \w+)\W*$", re.IGNORECASE)
_TO_ANYBODY = lazy_regex(r"\b(?:can|could|would|will|does) (?:some|any)(?:one|body)|^anyone|^who\b")
_REPORT = lazy_regex(
    r"\W*(?:(?:ok|so|also|and|today|yesterday|i|i've|have|just|already|finally"
    r"|я|уже|сегодня|вчера|наконец|только что),? )*(?P<verb>\w+) "
)
_UNFINISHED = lazy_regex(r"\b(?:but|not|half|part|some of|will|но|не|част\w+)\b|n't\b|'ll\b")
_AND = lazy_regex(r",? (?:and|и) |, а |; ")

Reader = Callable[[str], Iterable[Lead]]
# Each kind of wording, with its English and its Russian reader.
_PROMISES = (english.promises, russian.promises)
_ERRANDS = (english.errands, russian.errands)
_REQUESTS = (english.requests, russian.requests)
_PLEAS = (english.pleas, russian.pleas)


@dataclass(frozen=True, slots=True)
class Commitment:
    task: str  # the words that say what is to be done
    verb: str
    is_duty: bool
    chance: float = 1.0  # by the opinion, where it has one


def promise_in(
    sentence: str, written: datetime, circumstances: Sequence[str] = (), *, to_self: bool = False
) -> Commitment | None:
    """What the writer takes on. With `to_self`, as in a note, a dated imperative counts too."""
    plain = plain_form(sentence)
    if _QUESTION.search(plain) and not _TAG_QUESTION.search(plain):
        return None
    errands = list(_leads(plain, *_ERRANDS)) if to_self else []
    if errands and (found := _first_sound(sentence, plain, errands, written)):
        return found
    return _judged(Act.PROMISE, sentence, written, circumstances, USUAL)


def promises_in(
    sentence: str, written: datetime, circumstances: Sequence[str] = (), *, to_self: bool = False
) -> list[tuple[str, Commitment]]:
    """Each with its words. A sentence holds several only if each has a deadline of its own."""
    whole = promise_in(sentence, written, circumstances, to_self=to_self)
    if not whole:
        return []
    parts = _AND.split(sentence)
    dated = [
        (part, replace(found, is_duty=whole.is_duty))
        for part in parts
        if find_deadline(part, written)
        and (found := promise_in(part, written, [JOTTED], to_self=True))
    ]
    return dated if len(dated) == len(parts) > 1 else [(sentence, whole)]


def request_in(
    sentence: str, written: datetime, circumstances: Sequence[str] = (), bar: float = USUAL
) -> Commitment | None:
    """What the reader is asked to do, or to answer."""
    return _judged(Act.REQUEST, sentence, written, circumstances, bar)


def plea_in(sentence: str, written: datetime) -> Commitment | None:
    """What is a task for whoever says yes to it: a request to anybody, with any verb."""
    plain = plain_form(sentence)
    return _first_sound(
        sentence, plain, [*_leads(plain, *_REQUESTS), *_leads(plain, *_PLEAS)], written
    )


def is_to_anybody(request: str) -> bool:
    return bool(_TO_ANYBODY.search(plain_form(request)))


def deed_in(sentence: str) -> Commitment | None:
    """What the writer reports as done: "Sent Ada the invoice", «Я оплатил счёт»."""
    plain = plain_form(sentence)
    report = _REPORT.match(plain)
    if not report or _QUESTION.search(plain) or _UNFINISHED.search(plain):
        return None
    word = report["verb"]
    is_english = word.isascii()
    verb = english.done_by(word) if is_english else morphology.infinitive(word, morphology.DID)
    return Commitment(sentence[report.end() :], verb, is_duty=False) if verb else None


def by_grammar(act: Act, sentence: str, written: datetime) -> tuple[Commitment | None, list[str]]:
    """What the grammar alone finds, and its verdicts in the form that the opinion reads."""
    plain = plain_form(sentence)
    leads = list(_leads(plain, *(_PROMISES if act is Act.PROMISE else _REQUESTS)))
    is_mailshot = act is Act.REQUEST and bool(_MAILSHOT.search(plain))
    found = None if is_mailshot else _first_sound(sentence, plain, leads, written)
    verdicts = {
        "FOUND": found,
        "FOUND, DATED": found and find_deadline(sentence, written),
        "CUED": leads,
        "DOUBTED": leads and not any(_meant(plain, leads)),
        "MAILSHOT": is_mailshot,
        "IMPERATIVE": is_errand(sentence),
    }
    return found, [name for name, holds in verdicts.items() if holds]


def _judged(
    act: Act, sentence: str, written: datetime, circumstances: Sequence[str], bar: float
) -> Commitment | None:
    """In a few jotted words, the opinion may only strike out what the grammar found."""
    found, verdicts = by_grammar(act, sentence, written)
    plain = plain_form(sentence)
    if not plain or CYRILLIC.search(plain):
        return found
    chance = opinion.chance(act, sentence, [*verdicts, *circumstances])
    if found:
        bar = POSSIBLE if JOTTED in circumstances else min(bar, _IF_FOUND)
        return replace(found, chance=chance) if chance >= bar else None
    is_unlikely = act is Act.PROMISE and ("DOUBTED" in verdicts or IN_A_NOTE in circumstances)
    if chance < (SURE if is_unlikely else bar) or doubts.is_borrowed(plain):
        return None
    cued = _leads(plain, *(_PROMISES if act is Act.PROMISE else _REQUESTS))
    if lead := next(cued, None) or ("?" not in plain and english.first_task(plain)):
        return Commitment(sentence[lead.task :], lead.verb, lead.is_duty, chance)
    verb = "do" if act is Act.PROMISE else ANSWER
    return Commitment(sentence, verb, False, chance) if chance >= USUAL else None


def is_errand(sentence: str) -> bool:
    """Whether it opens as a line of a todo list does, with the bare verb of a task."""
    return any(_leads(plain_form(sentence), *_ERRANDS))


def verb_of(word: str) -> str | None:
    """The base form of a word that is most likely a verb of doing."""
    plain = plain_form(word)
    return morphology.infinitive(plain) if CYRILLIC.search(plain) else english.verb_of(plain)


def plain_form(sentence: str) -> str:
    """Lower case, with every character still in its place. Empty if it is too long to be one."""
    return sentence.translate(_PLAIN).lower() if len(sentence) <= LONGEST_SENTENCE else ""


def _leads(plain: str, in_english: Reader, in_russian: Reader) -> Iterator[Lead]:
    """A Russian sentence borrows English words freely, and an English one at most a name."""
    russian_words = sum(bool(CYRILLIC.search(word)) for word in plain.split())
    if russian_words:
        yield from in_russian(plain)
    if 3 * russian_words < len(plain.split()):
        yield from in_english(plain)


def _first_sound(
    sentence: str, plain: str, leads: list[Lead], written: datetime
) -> Commitment | None:
    """The first firm Lead, or else the first that has the deadline which it needs."""
    for lead in sorted(_meant(plain, leads), key=lambda lead: lead.needs_deadline):
        is_weak = doubts.needs_deadline(plain, lead)
        if not is_weak or find_deadline(_FAREWELL.sub("", sentence), written):
            task = sentence[max(lead.task, doubts.clause_start(plain, lead)) :]
            return Commitment(task, lead.verb, lead.is_duty)
    return None


def _meant(plain: str, leads: list[Lead]) -> Iterator[Lead]:
    """A doubt lasts until a turn or a new "I": «Может, зайду, заберу ключи»."""
    doubted = set()
    for lead in sorted(leads, key=lambda lead: lead.cue):
        clause = doubts.clause_start(plain, lead)
        is_fresh = clause not in doubted or plain.startswith("i", lead.cue)
        if is_fresh and doubts.is_meant(plain, lead):
            yield lead
        else:
            doubted.add(clause)
