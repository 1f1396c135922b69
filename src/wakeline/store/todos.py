"""Reading todos. They come without their evidence, which is fetched for those that are shown."""

import math
from dataclasses import replace
from datetime import datetime

from apsw import Connection

from wakeline.domain.assertions import Assertion, Predicate, Trust
from wakeline.domain.scope import Scope
from wakeline.store import assertions

# When a todo was last said or is due. One that the user has touched never ages.
FRESHNESS = "iif(a.trust = 'fact' OR a.edits != '{}', 1e18, max(a.at, a.last_seen))"
_UNFINISHED = (
    "a.predicate = 'todo' AND a.done_at IS NULL AND a.valid_until IS NULL AND a.trust != 'rejected'"
)


def fresh(db: Connection, scope: Scope, cutoff: datetime, limit: int) -> list[Assertion]:
    return _unfinished(db, scope, ">=", cutoff, limit)


def aged(db: Connection, scope: Scope, cutoff: datetime, limit: int) -> list[Assertion]:
    return _unfinished(db, scope, "<", cutoff, limit)


def done(db: Connection, scope: Scope, limit: int) -> list[Assertion]:
    """The latest first. The Scope's dates apply to when they were finished."""
    since = scope.since.timestamp() if scope.since else -math.inf
    until = scope.until.timestamp() if scope.until else math.inf
    return assertions.where(
        db,
        replace(scope, since=None, until=None),
        assertions.Filter(with_superseded=True),
        "a.done_at >= ? AND a.done_at < ?",
        [since, until],
        f"ORDER BY a.done_at DESC LIMIT {limit:d}",
        "assertions a INDEXED BY todos_done",
    )


def rejected(db: Connection, scope: Scope, limit: int) -> list[Assertion]:
    wanted = replace(assertions.ANY, predicates=[Predicate.TODO], trust=[Trust.REJECTED])
    return assertions.where(
        db, scope, wanted, "1", [], f"ORDER BY a.judged_at DESC LIMIT {limit:d}"
    )


def _unfinished(
    db: Connection, scope: Scope, comparison: str, cutoff: datetime, limit: int
) -> list[Assertion]:
    return assertions.where(
        db,
        scope,
        assertions.CURRENT,
        f"{_UNFINISHED} AND {FRESHNESS} {comparison} ?",
        [cutoff.timestamp()],
        f"ORDER BY {FRESHNESS} DESC LIMIT {limit:d}",
        "assertions a INDEXED BY todos_by_freshness",
    )
