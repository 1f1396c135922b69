"""Conflicts: believed Assertions that cannot all be true, for the user to settle."""

from dataclasses import dataclass

from wakeline.domain.assertions import Assertion
from wakeline.domain.errors import InvalidInput, NotFound
from wakeline.domain.scope import EVERYTHING, Scope
from wakeline.knowledge import verdicts
from wakeline.store import assertions, rivals
from wakeline.store.database import Store


@dataclass(frozen=True, slots=True)
class Disagreement:
    id: str
    subject: str
    sides: list[Assertion]  # the newest first


def open_conflicts(store: Store, scope: Scope) -> list[Disagreement]:
    """The newest first. A side that the Scope hides takes no part."""
    with store.read() as db:
        pairs = rivals.open_pairs(db)
        ids = {side for pair in pairs for side in pair}
        visible = {each.id: each for each in assertions.by_ids(db, scope, ids)}
    groups: dict[str, set[str]] = {}
    for one, other in pairs:
        if one in visible and other in visible:
            joined = groups.get(one, {one}) | groups.get(other, {other})
            groups.update(dict.fromkeys(joined, joined))
    conflicts = [
        _disagreement([visible[side] for side in group])
        for group in set(map(frozenset, groups.values()))
    ]
    return sorted(conflicts, key=lambda each: (each.sides[0].last_seen, each.id), reverse=True)


def resolve(store: Store, conflict_id: str, keep: str | None) -> list[Assertion]:
    """Confirm one side and reject those it rules out. With none to keep, all sides stand."""
    with store.write() as db:
        conflicts = open_conflicts(store, EVERYTHING)
        conflict = next((each for each in conflicts if each.id == conflict_id), None)
        if not conflict:
            raise NotFound("No open conflict has that id. `wakeline conflict list` shows them.")
        ids = [side.id for side in conflict.sides]
        if keep is None:
            rivals.dismiss(db, ids)
        elif keep in ids:
            for one, other in rivals.open_pairs(db):
                if keep in (one, other):
                    verdicts.reject(store, other if one == keep else one)
            verdicts.confirm(store, keep)
        else:
            raise InvalidInput(f"`keep` must be one of the sides: {', '.join(ids)}.")
        return assertions.by_ids(db, EVERYTHING, ids)


def reopen(store: Store, sides: list[str]) -> None:
    """Take back the word that these all hold."""
    with store.write() as db:
        rivals.dismiss(db, sides, dismissed=False)


def _disagreement(sides: list[Assertion]) -> Disagreement:
    first = min(sides, key=lambda side: (side.recorded_at, side.id))
    sides.sort(key=lambda side: (side.last_seen, side.recorded_at), reverse=True)
    return Disagreement(f"c{first.id}", first.subject, sides)
