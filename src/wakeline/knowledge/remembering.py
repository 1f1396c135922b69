"""Ask once, remember forever."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from apsw import Connection

from wakeline.domain import clock
from wakeline.domain.assertions import (
    Assertion,
    Claim,
    ContextType,
    Evidence,
    Predicate,
    Trust,
)
from wakeline.domain.scope import EVERYTHING, Scope
from wakeline.knowledge import keys, lexicon, thesaurus
from wakeline.knowledge.keys import Match
from wakeline.knowledge.ledger import Ledger
from wakeline.knowledge.lexicon import Sort
from wakeline.store import assertions, beliefs, rivals
from wakeline.store.assertions import Filter
from wakeline.text.phrasing import language_of_text
from wakeline.text.redaction import redact

_ANSWERING = (Predicate.ANSWER, Predicate.PREFERENCE, Predicate.HABIT)  # the surest first
_NOTHING = re.compile(r"(?:no|none|nothing|n/a|no \w+|нет|никаких|нету)\W*", re.I)
_SHARING_TERMS = 40
_NEWEST = 40  # these are compared even with no term in common, which finds translations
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


def remember(
    ledger: Ledger, key: str, value: str, project: str | None, agent: str | None = None
) -> Assertion:
    """A new answer supersedes the old, but an agent's only ever stands beside the user's."""
    claim = answer_claim(redact(key), redact(value), project)
    with ledger.store.write() as db:
        wanted = Filter(predicates=[Predicate.ANSWER], trust=tuple(Trust))
        earlier = [
            each
            for each in _nearby(db, replace(EVERYTHING, project=project), claim.subject, wanted)
            if each.project == project
            and keys.compare(claim.subject, each.subject, ledger.similarity) is Match.SAME
        ]
        for each in earlier:
            if each.value == claim.value and (agent or _is_fact_for(each, claim.subject)):
                beliefs.touch(db, each.id)
                return ledger.get(each.id)
        answer = ledger.declare(claim, agent)
        for each in earlier:
            if agent and each.trust is Trust.FACT:
                rivals.add(db, each.id, answer.id)
            elif each.trust is not Trust.REJECTED:
                beliefs.set_valid_until(db, each.id, clock.now())
                beliefs.set_replaced_by(db, each.id, answer.id)
        return answer


def answer_claim(key: str, value: str, project: str | None) -> Claim:
    return Claim(
        predicate=Predicate.ANSWER,
        type=ContextType.KNOWLEDGE,
        text=f"{key}: {value}",
        subject=key,
        value=value,
        terms=lexicon.meaning(key) or frozenset([key.casefold()]),
        project=project,
        confidence=0.8,
        data={"stance": stance} if (stance := _stance(key, value)) else {},
    )


def _stance(key: str, value: str) -> str | None:
    """What the answer is as a preference, if it is one."""
    terms = lexicon.read(key)
    said = {term.key for term in terms}
    if restriction := said & {"allergy", "diet"}:
        return None if _NOTHING.fullmatch(value) else min(restriction)
    if "not" in said:
        return "avoids"
    return "prefers" if any(term.sort in (Sort.LIKING, Sort.TASTES) for term in terms) else None


def recall(
    ledger: Ledger, key: str, project: str | None, scope: Scope, suggest: bool = True
) -> Recalled:
    """To `suggest` candidates for an unknown key, each stored key has to be embedded."""
    if project and scope.project is None:
        scope = replace(scope, project=project, with_general=True)
    with ledger.store.read() as db:
        known = [
            each
            for predicate in _ANSWERING
            for each in _nearby(db, scope, key, Filter(predicates=[predicate]))
            if each.project in (None, project) and _is_an_answer(each)
        ]
        matches = [(_match(ledger, key, project, each), each) for each in known]
        guesses = [each for how, each in matches if how is Match.LIKELY]
        if len({each.subject for each in guesses}) > 1 < len({each.value for each in guesses}):
            matches = [(how, each) for how, each in matches if how is not Match.LIKELY]
        match, best = max(matches, key=_rank, default=(Match.DIFFERENT, None))
        if best is None or match is Match.DIFFERENT:
            candidates = _candidates(ledger, key, known) if suggest else []
            return Recalled(question=_question(key), candidates=candidates)
        (best,) = assertions.with_evidence(db, [best])
    others = [each for how, each in matches if how and each.value != best.value]
    value = best.value
    if best.data.get("stance") == "allergy":  # these add up, and leaving one out is not safe
        stated = [each.value for each in others if each.predicate is Predicate.PREFERENCE]
        value = ", ".join(dict.fromkeys([value, *stated]))
    fallback = match is Match.BROADER or best.project != project
    return Recalled(
        value=value,
        trust="fact" if best.trust is Trust.FACT else "assertion",
        key=best.subject,
        id=best.id,
        project=best.project,
        stale=best.stale,
        fallback=fallback,
        note="No specific answer applies, so this is the general one." if fallback else None,
        candidates=[_candidate(each) for each in others[:_CANDIDATES]],
        evidence=best.evidence,
    )


def _match(ledger: Ledger, key: str, project: str | None, known: Assertion) -> Match:
    """With no project in view, "the test tool" is likely "the test tool for Python"."""
    match = keys.compare(key, known.subject, ledger.similarity, known.value)
    purpose = known.data.get("purpose") if known.predicate is Predicate.HABIT else None
    if match or project or not purpose:
        return match
    return Match.LIKELY if keys.compare(key, purpose, ledger.similarity) is Match.SAME else match


def _is_an_answer(each: Assertion) -> bool:
    is_dislike = each.predicate is Predicate.PREFERENCE and each.data["stance"] == "avoids"
    return bool(each.subject) and not is_dislike


def _is_fact_for(answer: Assertion, key: str) -> bool:
    return answer.trust is Trust.FACT and answer.subject == key


def _nearby(db: Connection, scope: Scope, key: str, wanted: Filter) -> list[Assertion]:
    terms = (lexicon.meaning(key) or {key.casefold()}) | thesaurus.related(key)
    found = assertions.sharing_terms(db, scope, terms, wanted, _SHARING_TERMS)
    if wanted.predicates == [Predicate.ANSWER]:
        found += assertions.newest(db, scope, wanted, _NEWEST)
    return list({each.id: each for each in found}.values())


def _rank(compared: tuple[Match, Assertion]) -> tuple[object, ...]:
    match, each = compared
    return (
        match is not Match.DIFFERENT,
        each.trust is Trust.FACT,
        match,
        -_ANSWERING.index(each.predicate),
        each.project is not None,
        len(each.terms) if match is Match.BROADER else 0,
        each.sources if each.predicate is Predicate.HABIT else 0,
        each.last_seen,
    )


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
