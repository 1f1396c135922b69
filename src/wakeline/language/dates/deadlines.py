"""When something is due, read forward from the moment the words were written."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time

from wakeline.core.patterns import lazy_regex
from wakeline.language.dates.grammar import Found, dates_in
from wakeline.language.dates.kinds import Kind
from wakeline.language.dates.lookalikes import is_possessive
from wakeline.language.dates.periods import DAY, FRIDAY, in_week_of, in_zone_of
from wakeline.language.dates.phrase import AHEAD, Reading
from wakeline.language.dates.tokens import Token, tokenize
from wakeline.language.dates.vocabulary import CUES, DEADLINE_CUES

END_OF_DAY = time(23, 59)
# These say which thing is meant ("the notes from Monday"), not when it is due.
_DESCRIBING = frozenset({"from", "since", "about", "от", "с", "со", "про", "о", "об"})
_DENIED = lazy_regex(r"\b(?:not|не) (?:\w\w? )?$", re.I)  # "not on Thursday but on Friday"
_AIMED_AT = lazy_regex(
    r"\b(?:ready|done|due|in time|aim\w*|plan(?:s|ned|ning)?|scheduled?) for $", re.I
)
_OWNED = lazy_regex(r"\b(?:my|y?our|their|his) $", re.I)  # "my third quarter statement"
_CLAUSE_BEGINS = lazy_regex(r"[,;:(]|\b(?:that|which|as|after|since|because|but|and|so)\b", re.I)
_PAST = lazy_regex(
    r"\b(?:was|were|had|(?:i|we|you|s?he|they|it|the(?: \w+){1,2}) (?:\w+[^e]ed|sent))\b", re.I
)
_AHEAD = lazy_regex(
    r"\b(?:will|would|to|be|get|have|need|want|please|must|for)\b|'(?:ll|d)\b", re.I
)
_CLAUSE_REACH = 80  # characters
_SHORTEST_MONTH = 27 * DAY  # from its first day to its last
_MOST_OF_A_YEAR = 270 * DAY  # a day that is read as so far ahead may have just gone by
_CLOCK_CUES = DEADLINE_CUES | {"at", "в"}
_CLOCK_REACH = 16  # characters between a day and its time
_PART_OF_DAY = lazy_regex(
    r"\b(?:(?P<morning>(?<!early )in the morning|утром|с утра)|after (?:lunch|work)|before lunch"
    r"|(?:close|end) of (?:business|play)"
    r"|вечером|(?:до|к|после) обед[ау]|после работы)\b",
    re.I,
)
_MORNING_BEGINS = time(6)
_LEADS_TO_DEADLINE = CUES | {"at", "the", "this", "over"}


@dataclass(frozen=True, slots=True)
class Deadline:
    due: datetime  # the last minute of the day, unless a time was given
    span: tuple[int, int]


def find_deadline(text: str, now: datetime) -> Deadline | None:
    tokens, clocks = tokenize(text)
    dates = list(dates_in(Reading(text, tokens, now, AHEAD)))
    candidates = list(filter(_is_due, dates))
    if not candidates:
        return _time_alone(text, clocks, now) or (None if dates else _part_of_day(text, now))
    # In "EOD Thursday" the first word only narrows the second.
    begins = {found.phrase.begin for found in candidates}
    candidates = [
        each
        for each in candidates
        if each.period.last != now.date() or each.phrase.stop not in begins
    ]
    soonest = min(each.period.last for each in candidates)
    found = min(candidates, key=lambda each: _doubts(each, soonest))
    start, end = found.phrase.span
    if found.instant:
        return Deadline(found.instant, (start, end))
    for clock in clocks:
        if max(clock.start - end, start - clock.end) <= _CLOCK_REACH:
            span = min(start, clock.start), max(end, clock.end)
            return Deadline(in_zone_of(now, _last_day(found), clock.value), span)
    return Deadline(in_zone_of(now, _last_day(found), END_OF_DAY), (start, end))


def without_deadline(text: str, now: datetime) -> str:
    """The rest of the text, without the deadline's preposition too."""
    deadline = find_deadline(text, now)
    if not deadline:
        return text
    before, after = text[: deadline.span[0]].split(), text[deadline.span[1] :].split()
    while before and before[-1].lower() in _LEADS_TO_DEADLINE:
        before.pop()
    return " ".join(before + after)


