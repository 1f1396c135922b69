"""Todos, the calendar and deadlines."""

from collections import Counter
from datetime import timedelta

from wakeline.answers.briefing import correspondence
from wakeline.answers.briefing.situation import REACH, Section, Situation
from wakeline.core.answer import Column
from wakeline.core.events import Occurrence
from wakeline.core.text import cite
from wakeline.knowledge.todos.ranking import finished
from wakeline.knowledge.todos.todo import Todo
from wakeline.language.dates import END_OF_DAY
from wakeline.language.phrasing import one_line
from wakeline.store import events

AHEAD = timedelta(days=7)
SOON = timedelta(days=2)
BEHIND = timedelta(days=1)
MAX_EVENTS, MAX_DEADLINES, MAX_FINISHED = 5, 3, 5
TODO_COLUMNS = (
    Column("id"),
    Column("text"),
    Column("due", "time"),
    Column("state"),
    Column("project"),
)
EVENT_COLUMNS = (
    Column("title"),
    Column("start", "time"),
    Column("end", "time"),
    Column("all_day", "boolean"),
    Column("kind"),  # "event", or "deadline" for one that a mail states
)


def next_todos(situation: Situation) -> Section:
    section, say = Section(situation.say("next"), TODO_COLUMNS), situation.say
    for todo in situation.todos:
        is_suggested = todo.state == "suggested"
        remark = say("suggested", why=todo.why, reason=todo.reason) if is_suggested else todo.why
        _add_todo(situation, section, todo, remark.rstrip(". "))
    return section


def awaited_todos(situation: Situation) -> Section:
    section = Section(situation.say("waiting"), TODO_COLUMNS)
    for todo in situation.awaited:
        _add_todo(situation, section, todo, todo.reason.rstrip(". "))
    return section


def finished_todos(situation: Situation) -> Section:
    say = situation.say
    section, limit = Section(say("finished"), TODO_COLUMNS), situation.room(MAX_FINISHED)
    if situation.is_for_a_period:
        for todo in finished(situation.knowledge.store, situation.scope, limit, say.language):
            _add_todo(situation, section, todo, say.day(todo.done_at) if todo.done_at else "")
    return section


def _add_todo(situation: Situation, section: Section, todo: Todo, remark: str) -> None:
    """Only what the user has vouched for stands unquoted."""
    evidence = [each.citation for each in todo.evidence]
    text = situation.say.quote(todo.text) if todo.state == "suggested" else one_line(todo.text)
    text += f" ({one_line(remark)})" if remark else ""
    section.line(text if evidence else text + cite(todo.id), next(iter(evidence), None))
    section.row(
        evidence, id=todo.id, text=todo.text, due=todo.due, state=todo.state, project=todo.project
    )


def upcoming_events(situation: Situation) -> Section:
    """Those of the next two days, or else the next one within a week, and its deadlines."""
    section, now = Section(situation.say("upcoming"), EVENT_COLUMNS), situation.now
    if not situation.is_for_a_period:
        ahead = events.between(situation.db, situation.scope, now, now + AHEAD)
        soon = [event for event in ahead if event.start < now + SOON]
        for event in (soon or ahead[:1])[:MAX_EVENTS]:
            _add_event(situation, section, event)
        for deadline in correspondence.deadlines(situation, now + AHEAD)[:MAX_DEADLINES]:
            _add_deadline(situation, section, deadline)
    return section


def _add_deadline(
    situation: Situation, section: Section, deadline: correspondence.StatedDeadline
) -> None:
    due, sentence, mail = deadline
    say, all_day = situation.say, due.time() == END_OF_DAY
    when = say.day(due) if all_day else say.moment(due)
    text = say("deadline", when=when, text=sentence, sender=correspondence.sender_of(say, mail))
    cells = {"start": due, "end": due, "all_day": all_day, "kind": "deadline"}
    section.add(text, mail.citation, title=one_line(sentence), **cells)


def past_events(situation: Situation) -> Section:
    """Those of the past day or of the period, and in a line the others of the week."""
    section, now = Section(situation.say("meetings"), EVENT_COLUMNS), situation.now
    period = situation.lately(BEHIND)
    since = period.since or now
    first = since if situation.is_for_a_period else min(since, now - REACH)
    found = events.between(situation.db, situation.timeless, first, period.until or now)
    held = [event for event in found if event.end <= now and not event.all_day]
    # A meeting that was held once says more than the daily stand-up.
    times = Counter(event.title for event in held)
    latest = {event.title: event for event in held}.values()
    ranked = sorted(latest, key=lambda event: (times[event.title] == 1, event.start), reverse=True)
    shown = [event for event in ranked if event.end > since][:MAX_EVENTS]
    for event in sorted(shown, key=lambda event: event.start):
        _add_event(situation, section, event)
    if others := [event for event in ranked if event not in shown]:
        titles = situation.named([event.title for event in others], MAX_EVENTS)
        cited = (event.citation for event in others[:MAX_EVENTS])
        section.line_of_several(situation.say("other_meetings", titles=titles), cited)
    return section


def _add_event(situation: Situation, section: Section, event: Occurrence) -> None:
    is_under_way = event.start <= situation.now < event.end
    phrase = "all_day" if event.all_day else "under_way" if is_under_way else "event"
    text = situation.say(phrase, event=event)
    cells = {"title": event.title, "start": event.start, "end": event.end, "all_day": event.all_day}
    section.add(text, event.citation, kind="event", **cells)
