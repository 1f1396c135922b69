"""Events and reminders as Observations: one for a series, and one for each changed occurrence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from urllib.parse import quote

from icalendar import Component

from wakeline.core.clock import from_epoch
from wakeline.core.collecting import Problem
from wakeline.core.errors import Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import EventData, TaskData
from wakeline.core.records import Kind, Observation
from wakeline.language.recurrence import Timing
from wakeline.sources.calendar.components import Calendar, listed, parse, text_of
from wakeline.sources.calendar.times import Time, Times, skip_key
from wakeline.sources.foreign import MALFORMED
from wakeline.sources.identity import User

_MARKUP = lazy_regex(r"<(?:br|p|a|b|div|span|ul|html)\b[^<>]*>", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class CalendarEntry:
    component: Component
    times: Times
    series: Component | None = None  # what a changed occurrence falls back on

    def text(self, name: str) -> str:
        return text_of(self.component, name)

    @property
    def title(self) -> str:
        inherited = text_of(self.series, "SUMMARY") if self.series else ""
        return self.text("SUMMARY") or inherited or "(no title)"

    @property
    def is_task(self) -> bool:
        return self.component.name == "VTODO"

    @property
    def is_cancelled(self) -> bool:
        return self.text("STATUS").upper() == "CANCELLED"

    def is_declined_by(self, user: User) -> bool:
        """An occurrence that lists nobody has the answers of its series."""
        invited = listed(self.component, "ATTENDEE")
        invited = invited or (listed(self.series, "ATTENDEE") if self.series else [])
        answers = {
            str(each.params.get("PARTSTAT")).upper()
            for each in invited
            if user.goes_by(_address(each), each.params.get("EMAIL"), each.params.get("CN"))
        }
        return "DECLINED" in answers and answers.isdisjoint({"ACCEPTED", "TENTATIVE"})

    @property
    def changes_the_rest(self) -> bool:
        return str(self.component["RECURRENCE-ID"].params.get("RANGE")).upper() == "THISANDFUTURE"

    @property
    def anchor(self) -> Time | None:
        return self.times.start or self.times.get("DUE") or self.times.get("RECURRENCE-ID")


def observe(
    calendar: Calendar, file: str, name: str, me: Sequence[str]
) -> Iterator[Observation | Problem]:
    user = User([*me, *[name] * ("@" in name)])  # Google names a calendar by its owner's address
    for uid, texts in calendar.series.items():
        ref = f"{file}#{quote(uid, safe='@')}"
        try:
            entries = [CalendarEntry(each, Times(each, calendar)) for each in map(parse, texts)]
            observations = [
                _task(entry, timing, ref + key, name)
                if entry.is_task
                else _event(entry, timing, ref + key, name)
                for key, entry, timing in _pieces(entries)
                if not entry.is_declined_by(user)
            ]
        except Unreadable as error:
            yield Problem(ref, str(error))
        except (*MALFORMED, OSError):
            yield Problem(ref, "One of its dates or its repeat rule is malformed.")
        else:
            yield from observations


def _pieces(entries: list[CalendarEntry]) -> Iterator[tuple[str, CalendarEntry, Timing | None]]:
    """What is left of a series after its cancellations, each piece with a suffix for its ref."""
    entries.sort(key=lambda each: int(each.text("SEQUENCE") or 0))  # the latest revision wins
    main = next((each for each in reversed(entries) if "RECURRENCE-ID" not in each.component), None)
    if main and main.is_cancelled:
        return
    start = main.anchor if main else None
    whole = main.times.timing(start) if main and start else None
    series = main.component if main else None
    changes = {
        skip_key(original, start or original): replace(each, series=series)
        for each in entries
        if (original := each.times.get("RECURRENCE-ID"))
    }
    if whole:
        deleted = set(whole.skipped)
        changes = {key: each for key, each in changes.items() if key not in deleted}
    cuts = sorted(key for key, each in changes.items() if whole and each.changes_the_rest)
    if whole:
        whole = replace(whole, skipped=[*whole.skipped, *sorted(changes.keys() - cuts)])
    if main:
        yield "", main, whole and replace(whole, closes=min(cuts, default=""))
    for key, change in changes.items():
        if change.is_cancelled or not change.anchor:
            continue
        timing = replace(change.times.timing(change.anchor), rules={}, added={}, skipped=[])
        if whole and key in cuts:
            timing = _rest(whole, timing, key, min((cut for cut in cuts if cut > key), default=""))
        yield f"/{key}", change, timing


def _rest(whole: Timing, change: Timing, opens: str, closes: str) -> Timing:
    """The occurrences from `opens` on, moved and resized as the first of them was."""
    start = Time(datetime.fromisoformat(change.start), change.zone).seen_from(whole.zone)
    return replace(
        whole,
        days=change.days,
        seconds=change.seconds,
        opens=opens,
        closes=closes,
        moved_seconds=round((start - datetime.fromisoformat(opens)).total_seconds()),
    )


def _event(entry: CalendarEntry, timing: Timing | None, ref: str, calendar: str) -> Observation:
    if not (timing and entry.anchor):
        raise Unreadable("The event has no start.")
    at, until = timing.extent
    people, location = _people(entry.component), entry.text("LOCATION")
    return Observation(
        ref=ref,
        kind=Kind.EVENT,
        pool="calendar",
        title=entry.title,
        text=_text(entry, location, ", ".join(people)),
        at=at,
        until=until,
        data=EventData(
            all_day=entry.anchor.is_date,
            location=location or None,
            attendees=people,
            calendar=calendar,
            timing=timing.to_json(),
        ),
    )


def _task(entry: CalendarEntry, timing: Timing | None, ref: str, calendar: str) -> Observation:
    created = entry.times.get("CREATED")
    done = (
        entry.text("STATUS").upper() == "COMPLETED"
        or entry.text("PERCENT-COMPLETE") == "100"
        or ("COMPLETED" in entry.component and not entry.text("STATUS"))
    )
    due, is_spent = _due(entry, timing) if timing else (None, False)
    return Observation(
        ref=ref,
        kind=Kind.TASK,
        pool="calendar",
        title=entry.title,
        text=_text(entry),
        at=from_epoch(created.instant) if created else None,
        data=TaskData(
            due=due, done=done or is_spent, url=entry.text("URL") or None, calendar=calendar
        ),
    )


def _due(entry: CalendarEntry, timing: Timing) -> tuple[str | None, bool]:
    """A repeating reminder is due at its first occurrence that has not been ticked off."""
    origin = datetime.fromisoformat(timing.start)
    upcoming = next(timing.starts(origin, datetime.max), None)
    due = entry.times.get("DUE")
    if not due and entry.anchor and (timing.days > entry.anchor.is_date or timing.seconds):
        due = Time(timing.span(origin)[1].replace(tzinfo=None), is_date=entry.anchor.is_date)
    if not due:
        return None, upcoming is None
    due = replace(due, wall=due.wall + ((upcoming or origin) - origin))
    moment = due.wall.date() if due.is_date else from_epoch(due.instant)
    return moment.isoformat(), upcoming is None


def _text(entry: CalendarEntry, *details: str) -> str:
    description = entry.text("DESCRIPTION")
    if _MARKUP.search(description):  # as Google Calendar writes it
        from wakeline.language.html import visible

        description = visible(description).text
    return "\n".join(filter(None, [entry.title, *details, description]))


def _address(person: str) -> str:
    return re.sub(r"(?i)^mailto:", "", person)


def _people(component: Component) -> list[str]:
    names = (
        str(each.params.get("CN") or _address(each))
        for each in [*listed(component, "ORGANIZER"), *listed(component, "ATTENDEE")]
    )
    return list(dict.fromkeys(names))
