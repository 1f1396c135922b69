"""The events in a window of time."""

import heapq
import itertools
from collections.abc import Iterator
from datetime import datetime, timedelta

import apsw

from wakeline.core.events import Occurrence
from wakeline.core.records import Item
from wakeline.core.scope import Scope
from wakeline.store import items, tombstones

# An all-day event stays on its date when the user travels, while `at` was fixed on reading it.
TRAVEL_SECONDS = 26 * 3600
MOST_OCCURRENCES = 10_000
FARTHEST = timedelta(days=8 * 366)  # no two leap days are further apart

# The plus signs keep the planner on `items_events`, which passes over all that has ended.
_CANDIDATES = """seq IN (
    SELECT seq FROM items WHERE kind = 'event' AND until >= ?1 AND +at < ?2
    UNION ALL SELECT seq FROM items WHERE kind = 'event' AND until IS NULL AND +at < ?2)"""
_SERIES = "coalesce(data ->> '$.timing.rules', data ->> '$.timing.added') IS NOT NULL"


def between(
    db: apsw.Connection,
    scope: Scope,
    since: datetime,
    until: datetime,
    limit: int = MOST_OCCURRENCES,
) -> list[Occurrence]:
    """The first occurrences that overlap the window, by start. None of them is cancelled."""
    since, until = max(since, scope.since or since), min(until, scope.until or until)
    if since > until:
        return []
    bounds = (since.timestamp() - TRAVEL_SECONDS, until.timestamp() + TRAVEL_SECONDS)
    timeless = scope.timeless  # a series may have begun years before
    candidates = items.where(db, _CANDIDATES, bounds, timeless, with_text=False)
    # What was added as plain text may have no title to show.
    untitled = items.by_seqs(db, [item.seq for item in candidates if not item.title])
    unrolled = (
        occurrences_of(db, untitled.get(item.seq, item), since, until) for item in candidates
    )
    merged = heapq.merge(*unrolled, key=lambda each: each.start)
    return list(itertools.islice(_distinct(merged), limit))


def next_starts(db: apsw.Connection, scope: Scope, since: datetime) -> dict[int, datetime]:
    """By seq, when each series that began before `since` next starts, if that is in the Scope."""
    until = scope.until or since + FARTHEST
    bounds = (since.timestamp() - TRAVEL_SECONDS, since.timestamp())
    timeless = scope.timeless
    starts = {}
    for item in items.where(db, f"{_CANDIDATES} AND {_SERIES}", bounds, timeless, with_text=False):
        overlapping = (each.start for each in occurrences_of(db, item, since, until))
        if start := next(filter(since.__le__, overlapping), None):
            starts[item.seq] = start
    return starts


def series_beyond(db: apsw.Connection, source: str | None, scope: Scope) -> dict[str, bool]:
    """By id, each series with an occurrence outside the Scope's period: has it one within too?"""
    condition = f"kind = 'event' AND {_SERIES} AND coalesce(source = ?, 1)"
    found = {}
    for item in items.where(db, condition, (source,), scope.timeless, with_text=False):
        first = item.at - timedelta(seconds=TRAVEL_SECONDS)
        since = scope.since or first
        until = scope.until or max(since, first) + FARTHEST
        if _starts_within(db, item, first, since) or (
            scope.until and _starts_within(db, item, until, max(until, first) + FARTHEST)
        ):
            found[item.id] = _starts_within(db, item, since, until)
    return found


def _starts_within(db: apsw.Connection, item: Item, since: datetime, until: datetime) -> bool:
    return any(each.start >= since for each in occurrences_of(db, item, since, until))


def occurrences_of(
    db: apsw.Connection, item: Item, since: datetime, until: datetime
) -> Iterator[Occurrence]:
    """Without those that start in a period that was forgotten."""
    from wakeline.language.recurrence import (
        Timing,
        overlaps,  # dateutil is slow to import
    )

    event = item.as_event
    if timing := event.timing:
        spans = Timing.from_json(timing).between(since, until)
    else:
        only = (item.at, item.until or item.at)
        spans = iter([only] if overlaps(only, since, until) else [])
    forgotten = None
    for start, end in spans:
        forgotten = tombstones.periods(db, item.id) if forgotten is None else forgotten
        if any(first <= start.timestamp() < last for first, last in forgotten):
            continue
        yield Occurrence(
            id=item.id,
            ref=item.ref,
            pool=item.pool,
            title=item.title or item.text.strip().partition("\n")[0],
            start=start,
            end=end,
            all_day=event.all_day,
            location=event.location,
            attendees=tuple(event.attendees),
            calendar=event.calendar,
        )


def _distinct(occurrences: Iterator[Occurrence]) -> Iterator[Occurrence]:
    """An event that two calendars share, by the UID that ends its `ref`, is shown once."""
    seen = set()
    for each in occurrences:
        key = (each.ref.rpartition("#")[2], each.title, each.start, each.end)
        if key not in seen:
            seen.add(key)
            yield each
