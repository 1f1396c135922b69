"""Answer a key from what was remembered, stated or inferred, or else say what to ask."""

from dataclasses import dataclass, field, replace
from typing import Literal

from wakeline.core.assertions import BELIEVED, Assertion, Evidence, Predicate, Trust
from wakeline.core.scope import Scope
from wakeline.extract import keys, lexicon
from wakeline.extract.keys import Match
from wakeline.extract.rules import habits
from wakeline.knowledge.ledger import Ledger
from wakeline.knowledge.remembering import key_of, nearby
from wakeline.language.phrasing import language_of_text
from wakeline.store import assertions, rivals
from wakeline.store.assertions import Filter

# The surest first. A statement answers only once the user has confirmed or corrected it.
_ANSWERING = {
    Predicate.ANSWER: BELIEVED,
    Predicate.STATEMENT: (Trust.FACT,),
    Predicate.PREFERENCE: BELIEVED,
    Predicate.HABIT: BELIEVED,
}
_GENERAL = "No specific answer applies, so this is the general one."
_DISPUTED = "A candidate says otherwise, and the user has not settled which is right."
_CANDIDATES = 5
_CANDIDATE_SIMILARITY = 0.4


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    key: str
    value: str
    project: str | None
    trust: Trust


@dataclass(frozen=True, slots=True, kw_only=True)
class Recalled:
    value: str | None = None
    trust: Literal["fact", "assertion", "unknown"] = "unknown"
    key: str | None = None  # the stored key that matched
    id: str | None = None
    project: str | None = None
    stale: bool = False
    fallback: bool = False  # the general answer stands in for a missing specific one
    note: str | None = None
    question: str | None = None  # what to ask the user, when the answer is unknown
    candidates: list[Candidate] = field(default_factory=list)
    evidence: tuple[Evidence, ...] = ()


def recall(
    ledger: Ledger, key: str, project: str | None, scope: Scope, suggest: bool = True
) -> Recalled:
    """To `suggest` candidates for an unknown key, each stored key has to be embedded."""
    if project and scope.project is None:
        scope = replace(scope, project=project, with_general=True)
    with ledger.store.read() as db:
        known = [
            each
            for predicate, trust in _ANSWERING.items()
            for each in nearby(db, scope, key, Filter(predicates=[predicate], trust=trust))
            if _may_answer(each, project)
        ]
        matches = _ranked(ledger, key, project, known)
        if not matches or _is_a_tie([each for _, each in matches]):
            candidates = _candidates(ledger, key, known) if suggest else []
            return Recalled(question=_question(key), candidates=candidates)
        (match, best), *rest = matches
        (best,) = assertions.with_evidence(db, scope, [best])
        disputing = {side for pair in rivals.open_pairs_around(db, [best.id]) for side in pair}
    others = [each for _, each in rest if each.value != best.value]
    added = [each for each in others if _adds_to(best, each)]
    fallback = match is Match.BROADER or (project is not None and best.project != project)
    peers = (each for each in others if best.trust is not Trust.FACT or each.trust is Trust.FACT)
    is_disputed = any(each.id in disputing for each in peers)
    return Recalled(
        value=", ".join(dict.fromkeys(each.value for each in (best, *added))),
        trust="fact" if best.trust is Trust.FACT else "assertion",
        key=best.subject,
        id=best.id,
        project=best.project,
        stale=best.stale,
        fallback=fallback,
        note=" ".join(filter(None, (_GENERAL * fallback, _DISPUTED * is_disputed))) or None,
        candidates=[_candidate(each) for each in others if each not in added][:_CANDIDATES],
        evidence=best.evidence,
    )


def _may_answer(each: Assertion, project: str | None) -> bool:
    if each.predicate is Predicate.HABIT and each.subject == habits.ACTIVE_PROJECT:
        return not each.stale
    is_dislike = each.predicate is Predicate.PREFERENCE and each.as_preference.stance == "avoids"
    return bool(each.subject) and each.project in (None, project) and not is_dislike


def _ranked(
    ledger: Ledger, key: str, project: str | None, known: list[Assertion]
) -> list[tuple[Match, Assertion]]:
    """Those that match, the best first. Two guesses that disagree cancel out."""
    matches = [(how, each) for each in known if (how := _match(ledger, key, project, each))]
    guesses = [each for how, each in matches if how is Match.LIKELY]
    if len({each.subject for each in guesses}) > 1 < len({each.value for each in guesses}):
        matches = [(how, each) for how, each in matches if how is not Match.LIKELY]
    return sorted(matches, key=lambda it: _rank(key, *it), reverse=True)


def _match(ledger: Ledger, key: str, project: str | None, known: Assertion) -> Match:
    """With no project in view, "the test tool" is likely "the test tool for Python"."""

    def against(stored: str) -> Match:
        return keys.compare(key, stored, ledger.similarity, known.value)

    if known.predicate is not Predicate.HABIT:
        return against(key_of(known))
    match = max(map(against, habits.keys_of(known.subject, known.value)))
    if match or project or not (purpose := known.as_habit.purpose):
        return match
    is_same = Match.SAME in map(against, habits.keys_of(purpose, known.value))
    return Match.LIKELY if is_same else match


def _rank(key: str, match: Match, each: Assertion) -> tuple[object, ...]:
    return (
        each.trust is Trust.FACT,
        match,
        -list(_ANSWERING).index(each.predicate),
        each.project is not None,
        each.predicate is Predicate.ANSWER and each.subject.casefold() == key.casefold(),
        len(each.terms) if match is Match.BROADER else 0,
        each.sources if each.predicate is Predicate.HABIT else 0,
        each.last_seen,
    )


def _is_a_tie(ranked: list[Assertion]) -> bool:
    """One project in Go and one in Rust show no preference."""
    best, *others = ranked
    return any(_has_as_many_votes(best, each) and not _adds_to(best, each) for each in others)


def _has_as_many_votes(best: Assertion, other: Assertion) -> bool:
    is_inferred = best.predicate is Predicate.HABIT and best.trust is Trust.ASSERTION
    alike = ("predicate", "subject", "project", "sources")
    return is_inferred and all(getattr(best, name) == getattr(other, name) for name in alike)


def _adds_to(best: Assertion, other: Assertion) -> bool:
    if best.as_preference.stance == "allergy":  # leaving one out is not safe
        return other.predicate is Predicate.PREFERENCE
    if best.predicate is not Predicate.HABIT or best.subject != other.subject:
        return False
    is_used_too = best.project is not None and _has_as_many_votes(best, other)
    return is_used_too or best.subject in habits.SEVERAL_AT_ONCE


def _candidates(ledger: Ledger, key: str, known: list[Assertion]) -> list[Candidate]:
    terms = lexicon.meaning(key)

    def closeness(each: Assertion) -> float:
        overlap = len(terms.intersection(each.terms)) / max(1, min(len(terms), len(each.terms)))
        return max(overlap, ledger.similarity(key, each.subject))

    close = sorted(
        (each for each in known if closeness(each) >= _CANDIDATE_SIMILARITY), key=closeness
    )
    return [_candidate(each) for each in close[::-1][:_CANDIDATES]]


def _candidate(each: Assertion) -> Candidate:
    return Candidate(each.id, each.subject, each.value, each.project, each.trust)


def _question(key: str) -> str:
    if key.endswith("?"):
        return key
    if language_of_text(key) == "ru":
        return f"Что запомнить как «{key}»?"
    return f'What should I remember as "{key}"?'
