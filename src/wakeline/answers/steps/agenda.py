"""Steps that read the calendar, the todos and the briefing."""

from dataclasses import replace
from datetime import timedelta

from wakeline.answers.briefing import brief
from wakeline.answers.context import Context
from wakeline.answers.names import is_named_in
from wakeline.answers.plan import MAX_ROWS, Briefing, Events, Todos
from wakeline.answers.steps.correspondence import threads_with
from wakeline.domain.answer import Column, Findings, Table, distinct
from wakeline.domain.events import Occurrence
from wakeline.domain.scope import Scope
from wakeline.knowledge.todos.agenda import next_up
from wakeline.knowledge.todos.todo import Todo
from wakeline.store import items
from wakeline.store.events import between
from wakeline.text.terms import terms

AHEAD = timedelta(days=7)
EVENTS_SIFTED = 2_000
EVENT_COLUMNS = (
    Column("title"),
    Column("start", "time"),
    Column("end", "time"),
    Column("day", "date"),
    Column("all_day", "boolean"),
    Column("seconds", "integer", "seconds"),
    Column("location"),
    Column("evidence", "evidence"),
)
TODO_COLUMNS = (
    *map(Column, ("id", "text")),
    Column("due", "time"),
    *map(Column, ("state", "project", "why")),
    Column("overdue", "boolean"),
    Column("evidence", "evidence"),
)


def briefing(step: Briefing, context: Context) -> Findings:
    scope = context.scope_of(step)
    return brief(context.store, context.knowledge, scope, context.language, context.now)


def events(step: Events, context: Context) -> Table:
    scope = context.scope_of(step, forward=not step.past)
    found = events_within(scope, EVENTS_SIFTED if step.person else step.limit, context)
    if step.person:
        found = [each for each in found if _is_with(step.person, each)][: step.limit]
    rows = [
        {
            "title": event.title,
            "start": event.start,
            "end": event.end,
            "day": event.start.date(),
            "all_day": event.all_day,
            "seconds": seconds_of(event),
            "location": event.location,
            "evidence": [event.id],
        }
        for event in found
    ]
    return Table(EVENT_COLUMNS, rows, distinct(event.citation for event in found))


def _is_with(person: str, event: Occurrence) -> bool:
    return is_named_in(person, " ".join([event.title, *event.attendees]))


def events_within(scope: Scope, limit: int, context: Context) -> list[Occurrence]:
    """A series never ends, so without a period these are the events of the days ahead."""
    since, until = scope.since or context.now, scope.until or context.now + AHEAD
    with context.store.read() as db:
        return between(db, scope, since, until, limit)


def seconds_of(event: Occurrence) -> int:
    """A holiday or a birthday takes up no time."""
    return 0 if event.all_day else int((event.end - event.start).total_seconds())


def todos(step: Todos, context: Context) -> Table:
    scope = context.scope_of(step, forward=True)
    limit = MAX_ROWS if scope.until or step.text else step.limit
    timeless = replace(scope, since=context.scope.since, until=context.scope.until)
    found = [
        todo
        for todo in next_up(context.store, timeless, limit, context.language)
        if not scope.until or (todo.due and todo.due < scope.until)
    ]
    found = (_concerning(step.text, found, context) if step.text else found)[: step.limit]
    rows = [
        {column.name: getattr(todo, column.name) for column in TODO_COLUMNS}
        | {"evidence": [each.id for each in todo.evidence]}
        for todo in found
    ]
    cited = distinct(each.citation for todo in found for each in todo.evidence)
    return Table(TODO_COLUMNS, rows, cited)


def _concerning(text: str, found: list[Todo], context: Context) -> list[Todo]:
    """A promise rarely names the person to whom it is made, so its conversation counts too."""
    wanted, threads = set(terms(text)), threads_with(text, context)
    cited = [each.id for todo in found for each in todo.evidence] if threads else []
    with context.store.read() as db:
        said = {id for id, item in items.by_ids(db, cited).items() if item.thread in threads}
    return [
        todo
        for todo in found
        if wanted.intersection(terms(f"{todo.text} {todo.reason} {todo.assignee}"))
        or any(each.id in said for each in todo.evidence)
    ]
