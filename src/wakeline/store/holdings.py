"""What a store holds that its user would miss."""

import apsw

from wakeline.domain.assertions import Assertion
from wakeline.domain.scope import EVERYTHING, Scope
from wakeline.store import assertions
from wakeline.store.items import scope_sql

PRECIOUS = ("items", "assertions", "notes", "tombstones", "journal", "turns WHERE sufficient")


def any_held(db: apsw.Connection) -> bool:
    return any(db.execute(f"SELECT EXISTS (SELECT 1 FROM {rows})").get for rows in PRECIOUS)


def declared(db: apsw.Connection, scope: Scope) -> list[Assertion]:
    """Todos and answers that the user or an agent gave, by when. They rest on no Item."""
    scoped, bindings = scope_sql(scope, "given")
    condition = f"""a.seq IN (SELECT seq FROM (
                        SELECT seq, project, recorded_at AS at FROM assertions
                        WHERE origin IN ('user', 'agent')) AS given WHERE {scoped})"""
    return assertions.where(db, EVERYTHING, assertions.ANY, condition, bindings)
