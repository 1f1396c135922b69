"""Reading todos. They come without their evidence, which is fetched for those that are shown."""

import json
import math
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from enum import Enum
from typing import Any

from apsw import Connection

from wakeline.core.assertions import Assertion, Predicate, Trust
from wakeline.core.scope import Scope
from wakeline.store import assertions
from wakeline.store.items import IN_LIST

# When a todo was last said or is due. One that the user has touched never ages.
FRESHNESS = "iif(a.trust = 'fact' OR a.edits != '{}', 1e18, max(a.at, a.last_seen))"
_DUE = "unixepoch(json_patch(a.data, a.edits) ->> 'due')"
_PRESSURE = f"""coalesce(
    {_DUE}, iif(json_patch(a.data, a.edits) ->> 'urgency' = 'high', a.at, NULL))"""
_UNFINISHED = (
    "a.predicate = 'todo' AND a.done_at IS NULL AND a.valid_until IS NULL AND a.trust != 'rejected'"
)
_WITHDRAWN = "(a.trust != 'fact' AND a.data ->> 'shown_done' IS 1)"
_AWAITED = "(a.data ->> 'awaited' IS 1)"
# A suggestion from a message lapses some days after it was due or made, once twenty messages have
# come since. The clock does not count, so an old export keeps its last todos.
_DAYS_KEPT = """CASE WHEN a.data ->> 'due' IS NOT NULL THEN 7
    WHEN a.data ->> 'reason' IN ('promised', 'accepted') THEN 30 ELSE 14 END"""
_LAPSED = f"""(a.data ->> 'standing' IS 0 AND a.data ->> 'reason' != 'listed'
    AND {FRESHNESS} + 86400 * {_DAYS_KEPT} < coalesce(
        (SELECT at FROM items INDEXED BY items_by_kind WHERE kind = 'message'
         ORDER BY at DESC LIMIT 1 OFFSET 19), 0))"""
# A condition on `items`: it is evidence for an unfinished todo that falls due after a time.
SAYS_ONE_DUE = f"""EXISTS (
    SELECT 1 FROM evidence e CROSS JOIN assertions a ON a.seq = e.assertion
    WHERE e.item = items.id AND {_UNFINISHED} AND NOT {_WITHDRAWN} AND {_DUE} > ?)"""
_BY_DONE, _DONE_WITHIN = "assertions a INDEXED BY todos_done", "a.done_at >= ? AND a.done_at < ?"
_EVER_HELD = assertions.Filter(with_superseded=True)


class Listing(Enum):
    """Which unfinished todos are meant."""

    OWN = f"NOT {_AWAITED} AND NOT {_WITHDRAWN} AND NOT {_LAPSED}"
    AWAITED = f"{_AWAITED} AND NOT {_WITHDRAWN} AND NOT {_LAPSED}"
    LAPSED = f"NOT {_WITHDRAWN} AND {_LAPSED}"
    WITHDRAWN = _WITHDRAWN


def fresh(
    db: Connection, scope: Scope, cutoff: datetime, limit: int, listing: Listing = Listing.OWN
) -> list[Assertion]:
    return _unfinished(db, scope, f"{listing.value} AND {FRESHNESS} >= ?", [cutoff], limit)


def aged(
    db: Connection, scope: Scope, cutoff: datetime, limit: int, listing: Listing
) -> list[Assertion]:
    return _unfinished(db, scope, f"{listing.value} AND {FRESHNESS} < ?", [cutoff], limit)


def any_of(db: Connection, scope: Scope, listing: Listing) -> bool:
    return bool(_unfinished(db, scope, listing.value, [], 1))


