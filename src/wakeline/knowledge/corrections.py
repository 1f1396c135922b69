"""The user puts an Assertion right, and the result is a Fact."""

from dataclasses import replace
from datetime import datetime

from apsw import Connection

from wakeline.core import clock
from wakeline.core.assertions import Assertion, Claim, Origin, Predicate, Trust
from wakeline.core.scope import EVERYTHING
from wakeline.extract import lexicon, standing_rules
from wakeline.extract.rules import habits, preferences, statements
from wakeline.knowledge import remembering, verdicts
from wakeline.knowledge.ledger import Ledger, require
from wakeline.knowledge.todos import changes
from wakeline.language.secrets import redact_answer
from wakeline.store import assertion_writes, evidence


def correct(ledger: Ledger, assertion_id: str, value: str) -> Assertion:
    """Replace its value, or its text if it has none. What it replaces is rejected, and kept."""
    with ledger.store.write() as db:
        wrong = require(db, EVERYTHING, assertion_id)
        value = redact_answer(wrong.subject, value)
        if wrong.predicate is Predicate.TODO:  # still the same todo, in the same state
            return changes.edit(ledger, wrong.id, {"text": value})
        claim = _corrected(wrong, value, clock.now())
        if (claim.terms, claim.value) == (frozenset(wrong.terms), wrong.value) and wrong.value:
            return verdicts.confirm(ledger.store, wrong.id)
        assertion_writes.judge(db, wrong.id, Trust.REJECTED)
        right = ledger.insert(db, claim, Origin.CORRECTED, None, clock.now())
        assertion_writes.set_replaced_by(db, wrong.id, right)
        evidence.copy(db, wrong.id, right)
        return remembering.note_rivals(ledger, require(db, EVERYTHING, right))


def reword_from_evidence(db: Connection, assertion_id: str) -> None:
    """A correction's value is the user's, but its subject was a source's, which may be gone."""
    right = require(db, EVERYTHING, assertion_id)
    readings = evidence.readings(db, assertion_id)
    if right.origin is Origin.CORRECTED and readings:
        said = replace(right, subject=readings[0]["subject"], terms=tuple(readings[0]["terms"]))
        assertion_writes.reword(db, assertion_id, _corrected(said, right.value, right.recorded_at))


def _corrected(wrong: Assertion, value: str, now: datetime) -> Claim:
    text = f"{wrong.subject or wrong.as_preference.stance}: {value}"
    match wrong.predicate:
        case Predicate.STATEMENT:
            return statements.restated(wrong, value, now)
        case Predicate.ANSWER:
            return remembering.answer_claim(wrong.subject, value, wrong.project)
        case Predicate.HABIT:
            return replace(habits.vote(wrong.subject, value, text), project=wrong.project)
        case Predicate.PREFERENCE:
            stance, exclusive = wrong.as_preference.stance, wrong.as_preference.exclusive
            return preferences.stated(stance, wrong.subject, value, text, wrong.project, exclusive)
        case _:
            is_rule = wrong.predicate is Predicate.RULE
            terms = standing_rules.meaning_of(value) if is_rule else lexicon.meaning(value)
            return Claim(
                predicate=wrong.predicate,
                type=wrong.type,
                text=value,
                terms=terms,
                project=wrong.project,
            )
