"""The period that a question is about."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import islice

from wakeline.core.patterns import lazy_regex
from wakeline.language.dates.grammar import Found, dates_in
from wakeline.language.dates.kinds import Kind
from wakeline.language.dates.periods import DAY, Period, elapsed, in_zone_of, shifted
from wakeline.language.dates.phrase import AHEAD, BEHIND, Phrase, Reading
from wakeline.language.dates.tokens import tokenize
from wakeline.language.dates.vocabulary import CUES, LAST

_RANGE_OPENERS = frozenset({"from", "between", "с", "со", "между"})
_RANGE_JOINERS = frozenset({"to", "and", "through", "until", "till", "по", "до", "и"})
_SINCE = frozenset({"since", "с", "со"})
_JOINS_DATES = lazy_regex(r" ?(?:[-–—/]|\.\.) ?| through ")
_TWO_DAYS = lazy_regex(
    r"(?<![\w.:])(?=(?P<dropped>(?P<first>\d\d?)(?:st|nd|rd|th)?(?:[-–—/]|(?P<and> and | и )))"
    r"(?P<last>\d\d?)(?![\d:]))"
)
_FULL_YEAR = lazy_regex(r"\d{4}")
_RANGES_TRIED = 4
_TWO_MONTHS = range(58, 62)  # days
# The hours of each part of a day. A night belongs to the day on which it began.
_PARTS_OF_A_DAY = {
    r"morning|утр(?:ом|о|а)": (5, 12),
    r"afternoon|дн[её]м|после обеда": (12, 18),
    r"evening|tonight|вечер(?:ом|а)?": (17, 24),
    r"night|ночью?": (18, 30),
}
_PART = "|".join(_PARTS_OF_A_DAY)
_PART_BEFORE = lazy_regex(rf"\b(?:in the )?(?:{_PART}) (?:of )?$", re.IGNORECASE)
_PART_AFTER = lazy_regex(rf" (?:in the |at )?(?:{_PART})\b", re.IGNORECASE)
ALL_TIME = lazy_regex(
    r"\b(?:in total|in all|altogether|(?:of |for |over )?all[ -]time|за вс[её] время|в сумме)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Window:
    since: datetime
    until: datetime  # exclusive
    span: tuple[int, int]  # the words that said it, with their preposition


def find_window(text: str, now: datetime, *, forward: bool = False) -> Window | None:
    """The first period that `text` names. A bare "Tuesday" is the last one, or with `forward`
    the next."""
    direction = AHEAD if forward else BEHIND
    if window := _short_range(text, now, direction):
        return window
    dates = dates_in(Reading(text, tokenize(text)[0], now, direction))
    found = next(dates, None)
    if not found:
        return None
    if found.instant:
        since, until = sorted((found.instant, elapsed(now, 0)))
        return Window(since, until, _span(found.phrase))
    phrase, period = _range(found, next(dates, None))
    since, until = in_zone_of(now, period.first), in_zone_of(now, period.last + DAY)
    return Window(since, until, _span(phrase))


def find_exact_window(text: str, now: datetime, *, forward: bool = False) -> Window | None:
    """As `find_window`, but "yesterday evening" is those hours and not all of the day."""
    window = find_window(text, now, forward=forward)
    if not window or window.since.time() != time.min:
        return window
    day, (start, end) = window.since.date(), window.span
    if window.until.date() != day + DAY:
        return window
    before, after = _PART_BEFORE.search(text[:start]), _PART_AFTER.match(text, end)
    start, end = before.start() if before else start, after.end() if after else end
    for part, hours in _PARTS_OF_A_DAY.items():
        if re.search(rf"\b(?:{part})\b", text[start:end], re.IGNORECASE):
            walls = (datetime.combine(day, time.min) + timedelta(hours=each) for each in hours)
            since, until = (in_zone_of(now, wall.date(), wall.time()) for wall in walls)
            return Window(since, until, (start, end))
    return window


def without_calendar_dates(text: str, now: datetime) -> str:
    """With spaces for "11 January" or `2027-01-11`. "In 3 days" stays, since it is an amount."""
    for found in dates_in(Reading(text, tokenize(text)[0], now, BEHIND)):
        start, end = found.phrase.span
        is_in_digits = Kind.DIGITS in found.phrase and _FULL_YEAR.search(text, start, end)
        if Kind.MONTH in found.phrase or is_in_digits:
            text = text[:start].ljust(end) + text[end:]
    return text


def _short_range(text: str, now: datetime, direction: int) -> Window | None:
    """`2026-07-25/26`, "July 25-28": without its first day, it reads as a date of the last."""
    for days in islice(_TWO_DAYS.finditer(text), _RANGES_TRIED):
        first, last, (at, cut) = int(days["first"]), int(days["last"]), days.span("dropped")
        if not 0 < first < last or (days["and"] and last - first > 1):
            continue
        shorter = text[:at] + text[cut:]
        found = next(dates_in(Reading(shorter, tokenize(shorter)[0], now, direction)), None)
        if found and found.period.first == found.period.last and found.period.last.day == last:
            (start, stop), day = _span(found.phrase), found.period.last
            is_full = Kind.MONTH in found.phrase or _FULL_YEAR.search(shorter, start, stop)
            if is_full and start <= at < stop:
                since, until = in_zone_of(now, day.replace(day=first)), in_zone_of(now, day + DAY)
                return Window(since, until, (start, stop + cut - at))
    return None


def _range(found: Found, following: Found | None) -> tuple[Phrase, Period]:
    """The date with the words that stretch it: "from… to…", "since…"."""
    phrase, period = found.phrase, _narrowed(found)
    tokens, opener = phrase.reading.tokens, phrase.word_before
    if following and following.phrase.begin == phrase.stop + 1:
        start, last = _start_before(following, found), _narrowed(following).last
        is_month = Kind.MONTH in phrase and phrase.is_one_word
        is_next_month = is_month and (last - start).days in _TWO_MONTHS
        is_opened = opener in _RANGE_OPENERS or is_next_month  # "in June and July"
        if is_opened and tokens[phrase.stop].word in _RANGE_JOINERS and last >= start:
            return replace(phrase, stop=following.phrase.stop), Period(start, last)
    between = (phrase.span[1], following.phrase.span[0]) if following else (0, 0)
    is_joined = _JOINS_DATES.fullmatch(phrase.reading.text, *between)
    if following and is_joined and period.first == period.last < following.period.first:
        return replace(phrase, stop=following.phrase.stop), Period(
            period.first, following.period.last
        )
    if opener in _RANGE_JOINERS and phrase.begin >= 3:  # "с 1 по 5 марта"
        opening, day = tokens[phrase.begin - 3 : phrase.begin - 1]
        is_count = day.kind in (Kind.NUMBER, Kind.ORDINAL)
        if opening.word in _RANGE_OPENERS and is_count and 1 <= day.value < period.first.day:
            first = period.first.replace(day=int(day.value))
            return replace(phrase, begin=phrase.begin - 2), Period(first, period.last)
    if opener in _SINCE and period.first <= phrase.today:
        return phrase, Period(period.first, phrase.today)
    is_last_unit = phrase[Kind.SHIFT] == LAST and Kind.UNIT in phrase and len(phrase.tokens) == 2
    # "In the last week" ends today. In "got in last week", the "in" is the verb's.
    if opener == "in" and is_last_unit and _has_article(phrase):
        return phrase, Period(phrase.today - (period.last - period.first), phrase.today)
    return phrase, period


def _has_article(phrase: Phrase) -> bool:
    return "the" in phrase.reading.text[slice(*_span(phrase))].lower().split()


def _start_before(end: Found, found: Found) -> date:
    """In "from March to May 2021", the year is March's too."""
    first, last = _narrowed(found).first, end.period.last
    lacks_year = Kind.MONTH in found.phrase and Kind.YEAR not in found.phrase
    if not (lacks_year and Kind.YEAR in end.phrase):
        return first
    return shifted(first, last.year - first.year - (first.month > last.month), "year")


def _narrowed(found: Found) -> Period:
    first, last = found.period.first, found.period.last
    third = (last - first) // 3
    parts = {
        "start": Period(first, first + third),
        "middle": Period(first + third, last - third),
        "end": Period(last - third, last),
    }
    return parts.get(found.part or "", found.period)


def _span(phrase: Phrase) -> tuple[int, int]:
    return replace(phrase, begin=phrase.begin - (phrase.word_before in CUES)).span
