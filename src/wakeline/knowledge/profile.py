"""How the user likes things, and what waits for their verdict."""

from apsw import Connection

from wakeline.core.assertions import Assertion, Predicate, Trust
from wakeline.core.scope import Scope
from wakeline.extract.rules import habits
from wakeline.knowledge import standing_rules
from wakeline.store import assertions
from wakeline.store.assertions import Filter

_MOST_READ = 1000


def preferences(db: Connection, scope: Scope, limit: int | None = None) -> list[Assertion]:
    """Remembered, stated and inferred, in that order. Each has a `stance` in its data."""
    said = assertions.with_stance(db, scope, _MOST_READ)
    said.sort(key=lambda each: each.trust is not Trust.FACT)
    return assertions.with_evidence(db, scope, (said + leading_habits(db, scope))[:limit])


def leading_habits(db: Connection, scope: Scope) -> list[Assertion]:
    """For each subject, the habits that the user confirmed, or else those with the most votes."""
    rivals: dict[tuple[str, str], list[Assertion]] = {}
    for habit in assertions.habits(db, scope, habits.ACTIVE_PROJECT, _MOST_READ):
        if not (habit.subject == habits.ACTIVE_PROJECT and habit.stale):
            rivals.setdefault((habit.subject, habit.project or ""), []).append(habit)
    leaders = []
    for (subject, _), group in sorted(rivals.items()):
        best = max(map(_standing, group))
        several = subject in habits.SEVERAL_AT_ONCE
        leaders += [habit for habit in group if several or _standing(habit) == best]
    return leaders


def to_review(db: Connection, scope: Scope, limit: int) -> list[Assertion]:
    """Fresh Assertions with no verdict: rules for agents, what they said, todos, then the rest."""
    waiting = [each for each in standing_rules.in_force(db, scope) if each.trust is not Trust.FACT]
    for predicate in (Predicate.ANSWER, Predicate.TODO, Predicate.PREFERENCE):
        wanted = Filter(predicates=[predicate], trust=[Trust.ASSERTION], done=False)
        waiting += assertions.newest(db, scope, wanted, limit)
    # What only a manual or a manifest states is not the user's to vouch for, until it is disputed.
    waiting += assertions.unconfirmed_statements(db, scope, ("documents", "code"), limit)
    waiting += [habit for habit in leading_habits(db, scope) if habit.trust is Trust.ASSERTION]
    moot = (each.id for each in waiting if each.as_todo.shown_done or each.as_todo.awaited)
    passed = {*moot, *(each.id for each in waiting if each.stale)}
    fresh = [each for each in waiting if each.id not in passed]
    return assertions.with_evidence(db, scope, fresh[:limit])


def linked(db: Connection, scope: Scope, assertion: Assertion, limit: int = 10) -> list[Assertion]:
    """Contexts of any type that share a source with it, or at least two of its terms."""
    wanted = Filter(predicates=[each for each in Predicate if each is not Predicate.HABIT])
    found = assertions.resting_on(db, scope, [each.id for each in assertion.evidence], wanted)
    alike = assertions.sharing_terms(db, scope, assertion.terms, wanted)
    found += assertions.with_evidence(
        db, scope, [each for each in alike if len(set(each.terms) & set(assertion.terms)) > 1]
    )
    return list({each.id: each for each in found if each.id != assertion.id}.values())[:limit]


def _standing(habit: Assertion) -> tuple[bool, bool, int]:
    is_fact = habit.trust is Trust.FACT
    return is_fact, not habit.stale, 0 if is_fact else habit.sources
