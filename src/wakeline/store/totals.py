"""Daily totals of commits and time in focus. Triggers keep them; this reads them."""

import json
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

import apsw

from wakeline.domain.records import Kind
from wakeline.domain.scope import Scope
from wakeline.store.items import IN_LIST, scope_sql

FACETS = ("hour", "app", "language")
_KEYS = {
    "day": "day",
    "week": "date(day, '-6 days', 'weekday 1')",
    "month": "date(day, 'start of month')",
    "weekday": "(strftime('%w', day) + 6) % 7",
    "project": "project",
    "hour": "CAST(value AS INTEGER)",
    "app": "value",
    "language": "value",
}
_TOTALS = """(SELECT kind, facet, day, value, nullif(project, '') AS project, pool, count, amount
              FROM totals) AS totals"""


def sums(
    db: apsw.Connection, kind: Kind, by: Sequence[str], scope: Scope, only: tuple[str, str] | None
) -> list[tuple[Any, ...]]:
    """For each group: its keys, a count, an amount and the number of days with any.

    `only` keeps one value of a facet. Together with `by`, it may name one facet at most.
    """
    facet = only[0] if only else next((key for key in by if key in FACETS), "")
    condition, bindings = _within(scope)
    if only:
        condition, bindings = f"{condition} AND value = ? COLLATE NOCASE", [*bindings, only[1]]
    keys = ", ".join(_KEYS[key] for key in by)
    query = f"""SELECT {keys and f"{keys},"} sum(count), sum(amount), count(DISTINCT day)
                FROM {_TOTALS} WHERE kind = ? AND facet = ? AND {condition}
                {keys and f"GROUP BY {keys}"} HAVING count(*)"""
    return list(db.execute(query, (str(kind), facet, *bindings)))


def keep(db: apsw.Connection, ids: Iterable[str]) -> None:
    """Let these Items leave the store without leaving the totals."""
    db.execute(f"UPDATE counted SET shift = NULL WHERE id {IN_LIST}", (json.dumps(list(ids)),))


def _within(scope: Scope) -> tuple[str, list[Any]]:
    """Totals know whole local days, so a Scope's times widen to the days that they touch."""
    timeless = Scope(
        scope.pools, scope.project, None, None, scope.hidden_projects, scope.with_general
    )
    condition, bindings = scope_sql(timeless, "totals")
    first = scope.since.date().isoformat() if scope.since else ""
    last = (scope.until - timedelta(microseconds=1)).date().isoformat() if scope.until else "9999"
    return f"{condition} AND day BETWEEN ? AND ?", [*bindings, first, last]
