"""What becomes of Assertions when their evidence, or they themselves, must go."""

from collections.abc import Collection

from apsw import Connection

from wakeline.domain.assertions import Assertion, Origin, Trust
from wakeline.domain.records import Removal
from wakeline.domain.scope import EVERYTHING
from wakeline.knowledge import tombstones
from wakeline.store import assertions, beliefs, evidence
from wakeline.store.database import Store


def resting_only_on(db: Connection, item_ids: Collection[str]) -> list[Assertion]:
    """All that would go if these Items were forgotten, confirmed or not."""
    return [
        each
        for each in assertions.resting_on(db, EVERYTHING, item_ids, assertions.ANY)
        if each.origin in (Origin.INFERRED, Origin.CORRECTED)
        and not evidence.rests_elsewhere(db, each.id, item_ids)
    ]


def remove_evidence(
    store: Store, db: Connection, item_ids: Collection[str], reason: Removal
) -> None:
    affected = evidence.owners(db, item_ids)
    if not affected:
        return
    forgotten = reason is Removal.FORGOTTEN
    orphans = resting_only_on(db, item_ids)
    spared = set() if forgotten else beliefs.touched_by_user(db, affected)
    if reason is Removal.EVICTED:
        spared -= {each.id for each in orphans if each.trust is Trust.REJECTED}
    evidence.keep(db, item_ids, spared)
    evidence.delete(db, item_ids, even_kept=forgotten)
    for orphan in orphans:
        if orphan.id in spared:
            continue
        if orphan.trust is Trust.REJECTED or orphan.done_at:
            tombstones.bury(store, db, orphan)
        beliefs.delete(db, orphan.id)
        affected.remove(orphan.id)
    for assertion_id in affected:
        beliefs.settle(db, assertion_id, reword_facts=forgotten)


def forget_assertion(store: Store, db: Connection, assertion: Assertion) -> None:
    """Remove it with its quotes. Its sources stay, but never give rise to it again."""
    tombstones.bury(store, db, assertion)
    beliefs.delete(db, assertion.id)