def _is_due(found: Found) -> bool:
    phrase, period = found.phrase, found.period
    is_past_hour = found.instant and found.instant.timestamp() < phrase.reading.now.timestamp()
    if is_past_hour or _DENIED.search(phrase.text_before):
        return False
    if phrase.word_before in DEADLINE_CUES:
        return True
    is_describing = phrase.word_before in _DESCRIBING or _is_topic(found) or _is_past(found)
    # "Today's prices" are not due, as "for today's meeting" is.
    is_news = is_possessive(phrase) and period.first <= phrase.today and not phrase.is_cued
    return period.last >= phrase.today and not (is_describing or is_news)


def _is_past(found: Found) -> bool:
    """As in "the file that you sent this morning" or "it closed in December"."""
    phrase = found.phrase
    is_bare_month = phrase.is_one_word and Kind.MONTH in phrase
    if phrase.today < found.period.first < phrase.today + _MOST_OF_A_YEAR and not is_bare_month:
        return False
    start = phrase.span[0]
    clause = _CLAUSE_BEGINS.split(phrase.reading.text[max(0, start - _CLAUSE_REACH) : start])[-1]
    return bool(_PAST.search(clause)) and not _AHEAD.search(clause)


def _is_topic(found: Found) -> bool:
    """As in «отчёт за март» and "the rent for March", but not "have it ready for March"."""
    length = found.period.last - found.period.first
    if found.phrase.word_after and _OWNED.search(found.phrase.text_before):
        return length >= _SHORTEST_MONTH
    if found.phrase.word_before == "for":
        return length >= _SHORTEST_MONTH and not _AIMED_AT.search(found.phrase.text_before)
    return found.phrase.word_before == "за" and bool(length)


def _doubts(found: Found, soonest: date) -> tuple[bool, bool, bool]:
    """The reasons to prefer another date of the same text, weightiest first."""
    phrase, period = found.phrase, found.period
    # "The June 5 flight" and «билеты на 5 июня» are seen to before that day.
    is_adjective = phrase.text_before.lower().endswith("the ") and bool(phrase.word_after)
    is_occasion = (is_adjective or phrase.word_before in ("for", "на")) and period.first > soonest
    names_a_thing = is_occasion or is_possessive(phrase)
    return phrase.word_before not in DEADLINE_CUES, names_a_thing, period.first != period.last


def _last_day(found: Found) -> date:
    """A week ends on Friday, and "before May" ends as May begins."""
    first, last, today = found.period.first, found.period.last, found.phrase.today
    is_week = first.weekday() == 0 and last - first == 6 * DAY
    if found.part == "start":
        day = first
    elif found.part == "middle":
        day = first + (last - first) // 2 - DAY * is_week
    elif first > today and first != last and found.phrase.word_before in ("before", "до", "к"):
        is_weekend = first.weekday() > FRIDAY and last - first == DAY
        day = last if found.part else first - DAY * is_weekend
    else:
        day = last
    if is_week and day == last:
        day = in_week_of(last, FRIDAY)
    return day if day >= today else last


def _time_alone(text: str, clocks: list[Token], now: datetime) -> Deadline | None:
    """The next such time, as in "by noon". A bare "at 5" may be a price or an address."""
    for clock in clocks:
        word_before = text[: clock.start].lower().split()[-1:]
        if not clock.word.isdigit() and _CLOCK_CUES.intersection(word_before):
            day = now.date() + DAY * (clock.value <= now.time())
            return Deadline(in_zone_of(now, day, clock.value), (clock.start, clock.end))
    return None


def _part_of_day(text: str, now: datetime) -> Deadline | None:
    """With no day named, "after lunch" is today's and "in the morning" is the next."""
    part = _PART_OF_DAY.search(text)
    if not part:
        return None
    is_tomorrow = bool(part["morning"]) and now.time() > _MORNING_BEGINS
    return Deadline(in_zone_of(now, now.date() + DAY * is_tomorrow, END_OF_DAY), part.span())
