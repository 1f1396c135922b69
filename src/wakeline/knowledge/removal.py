"""What becomes of Assertions when their evidence, or they themselves, must go."""

from collections.abc import Collection, Iterable

from apsw import Connection

from wakeline.core.assertions import Assertion, Origin, Trust
from wakeline.core.records import Removal
from wakeline.core.scope import EVERYTHING
from wakeline.knowledge import corrections, standing_rules, tombstones
from wakeline.store import assertion_writes, assertions, evidence, todos
from wakeline.store.assertions import Filter
from wakeline.store.database import Store


def resting_only_on(db: Connection, quotes: Collection[int], wanted: Filter) -> list[Assertion]:
    """All that would go if these quotes were forgotten, confirmed or not, without evidence."""
    bare = evidence.left_bare(db, todos.with_dependents(db, quotes))
    found = assertions.newest_among(db, EVERYTHING, bare, wanted)
    return [each for each in found if each.origin in (Origin.INFERRED, Origin.CORRECTED)]


def remove_quotes(store: Store, db: Connection, quotes: Collection[int], reason: Removal) -> None:
    """Short of forgetting, what the user has ruled on or edited keeps its quotes."""
    if not quotes:
        return
    owners = evidence.by_owner(db, todos.with_dependents(db, quotes))
    orphans = {each.id: each for each in resting_only_on(db, quotes, assertions.ANY)}
    forgotten = reason is Removal.FORGOTTEN
    spared = set() if forgotten else assertion_writes.touched_by_user(db, owners)
    if reason is Removal.EVICTED:
        spared |= standing_rules.outliving(db, owners)
        spared -= {id for id, each in orphans.items() if each.trust is Trust.REJECTED}
    for assertion_id, own in owners.items():
        orphan = orphans.get(assertion_id)
        if assertion_id in spared:
            evidence.keep(db, own)
        elif orphan:
            if orphan.trust is Trust.REJECTED or orphan.done_at:
                tombstones.bury(store, db, orphan)
            assertion_writes.delete(db, assertion_id)
        else:
            evidence.delete(db, own)
            assertion_writes.settle(db, assertion_id, after_forgetting=forgotten)
            if forgotten:
                corrections.reword_from_evidence(db, assertion_id)


def with_earlier_values(db: Connection, named: Iterable[Assertion]) -> list[str]:
    """The ids of all that goes with these Assertions.

    What a source says and the user rejected stays, or the source would seem right again.
    """
    going = list(named)
    for each in going:
        earlier = assertions.replaced_by(db, EVERYTHING, each.id)
        going += (
            it for it in earlier if (it.origin, it.trust) != (Origin.INFERRED, Trust.REJECTED)
        )
    return list(dict.fromkeys(each.id for each in going))
