"""The user's word on an Assertion. Nothing else makes a Fact."""

from apsw import Connection

from wakeline.core.assertions import Assertion, Trust
from wakeline.core.errors import Conflict
from wakeline.core.scope import EVERYTHING
from wakeline.knowledge.ledger import require
from wakeline.store import assertion_writes, assertions
from wakeline.store.database import Store


def confirm(store: Store, assertion_id: str) -> Assertion:
    with store.write() as db:
        require(db, EVERYTHING, assertion_id)
        assertion_writes.judge(db, assertion_id, Trust.FACT)
        assertion_writes.set_valid_until(db, assertion_id, None)
        return require(db, EVERYTHING, assertion_id)


def reject(store: Store, assertion_id: str) -> Assertion:
    """It stays stored, out of sight, so that its rewordings join it and the verdict can go back."""
    with store.write() as db:
        require(db, EVERYTHING, assertion_id)
        assertion_writes.judge(db, assertion_id, Trust.REJECTED)
        return require(db, EVERYTHING, assertion_id)


def undo(store: Store, assertion_id: str) -> Assertion:
    """Take back the last verdict. With none, restore and return what this one replaced."""
    with store.write() as db:
        judged = require(db, EVERYTHING, assertion_id)
        if judged.done_at and judged.trust is Trust.FACT:
            assertion_writes.set_done(db, assertion_id, None)
        elif not assertion_writes.undo_verdict(db, assertion_id):
            assertion_id = _restore_replaced(db, assertion_id)
        assertion_writes.settle(db, assertion_id)
        return require(db, EVERYTHING, assertion_id)


def _restore_replaced(db: Connection, assertion_id: str) -> str:
    replaced = assertions.replaced_by(db, EVERYTHING, assertion_id)
    if not replaced:
        raise Conflict("That has no verdict to undo.")
    assertion_writes.delete(db, assertion_id)
    for each in replaced:
        assertion_writes.set_replaced_by(db, each.id, None)
        assertion_writes.set_valid_until(db, each.id, None)
        if each.trust is Trust.REJECTED:
            assertion_writes.undo_verdict(db, each.id)
        assertion_writes.settle(db, each.id)
    return replaced[0].id
