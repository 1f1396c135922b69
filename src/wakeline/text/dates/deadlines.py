"""When something is due, read forward from the moment the words were written."""

from dataclasses import dataclass
from datetime import date, datetime, time

from wakeline.text.dates.grammar import Found, dates_in
from wakeline.text.dates.periods import DAY, FRIDAY, in_week_of, in_zone_of
from wakeline.text.dates.phrase import Reading
from wakeline.text.dates.tokens import Token, tokenize
from wakeline.text.dates.vocabulary import DEADLINE_CUES

END_OF_DAY = time(23, 59)
# These say which thing is meant ("the notes from Monday"), not when it is due.
_DESCRIBING = frozenset({"from", "since", "about", "от", "с", "со", "про", "о", "об"})
_CLOCK_CUES = DEADLINE_CUES | {"at", "в"}
_CLOCK_REACH = 16  # characters between a day and its time


@dataclass(frozen=True, slots=True)
class Deadline:
    due: datetime  # the last minute of the day, unless a time was given
    span: tuple[int, int]


def find_deadline(text: str, now: datetime) -> Deadline | None:
    tokens, clocks = tokenize(text)
    candidates = [found for found in dates_in(Reading(text, tokens, now, 1)) if _is_due(found)]
    if not candidates:
        return _time_alone(text, clocks, now)
    # In "EOD Thursday" the first word only narrows the second.
    begins = {found.phrase.begin for found in candidates}
    candidates = [
        each
        for each in candidates
        if each.period.last != now.date() or each.phrase.stop not in begins
    ]
    found = min(candidates, key=_preference)
    start, end = found.phrase.span
    if found.instant:
        return Deadline(found.instant, (start, end))
    for clock in clocks:
        if max(clock.start - end, start - clock.end) <= _CLOCK_REACH:
            span = min(start, clock.start), max(end, clock.end)
            return Deadline(in_zone_of(now, _last_day(found), clock.value), span)
    return Deadline(in_zone_of(now, _last_day(found), END_OF_DAY), (start, end))


def _is_due(found: Found) -> bool:
    phrase, period = found.phrase, found.period
    if phrase.word_before in DEADLINE_CUES:
        return True
    is_topic = phrase.word_before == "за" and period.first != period.last  # "отчёт за март"
    return period.last >= phrase.today and phrase.word_before not in _DESCRIBING and not is_topic


def _preference(found: Found) -> tuple[bool, bool]:
    return found.phrase.word_before not in DEADLINE_CUES, found.period.first != found.period.last


def _last_day(found: Found) -> date:
    first, last, today = found.period.first, found.period.last, found.phrase.today
    is_week = first.weekday() == 0 and last - first == 6 * DAY
    if found.part == "start":
        day = first
    elif found.part == "middle":
        day = first + (last - first) // 2 - DAY * is_week
    elif first > today and first != last and found.phrase.word_before in ("before", "до", "к"):
        day = last if found.part else first
    else:
        day = last
    if is_week and day == last:
        day = in_week_of(last, FRIDAY)
    return day if day >= today else last


def _time_alone(text: str, clocks: list[Token], now: datetime) -> Deadline | None:
    for clock in clocks:
        if not clock.word.isdigit() and _CLOCK_CUES.intersection(
            text[: clock.start].lower().split()[-1:]
        ):
            day = now.date() + DAY * (clock.value <= now.time())
            return Deadline(in_zone_of(now, day, clock.value), (clock.start, clock.end))
    return None
