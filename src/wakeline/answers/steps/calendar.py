"""The step that reads the calendar, and events by their names."""

from datetime import timedelta

from wakeline.answers.context import Context
from wakeline.answers.names import is_named_in
from wakeline.answers.plan import Events
from wakeline.core.answer import Column, Row, Table, distinct
from wakeline.core.events import Occurrence
from wakeline.core.records import Kind
from wakeline.core.scope import Scope
from wakeline.language.phrasing import language_of_text
from wakeline.language.terms import terms
from wakeline.store import items
from wakeline.store.events import between

AHEAD, BEHIND, A_YEAR = timedelta(days=7), timedelta(days=30), timedelta(days=366)
EVENTS_SIFTED, TITLES_COMPARED = 2_000, 30
SAME_NAME, SAME_NAME_TRANSLATED = 0.75, 0.45  # cosines
COLUMNS = (
    Column("title"),
    Column("start", "time"),
    Column("end", "time"),
    Column("day", "date"),
    Column("all_day", "boolean"),
    Column("seconds", "integer", "seconds"),
    Column("location"),
    Column("attendees", "list"),
    Column("evidence", "evidence"),
)


def events(step: Events, context: Context) -> Table:
    scope = context.scope_of(step, forward=not step.past)
    found = events_within(scope, EVENTS_SIFTED if step.person or step.text else step.limit, context)
    if step.person:
        found = [each for each in found if _is_with(step.person, each)]
    found = (_called(step.text, found, context) if step.text else found)[: step.limit]
    return Table(COLUMNS, list(map(row_of, found)), distinct(event.citation for event in found))


def row_of(event: Occurrence) -> Row:
    return {
        "title": event.title,
        "start": event.start,
        "end": event.end,
        "day": event.start.date(),
        "all_day": event.all_day,
        "seconds": seconds_of(event),
        "location": event.location,
        "attendees": list(event.attendees),
        "evidence": [event.id],
    }


def events_within(scope: Scope, limit: int, context: Context) -> list[Occurrence]:
    """A series never ends, so without a period these are the events of the days ahead."""
    since, until = scope.since or context.now, scope.until or context.now + AHEAD
    with context.store.read() as db:
        return between(db, scope, since, until, limit)


def last_called(name: str, scope: Scope, context: Context) -> Occurrence | None:
    """Within the Scope's period, or else the past month."""
    begun = context.scope.within(since=scope.since or context.now - BEHIND, until=context.now)
    found = events_within(begun.within(until=scope.until), EVENTS_SIFTED, context)
    return next(iter(_called(name, found[::-1], context)), None)


def next_called(name: str, context: Context) -> Occurrence | None:
    """Within a year."""
    coming = context.scope.within(since=context.now, until=context.now + A_YEAR)
    return next(iter(_called(name, events_within(coming, EVENTS_SIFTED, context), context)), None)


def was_heard(name: str, context: Context) -> bool:
    """Whether this names a past event, in a memory that holds speech."""
    with context.store.read() as db:
        speech = items.select(db, context.scope, [Kind.SPEECH], limit=1, with_text=False)
    return bool(speech and last_called(name, context.scope, context))


def seconds_of(event: Occurrence) -> int:
    """A holiday or a birthday takes up no time."""
    return 0 if event.all_day else int((event.end - event.start).total_seconds())


def _is_with(person: str, event: Occurrence) -> bool:
    return is_named_in(person, " ".join([event.title, *event.attendees]))


def _called(name: str, found: list[Occurrence], context: Context) -> list[Occurrence]:
    """Those whose title has all its words, or else the one title that means the same."""
    titles = list(dict.fromkeys(event.title for event in found))
    wanted = set(terms(name))
    meant = {title for title in titles if wanted and wanted.issubset(terms(title))}
    if not meant:
        margins = {title: _margin(name, title, context) for title in titles[:TITLES_COMPARED]}
        best = max(margins.values(), default=0)
        meant = {title for title, margin in margins.items() if margin == best > 0}
    return [event for event in found if event.title in meant]


def _margin(name: str, title: str, context: Context) -> float:
    is_translated = language_of_text(name) != language_of_text(title)
    least = SAME_NAME_TRANSLATED if is_translated else SAME_NAME
    return context.knowledge.similarity(name.lower(), title.lower()) - least
