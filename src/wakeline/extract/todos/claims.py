"""A todo's words as a Claim: its deadline, its urgency, and the terms that rewordings share."""

import re
from datetime import datetime
from enum import StrEnum
from functools import cache

from wakeline.core.assertions import Assertion, Claim, ContextType, Predicate
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import TodoData
from wakeline.core.records import ME
from wakeline.extract import lexicon
from wakeline.extract.lexicon import Sort, Term
from wakeline.language.commitments import acts
from wakeline.language.commitments.detection import Commitment, promise_in, verb_of
from wakeline.language.dates import find_deadline
from wakeline.language.phrasing import one_line
from wakeline.language.terms import terms

LONGEST_TODO = 400
ACT = "act:"  # marks the term that holds the verb
DUE = "due:"  # marks the day and thread that stand in for the object of "I'll send it by Friday"


class Reason(StrEnum):
    DECLARED = "declared"
    PROMISED = "promised"
    NEEDED = "needed"
    SPOKEN = "spoken"
    REQUESTED = "requested"
    ACCEPTED = "accepted"
    AWAITED = "awaited"
    LISTED = "listed"
    ASSIGNED = "assigned"
    REVIEW = "review"
    ON_SCREEN = "on_screen"


class Urgency(StrEnum):
    HIGH = "high"
    NORMAL = "normal"
    LOW = "low"


_CONFIDENCE = {Reason.ASSIGNED: 0.95, Reason.LISTED: 0.9, Reason.SPOKEN: 0.5, Reason.ON_SCREEN: 0.3}
USUAL_CONFIDENCE = 0.7
_RELAXED = lazy_regex(
    r"\b(?:no (?:rush|hurry)|not urgent|low priority|when (?:you|i) (?:get|have) (?:a \w+|time)"
    r"|не срочно|несрочно|не горит|не к спеху|будет время)\b|[🔽⏬]",
    re.I,
)
_URGENT = lazy_regex(
    r"\b(?:urgent(?:ly)?|asap|as soon as possible|immediately|right away|(?:high|top) priority|p0"
    r"|срочн\w+|немедленно|как можно (?:скорее|быстрее)|горит)\b|!!|[⏫🔺]|\[#A\]",
    re.I,
)
_NAMED_BY_LEXICON = (Sort.THINGS, Sort.TOOLS, Sort.QUALIFIERS)
_FILLERS = """need must gonna going gotta promise promised remember remind reminder forget please
    sure ok okay yes definitely really still also just try ready done due deadline owe get got later
    soon first thing morning afternoon evening night end back today tomorrow thanks todo know
    надо нужно необходимо должен должна придется обещаю обещал постараюсь забыть забудь напомни
    пожалуйста можешь обязательно точно хорошо ок ладно срок дедлайн утром вечером днем обеда
    позже потом сегодня завтра"""


def todo_claim(
    text: str,
    written: datetime,
    reason: Reason,
    *,
    commitment: Commitment | None = None,
    due: datetime | None = None,
    project: str | None = None,
    thread: str | None = None,
    details: TodoData | None = None,
) -> Claim:
    """A `due` that is given overrules the text's own."""
    text = one_line(text, LONGEST_TODO)
    commitment = commitment or promise_in(text, written) or _as_listed(text)
    task = commitment.task
    deadline = find_deadline(task, written)
    if deadline:
        task = f"{task[: deadline.span[0]]} {task[deadline.span[1] :]}"
    if not due and (deadline := deadline or find_deadline(text, written)):
        due = deadline.due
    return Claim(
        predicate=Predicate.TODO,
        type=ContextType.INTENT,
        text=text,
        terms=_meaning(task, commitment.verb, due, thread),
        project=project,
        confidence=_CONFIDENCE.get(reason, round(USUAL_CONFIDENCE * commitment.chance, 2)),
        at=due or written,
        data=TodoData(
            due=due.isoformat() if due else None,
            urgency=_urgency_of(text),
            assignee=None if reason is Reason.ON_SCREEN else ME,
            reason=reason,
            written=written.isoformat(),
            verb=acts.verb_phrase(commitment.verb, task),
        )
        | (details or TodoData()),
    )


def objects_of(todo: Claim | Assertion) -> frozenset[str]:
    """The terms for what it is done to."""
    return frozenset(term for term in todo.terms if not term.startswith((ACT, DUE)))


def _urgency_of(text: str) -> Urgency | None:
    if _RELAXED.search(text):
        return Urgency.LOW
    return Urgency.HIGH if _URGENT.search(text) else None


def keys_of(text: str) -> set[str]:
    """Its stems, except that the lexicon's synonyms and translations share one key."""
    return {key for term in lexicon.read(text) for key in keys_of_term(term)}


def keys_of_term(term: Term) -> list[str]:
    is_named = term.sort in _NAMED_BY_LEXICON and term.key != "not"
    return [term.key] if is_named else terms(term.written)


@cache
def _filler_keys() -> frozenset[str]:
    return frozenset(key for word in _FILLERS.split() for key in keys_of(word))


def _as_listed(text: str) -> Commitment:
    """A list names a task by its first word, or by no verb at all."""
    first = re.search(r"[^\W\d][\w-]*", text)
    return Commitment(text, (first and verb_of(first[0])) or "", is_duty=True)


def _meaning(task: str, verb: str, due: datetime | None, thread: str | None) -> frozenset[str]:
    """One term for the act, and one for each of its objects."""
    words = _URGENT.sub("", _RELAXED.sub("", task)).split()
    for position, word in enumerate(words):
        bare = word.strip(".,:;!?*_").lower()
        if verb and (bare == verb or verb_of(bare) == verb):
            del words[position]
            break
    objects = keys_of(" ".join(words)) - _filler_keys()
    if "May" in (word.strip(".,") for word in words[1:]):  # the month, and no stop word
        objects.add("may")
    if not objects and due:
        objects = {f"{DUE}{due.date()} {thread or ''}"}
    return frozenset({ACT + (acts.term_for(verb)), *objects})