def pressing(
    db: Connection, scope: Scope, cutoff: datetime, missed: datetime, limit: int
) -> list[Assertion]:
    """Of the fresh ones: the newest, and the open and the suggested that fall due first.

    A suggestion that was due before `missed` presses no more.
    """
    found = fresh(db, scope, cutoff, limit)
    if len(found) < limit:
        return found
    for is_open, since in ((True, -math.inf), (False, missed.timestamp())):
        found += assertions.where(
            db,
            scope,
            assertions.CURRENT,
            f"""{_UNFINISHED} AND {Listing.OWN.value} AND (a.trust = 'fact') = ?
                AND {_PRESSURE} >= ? AND {FRESHNESS} >= ?""",
            [is_open, since, cutoff.timestamp()],
            f"ORDER BY {_PRESSURE} LIMIT {limit:d}",
            "assertions a INDEXED BY todos_by_pressure",
        )
    return list({each.id: each for each in found}.values())


def count_fresh(db: Connection, scope: Scope, cutoff: datetime, now: datetime) -> dict[str, int]:
    """How many are `open`, `overdue` and `suggested`."""
    admitted, bindings = assertions.admitted_sql(scope, assertions.CURRENT)
    query = f"""SELECT count(*) FILTER (WHERE a.trust = 'fact'), count(*) FILTER (WHERE {_DUE} < ?),
                    count(*) FILTER (WHERE a.trust != 'fact')
                FROM assertions a INDEXED BY todos_by_freshness
                WHERE {_UNFINISHED} AND {Listing.OWN.value} AND {FRESHNESS} >= ? AND {admitted}"""
    [counts] = db.execute(query, (now.timestamp(), cutoff.timestamp(), *bindings))
    return dict(zip(("open", "overdue", "suggested"), counts, strict=True))


def done(db: Connection, scope: Scope, limit: int) -> list[Assertion]:
    """The latest first. The Scope's dates apply to when they were finished."""
    period, tail = _period(scope), f"ORDER BY a.done_at DESC LIMIT {limit:d}"
    return assertions.where(db, scope.timeless, _EVER_HELD, _DONE_WITHIN, period, tail, _BY_DONE)


def count_done(db: Connection, scope: Scope) -> int:
    admitted, bindings = assertions.admitted_sql(scope.timeless, _EVER_HELD)
    query = f"SELECT count(*) FROM {_BY_DONE} WHERE {_DONE_WITHIN} AND {admitted}"
    return int(db.execute(query, [*_period(scope), *bindings]).get)


def rejected(db: Connection, scope: Scope, limit: int) -> list[Assertion]:
    wanted = replace(assertions.ANY, predicates=[Predicate.TODO], trust=[Trust.REJECTED])
    return assertions.where(
        db, scope, wanted, "1", [], f"ORDER BY a.judged_at DESC LIMIT {limit:d}"
    )


def with_dependents(db: Connection, quotes: Collection[int]) -> set[int]:
    """These quotes, and those that are void without them, as a "yes" is without its request."""
    rows: Any = db.execute(
        f"""SELECT other.seq FROM evidence leaving
        CROSS JOIN assertions a ON a.seq = leaving.assertion AND a.predicate = 'todo'
        CROSS JOIN evidence other ON other.assertion = a.seq
        WHERE leaving.seq {IN_LIST} AND leaving.pool = 'messages'
            AND other.reading ->> '$.data.void_without' = leaving.item""",
        (json.dumps(list(quotes)),),
    )
    return {*quotes, *(seq for (seq,) in rows)}


def _unfinished(
    db: Connection, scope: Scope, condition: str, times: list[datetime], limit: int
) -> list[Assertion]:
    return assertions.where(
        db,
        scope,
        assertions.CURRENT,
        f"{_UNFINISHED} AND {condition}",
        [time.timestamp() for time in times],
        f"ORDER BY {FRESHNESS} DESC LIMIT {limit:d}",
        "assertions a INDEXED BY todos_by_freshness",
    )


def _period(scope: Scope) -> list[float]:
    since = scope.since.timestamp() if scope.since else -math.inf
    until = scope.until.timestamp() if scope.until else math.inf
    return [since, until]
