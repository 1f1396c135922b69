"""Totals of commits, time in focus, events and todos."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any

from wakeline.answers.context import Context
from wakeline.answers.names import subject_called
from wakeline.answers.plan import Measure
from wakeline.answers.steps.calendar import events_within, seconds_of
from wakeline.core.answer import Column, Findings, Row, Table, distinct
from wakeline.core.errors import InvalidInput
from wakeline.core.records import Citation, Kind
from wakeline.core.scope import Scope
from wakeline.knowledge.todos.ranking import FRESH_FOR
from wakeline.store import assertions, todos, totals

CITED = 20
MAX_EVENTS = 5_000
KEYS = {
    **{name: Column(name, "date") for name in ("day", "week", "month")},
    **{name: Column(name, "integer") for name in ("weekday", "hour")},
    **{name: Column(name) for name in ("project", "language", "app")},
}
FIGURES = {
    "commits": (
        Column("commits", "integer", "commits"),
        Column("lines", "integer", "lines"),
        Column("days", "integer", "days"),
    ),
    "focus": (Column("seconds", "integer", "seconds"), Column("days", "integer", "days")),
    "events": (Column("events", "integer", "events"), Column("seconds", "integer", "seconds")),
    "todos": tuple(
        Column(name, "integer", "todos") for name in ("done", "open", "overdue", "suggested")
    ),
}
_KEY_OF: dict[str, Callable[[datetime], Any]] = {
    "day": datetime.date,
    "week": lambda at: at.date() - timedelta(days=at.weekday()),
    "month": lambda at: at.date().replace(day=1),
    "weekday": datetime.weekday,
    "hour": lambda at: at.hour,
}

Measured = tuple[list[Row], list[Citation]]


def measure(step: Measure, context: Context) -> Findings:
    scope = _scope(step, context)
    of_kind = {"events": _events, "todos": _todos}.get(step.what, _totals)
    rows, cited = of_kind(step, scope, context)
    figures = FIGURES[step.what]
    if step.by and step.by[0] in _KEY_OF:
        rows.sort(key=lambda row: row[step.by[0]])
    elif step.by:
        rows.sort(key=lambda row: -row[figures[0].name])
    columns = [Column("subject")] * bool(step.subjects) + [KEYS[key] for key in step.by]
    table = Table([*columns, *figures], rows[: step.limit], distinct(cited))
    is_any = any(row[figure.name] for row in rows for figure in figures)
    return Findings(sufficient=is_any, tables={"": table})


def _scope(step: Measure, context: Context) -> Scope:
    scope = context.scope_of(step)
    if not step.previous:
        return scope
    if not step.when:
        raise InvalidInput("`previous` needs `when`.")
    if not (scope.since and scope.until):  # nothing comes before all time
        return scope.within(pools=())
    length = timedelta(days=max(1, round((scope.until - scope.since) / timedelta(days=1))))
    return context.scope.within(
        project=scope.project, since=scope.since - length, until=scope.since
    )


def _totals(step: Measure, scope: Scope, context: Context) -> Measured:
    kind = Kind.COMMIT if step.what == "commits" else Kind.FOCUS
    names = [*step.by, *(figure.name for figure in FIGURES[step.what])]
    rows: list[Row] = []
    cited: list[Citation] = []
    with context.store.read() as db:
        for subject in step.subjects or [""]:
            named = subject_called(db, subject, context.scope) if subject else None
            facet, value = named or ("language", subject)
            narrowed = scope.within(project=value) if facet == "project" else scope
            only = (facet, value) if subject and facet != "project" else None
            if len({*step.by, only and facet} & {*totals.FACETS}) > 1:
                raise InvalidInput("Totals divide by one of hour, app and language at a time.")
            sums = totals.sums(db, kind, step.by, narrowed, only)
            if sums:
                cited += totals.newest_counted(db, kind, narrowed, only, CITED)
            for *keys, count, amount, days in sums or [(0, 0, 0)] * (not step.by):
                figures = (count, amount, days) if kind is Kind.COMMIT else (amount, days)
                row = dict(zip(names, (*map(_typed, step.by, keys), *figures), strict=True))
                rows.append({"subject": value} | row if subject else row)
    return rows, cited


def _typed(key: str, value: Any) -> Any:
    return date.fromisoformat(value) if KEYS[key].type == "date" else value


def _events(step: Measure, scope: Scope, context: Context) -> Measured:
    if step.subjects or set(step.by) - set(_KEY_OF):
        raise InvalidInput("Events divide only by time.")
    # As in a report, one that runs past midnight belongs to the day on which it begins.
    events = [
        each
        for each in events_within(scope, MAX_EVENTS, context)
        if not each.all_day and each.start >= (scope.since or each.start)
    ]
    lengths: dict[tuple[Any, ...], list[int]] = defaultdict(list, {} if step.by else {(): []})
    for event in events:
        lengths[tuple(_KEY_OF[key](event.start) for key in step.by)].append(seconds_of(event))
    rows = [
        dict(zip(step.by, keys, strict=True), events=len(seconds), seconds=sum(seconds))
        for keys, seconds in lengths.items()
    ]
    return rows, [event.citation for event in events[-CITED:]]


def _todos(step: Measure, scope: Scope, context: Context) -> Measured:
    """Those done within the period, and those that are unfinished now."""
    if step.subjects or step.by:
        raise InvalidInput("Todos are counted as a whole. Aggregate a `todos` step to divide them.")
    with context.store.read() as db:
        cutoff = context.now - FRESH_FOR
        row = {"done": todos.count_done(db, scope)}
        row |= todos.count_fresh(db, scope.timeless, cutoff, context.now)
        cited = todos.done(db, scope, CITED) + todos.fresh(db, scope.timeless, cutoff, CITED)
        shown = assertions.with_evidence(db, scope, cited[:CITED])
    return [row], [each.citation for todo in shown for each in todo.evidence[:1]]
