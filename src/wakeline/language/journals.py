"""The day that a text gives itself: in its name, its front matter or the heading of an entry."""

import calendar
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from wakeline.core.clock import local
from wakeline.core.patterns import lazy_regex
from wakeline.language.dates import find_window, in_zone_of
from wakeline.language.tokens import LETTERS

MIDDAY = time(12)  # stands for a day without a time, and stays on that day in other zones
LONGEST_TITLE = 120
OUT_OF_ORDER = timedelta(days=45)  # an entry may be misplaced by so much within one year
PLANNED = timedelta(days=90)  # a date without a year that is so near ahead is not last year's

# Two days on which to read a title: a date is what means the same on both. Both years are leap.
_ONE_DAY, _ANOTHER = datetime(2096, 12, 31, tzinfo=UTC), datetime(2088, 6, 20, tzinfo=UTC)
_YEAR = r"(?<![\d.#])((?:19|20)\d\d)"
_YEAR_FIRST = lazy_regex(rf"{_YEAR}(?:([-_./])(\d\d?)[-_./](\d\d?)(?!\d))")
_COMPACT = lazy_regex(rf"{_YEAR}()(\d\d)(\d\d)(?:\d\d\d\d|\d{{6}})?(?![^\W_T])")
_LONE_YEAR = lazy_regex(rf"{_YEAR}(?!\d)")
_SLASHED = lazy_regex(r"(?<![\d/])(\d\d?)[/-](\d\d?)[/-](\d{4}|\d\d)(?![\d/])")
_DAY_OF_MONTH = lazy_regex(r"(?P<before>\D*)(?P<day>\d\d?)(?:st|nd|rd|th|-?е)?(?P<after>\D*)")
_DIGIT = lazy_regex(r"\d")
# After these, a date is what the text is about.
_NOT_WHEN_WRITTEN = lazy_regex(
    r"\b(?:since|until|till|by|before|after|due|deadline|expires?|born|до|к|с|после|срок|дедлайн)"
    r"\W*$",
    re.IGNORECASE,
)
_STATED = lazy_regex(
    r"""^(?:\#\+)?(date|created|created[_ -]?(?:at|on|date)|date[_ -]?created|pub(?:lish)?_?date
    |published|дата)[ \t]*(?:::?|=)[ \t]*["'<\[]*([^\n"'>\]]+)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


class Named(NamedTuple):
    """A day as a title names it."""

    month: int
    day: int
    year: int | None
    is_all: bool  # that the title says

    def within(self, year: int) -> date:
        return date(year, self.month, min(self.day, calendar.monthrange(year, self.month)[1]))


class Stated(NamedTuple):
    at: datetime
    is_firm: bool  # false if it is only when the text was begun


def moment_of(day: date, saved: datetime) -> datetime | None:
    """None for a day that was still to come: what stands under it is a plan."""
    if day >= saved.date():
        return saved if day == saved.date() else None
    return in_zone_of(saved, day, MIDDAY)


def is_whole_day(at: datetime) -> bool:
    return at.time() == MIDDAY


def stated_time(front_matter: str, name: str, saved: datetime) -> Stated | None:
    """A `date` property, else the day in the name, else a `created` property."""
    found = [Stated(at, True) for at in [_time_in_name(name, saved)] if at]
    for key, value in _STATED.findall(front_matter):
        if at := _time_in(value.strip(), saved):
            is_firm = "created" not in key.lower()
            found.insert(0 if is_firm else len(found), Stated(at, is_firm))
    return next(iter(found), None)


def _time_in(value: str, saved: datetime) -> datetime | None:
    with suppress(ValueError, OverflowError):
        if ":" in value:
            at = local(datetime.fromisoformat(value))
            return min(at, saved) if at.date() <= saved.date() else None
    named = day_named(value)
    return moment_of(named.within(named.year), saved) if named and named.year else None


def _time_in_name(path: str, saved: datetime) -> datetime | None:
    """`2026-01-15.md`, `2026/01/15.md`, `202601151030 Idea.md`, `2026/15 January.md`."""
    folder, _, name = path.rpartition("/")
    stem = re.sub(r"\.[a-zA-Z]\w*$", "", name)
    numeric = [*_YEAR_FIRST.finditer(f"{folder}/{stem}"), *_COMPACT.finditer(f"{folder}/{stem}")]
    found = next((each for each in numeric if each.end() > len(folder)), None)
    named = _numeric(found, True) if found else day_named(stem.replace("_", " "))
    year = named and (named.year or (named.is_all and year_in(folder)))
    return moment_of(named.within(year), saved) if named and year else None


def year_in(text: str) -> int | None:
    return int(years[-1]) if (years := _LONE_YEAR.findall(text)) else None


def day_named(title: str) -> Named | None:
    """Neither "Tuesday" nor "2 days ago" names one, since they depend on when they are read."""
    if len(title) > LONGEST_TITLE or not _DIGIT.search(title):
        return None
    if found := _YEAR_FIRST.search(title):
        before, after = title[: found.start()], title[found.end() :]
        return (
            None if _NOT_WHEN_WRITTEN.search(before) else _numeric(found, _is_bare(before + after))
        )
    one = find_window(title, _ONE_DAY)
    other = one and one.until - one.since == timedelta(days=1) and find_window(title, _ANOTHER)
    if not (one and other) or f"{one.since:%m%d}" != f"{other.since:%m%d}":
        return None
    start, stop = one.span
    first_word = title[start:stop].partition(" ")[0]
    if any(map(_NOT_WHEN_WRITTEN.search, (title[:start], first_word))):
        return None
    year = one.since.year if one.since == other.since else None
    return Named(one.since.month, one.since.day, year, _is_bare(title[:start] + title[stop:]))


def _numeric(found: re.Match[str], is_all: bool) -> Named | None:
    with suppress(ValueError):
        day = date(int(found[1]), int(found[3]), int(found[4]))
        return Named(day.month, day.day, day.year, is_all)
    return None


def _is_bare(rest: str) -> bool:
    """Whether what stands beside a date is at most its weekday and a time."""
    words = " ".join(word for word in LETTERS.findall(rest) if word.lower() not in ("am", "pm"))
    window = find_window(words, _ONE_DAY) if len(words) > 3 else None
    return len(words) <= 3 or bool(window and window.span == (0, len(words)))


def days_of(paths: Sequence[Sequence[str]], name: str, saved: datetime) -> list[date | None]:
    """The day of each heading, which is given with those above it.

    A missing year comes from a heading above, the entries around, the name, or else from `saved`.
    """
    is_day_first = any(int(d) > 12 for path in paths for d, _, _ in _SLASHED.findall(path[-1]))
    entries = {at: day for at, path in enumerate(paths) if (day := _entry(path, is_day_first))}
    if len(entries) == 1:  # "Party on 5 June" is no entry, unless it is one of a series
        entries = {at: each for at, each in entries.items() if each.year or each.is_all}
    days = dict(zip(entries, _with_years([*entries.values()], name, saved.date()), strict=True))
    return [days.get(at) for at in range(len(paths))]


def _entry(path: Sequence[str], is_day_first: bool) -> Named | None:
    *above, title = path
    named = day_named(_SLASHED.sub(r"\1.\2.\3", title) if is_day_first else title)
    number = None if named or not above else _DAY_OF_MONTH.fullmatch(title)
    if number and _is_bare(f"{number['before']} {number['after']}"):
        named = day_named(f"{number['day']} {above[-1]}")  # "5" under "March"
        named = named if named and named.is_all and named.day == int(number["day"]) else None
    return named and named._replace(year=named.year or year_in(" ".join(above)))


def _with_years(entries: list[Named], name: str, saved: date) -> Iterator[date]:
    if not entries:
        return iter(())
    leap = _ONE_DAY.year
    steps = [(b.within(leap) - a.within(leap)).days % 366 for a, b in pairwise(entries) if a != b]
    is_newest_first = 2 * sum(step > 183 for step in steps) > len(steps)
    ordered = entries[::-1] if is_newest_first else entries
    known = next((at for at, each in enumerate(ordered) if each.year), None)
    if known is None and (year := year_in(name)):
        known, anchor = 0, ordered[0].within(year)
    elif known is None:
        known, anchor = len(ordered) - 1, _beside(ordered[-1], saved + PLANNED, -1)
    else:
        anchor = ordered[known].within(ordered[known].year or saved.year)
    days = [anchor]
    for each in reversed(ordered[:known]):
        days.append(_beside(each, days[-1] + OUT_OF_ORDER, -1))
    days.reverse()
    for each in ordered[known + 1 :]:
        days.append(_beside(each, days[-1] - OUT_OF_ORDER, 1))
    return reversed(days) if is_newest_first else iter(days)


def _beside(named: Named, limit: date, direction: int) -> date:
    """Its nearest occurrence from `limit` on (+1) or back (-1)."""
    day = named.within(named.year or limit.year)
    is_beyond = named.year or direction * (day - limit).days >= 0
    return day if is_beyond else named.within(min(max(limit.year + direction, 1), 9999))
