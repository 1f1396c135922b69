"""Ask once, remember forever."""

import re
from dataclasses import replace

from apsw import Connection

from wakeline.core import clock
from wakeline.core.assertions import BELIEVED, Assertion, Claim, ContextType, Predicate, Trust
from wakeline.core.errors import InvalidInput
from wakeline.core.patterns import lazy_regex
from wakeline.core.scope import EVERYTHING, Scope
from wakeline.extract import keys, lexicon, thesaurus
from wakeline.extract.keys import Match
from wakeline.extract.lexicon import Sort
from wakeline.extract.rule import Similarity
from wakeline.extract.rules import values
from wakeline.knowledge.ledger import Ledger
from wakeline.language.secrets import MASKED, redact, redact_answer
from wakeline.language.tokens import fold
from wakeline.store import assertion_writes, assertions, rivals
from wakeline.store.assertions import Filter

_NOTHING = lazy_regex(r"(?:no|none|nothing|n/a|no \w+|нет|никаких|нету)\W*", re.I)
_OF_A_PROJECT = lazy_regex("default|main|главн|основн|по умолчанию")
_OF_THE_PERSON = ("allergy", "diet", "editor", "shell", "browser", "theme", "font", "tone")
_KEYED = (Predicate.ANSWER, Predicate.STATEMENT, Predicate.PREFERENCE)
_SHARING_TERMS = 40
_NEWEST = 40  # these are compared even with no term in common, which finds translations


def remember(
    ledger: Ledger,
    key: str,
    value: str,
    project: str | None,
    agent: str | None = None,
    scope: Scope = EVERYTHING,
    *,
    beside: bool = False,
) -> tuple[Assertion, list[Assertion]]:
    """The new answer, and those in the Scope that it superseded.

    An agent's only ever stands beside the user's. With `beside`, the user says that a key in other
    words is another key.
    """
    if MASKED in value:
        raise InvalidInput(f"{MASKED} only stands for a secret. The stored answer was kept.")
    claim = answer_claim(redact(key), redact_answer(key, value), project)
    with ledger.store.write() as db:
        wanted = Filter(predicates=[Predicate.ANSWER], trust=tuple(Trust))
        earlier = [
            each
            for each in nearby(db, replace(EVERYTHING, project=project), claim.subject, wanted)
            if each.project == project and _have_one_key(claim, each, ledger.similarity)
        ]
        apart = [] if agent else _told_apart(earlier, key, beside)
        earlier = [each for each in earlier if each not in apart]
        visible = assertions.last_seen(db, scope, [each.id for each in earlier])
        for each in earlier:
            if each.id in visible and _repeats(claim, each, agent):
                assertion_writes.touch(db, each.id)
                return ledger.get(each.id), []
        answer, replaced = ledger.declare(claim, agent), []
        for each in earlier:
            if agent and each.trust is Trust.FACT:
                if not _repeats(claim, each, agent):  # one that is closed to the agent may agree
                    rivals.add(db, each.id, answer.id)
            elif each.trust is not Trust.REJECTED:
                assertion_writes.set_valid_until(db, each.id, clock.now())
                assertion_writes.set_replaced_by(db, each.id, answer.id)
                replaced += [each] * (each.id in visible)
        note_rivals(ledger, answer)
        for each in apart:
            rivals.dismiss(db, [each.id, answer.id])
        return answer, replaced


def _told_apart(earlier: list[Assertion], key: str, beside: bool) -> list[Assertion]:
    """Two Facts are in force under rewordings of a key only if the user has kept them both."""
    reworded = [each for each in earlier if fold(each.subject) != fold(key)]
    in_force = [each for each in earlier if each.trust is Trust.FACT]
    has_own = any(each not in reworded for each in in_force)
    return reworded if beside else [each for each in reworded if has_own and each in in_force]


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


def key_of(known: Assertion) -> str:
    """The question that it answers: "the launch" is not its date, nor its owner."""
    measure = known.as_statement.measure
    return f"{known.subject} {measure}" if measure in ("date", "owner") else known.subject


