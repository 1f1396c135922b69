"""The step that reads the todos."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from wakeline.answers.context import Context
from wakeline.answers.plan import MAX_ROWS, Todos
from wakeline.answers.steps.correspondence import threads_with
from wakeline.core.answer import Column, Table, distinct
from wakeline.core.errors import InvalidInput
from wakeline.extract.todos.claims import Reason
from wakeline.knowledge.todos.ranking import next_up, waiting_for
from wakeline.knowledge.todos.todo import Todo
from wakeline.language.terms import terms
from wakeline.store import items

ASKED_BY_OTHERS = (Reason.REQUESTED, Reason.ASSIGNED, Reason.REVIEW)
TODO_COLUMNS = (
    *map(Column, ("id", "text")),
    Column("due", "time"),
    *map(Column, ("state", "project", "why", "reason")),
    Column("overdue", "boolean"),
    Column("evidence", "evidence"),
)
_DEADLINES: dict[str, Callable[[Todo], bool]] = {
    "overdue": lambda todo: todo.overdue,
    "not overdue": lambda todo: not todo.overdue,
    "dated": lambda todo: bool(todo.due),
    "undated": lambda todo: not todo.due,
}


def todos(step: Todos, context: Context) -> Table:
    if step.deadline and step.deadline not in _DEADLINES:
        raise InvalidInput(f"`deadline` is one of: {', '.join(_DEADLINES)}.")
    scope = context.scope_of(step, forward=True)
    limit = MAX_ROWS if scope.until or step.text or step.about or step.deadline else step.limit
    timeless = replace(scope, since=context.scope.since, until=context.scope.until)
    own = partial(next_up, leaving_out=ASKED_BY_OTHERS if step.promised else ())
    pending = waiting_for if step.waiting else own
    found = [
        todo
        for todo in pending(context.store, timeless, limit, context.language)
        if not scope.until or (todo.due and todo.due < scope.until)
    ]
    if step.deadline:
        found = list(filter(_DEADLINES[step.deadline], found))
    if step.text:
        found = _concerning(step.text, found, context)
    about = set(terms(step.about))
    on_topic = [todo for todo in found if about.intersection(terms(f"{todo.text} {todo.reason}"))]
    found = (on_topic or found)[: step.limit]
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