def note_rivals(ledger: Ledger, new: Assertion) -> Assertion:
    """Set a Fact against the Facts and statements that give its key another value, and a statement
    against such Facts. A Rule compares only its own Assertions, so this is for typed answers."""
    if not _rules_out_others(new):
        return new
    with ledger.store.write() as db:
        for predicate in _KEYED if new.predicate is Predicate.ANSWER else [Predicate.ANSWER]:
            trust = BELIEVED if predicate is Predicate.STATEMENT else [Trust.FACT]
            wanted = Filter(predicates=[predicate], trust=trust)
            for other in nearby(db, EVERYTHING, new.subject, wanted):
                if _disagree(new, other, ledger.similarity) and _share_a_place(db, new, other):
                    rivals.add(db, new.id, other.id)
    return new


def _rules_out_others(known: Assertion) -> bool:
    is_liking = known.predicate is Predicate.PREFERENCE and not known.as_preference.exclusive
    is_one_value = known.subject and not (is_liking or known.as_statement.among_others)
    counts = known.trust is Trust.FACT or known.predicate is Predicate.STATEMENT
    return counts and known.predicate in _KEYED and bool(is_one_value)


def _disagree(one: Assertion, other: Assertion, similarity: Similarity) -> bool:
    """Words that merely embed alike set only two Facts against each other."""
    measure = one.as_statement.measure or other.as_statement.measure
    alike: Similarity = similarity if one.trust is other.trust else lambda _, __: 0
    return (
        _rules_out_others(other)
        and values.differ(
            *(values.read_as(measure, each.value, each.last_seen).data for each in (one, other))
        )
        and keys.compare(key_of(one), key_of(other), alike, other.value) is Match.SAME
    )


def _share_a_place(db: Connection, *pair: Assertion) -> bool:
    """A project may have its own value beside the general one. A folder of notes is about all."""
    if len({each.project for each in pair}) == 1:
        return True
    placed = assertions.with_evidence(db, EVERYTHING, [each for each in pair if each.project])
    return len(placed) == 1 and {each.pool for each in placed[0].evidence} == {"notes"}


def is_a_taste(key: str) -> bool:
    """The favourite editor is the same in every project. The test command is not."""
    terms = lexicon.read(key)
    is_liking = any(
        term.sort is Sort.LIKING and not _OF_A_PROJECT.match(term.written) for term in terms
    )
    return is_liking or any(term.key in _OF_THE_PERSON for term in terms)


def _stance(key: str, value: str) -> str | None:
    """What the answer is as a preference, if it is one."""
    terms = lexicon.read(key)
    said = {term.key for term in terms}
    if restriction := said & {"allergy", "diet"}:
        return None if _NOTHING.fullmatch(value) else min(restriction)
    if "not" in said:
        return "avoids"
    return "prefers" if any(term.sort in (Sort.LIKING, Sort.TASTES) for term in terms) else None


def _have_one_key(claim: Claim, earlier: Assertion, similarity: Similarity) -> bool:
    """Whether each would surely be recalled by the other's key."""
    return all(
        keys.compare(asked.subject, stored.subject, similarity, stored.value) is Match.SAME
        for asked, stored in ((claim, earlier), (earlier, claim))
    )


def _repeats(claim: Claim, earlier: Assertion, agent: str | None) -> bool:
    """Another spelling does not take an agent past the user's verdict."""
    if not agent:
        is_same = (earlier.subject, earlier.value) == (claim.subject, claim.value)
        return is_same and earlier.trust is Trust.FACT
    if earlier.trust is Trust.ASSERTION:
        return earlier.value == claim.value
    return _spelling_aside(earlier.value) == _spelling_aside(claim.value)


def _spelling_aside(value: str) -> str:
    plain = fold(value).strip(" .`'\"")
    tool = lexicon.tool_named(plain)
    return tool.name if tool else plain


def nearby(db: Connection, scope: Scope, key: str, wanted: Filter) -> list[Assertion]:
    """Those that are worth comparing with the key."""
    terms = (lexicon.meaning(key) or {key.casefold()}) | thesaurus.related(key)
    found = assertions.sharing_terms(db, scope, terms, wanted, _SHARING_TERMS)
    if wanted.predicates == [Predicate.ANSWER]:
        found += assertions.newest(db, scope, wanted, _NEWEST)
    return list({each.id: each for each in found}.values())
