"""Finds the dates in a text, and builds longer ones: "two days after the end of March"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime

from wakeline.text.dates.periods import (
    DAY,
    SECONDS_IN,
    Period,
    elapsed,
    in_week_of,
    shifted,
    weekday_beyond,
)
from wakeline.text.dates.phrase import Phrase, Reading
from wakeline.text.dates.rules import RULES

_OPENING = re.compile("[^xa]")
_DISTANCE = re.compile(
    "(?P<weekday>Wx?)?(?P<ahead>[ilf])?(?P<amount>N?[UP](x?NU){0,3})(?P<link>[fbal])?"
)
_WEEKDAY_AFTER = re.compile("x?W")
_JOINERS = frozenset({"and", "и", "on", "в", "во"})
_SPANNING = frozenset({"за", "within", "в течение", "в течении"})
_FURTHEST = 1000


@dataclass(frozen=True, slots=True)
class Found:
    phrase: Phrase
    period: Period
    instant: datetime | None = None  # set for a distance in hours or minutes
    part: str | None = None  # "start", "middle" or "end" of the period


def dates_in(reading: Reading) -> Iterator[Found]:
    kinds = "".join(token.kind for token in reading.tokens)
    position = 0
    while opening := _OPENING.search(kinds, position):
        found = _date_at(reading, kinds, opening.start())
        position = found.phrase.stop if found else opening.end()
        if found and not found.phrase.is_in_name:
            yield found


def _date_at(reading: Reading, kinds: str, begin: int, depth: int = 0) -> Found | None:
    if depth > 3:
        return None
    try:
        return (
            _at_distance(reading, kinds, begin, depth)
            or _part_of(reading, kinds, begin, depth)
            or _by_rule(reading, kinds, begin)
        )
    except (ValueError, OverflowError):  # off the calendar
        return None


def _by_rule(reading: Reading, kinds: str, begin: int) -> Found | None:
    for pattern, meaning in RULES:
        if match := pattern.match(kinds, begin):
            phrase = Phrase(reading, begin, match.end())
            if period := meaning(phrase):
                return Found(phrase, period)
    return None


def _part_of(reading: Reading, kinds: str, begin: int, depth: int) -> Found | None:
    """The end of next week, в начале марта, до конца месяца."""
    if not kinds.startswith("E", begin):
        return None
    whole = _date_at(reading, kinds, begin + 1, depth + 1)
    if not whole and kinds.startswith("U", begin + 1):
        phrase = Phrase(reading, begin + 1, begin + 2)
        whole = Found(phrase, Period.around(phrase.today, phrase["U"]))
    if not whole:
        return None
    part = reading.tokens[begin].value
    return replace(whole, phrase=Phrase(reading, begin, whole.phrase.stop), part=part)


def _at_distance(reading: Reading, kinds: str, begin: int, depth: int) -> Found | None:
    """In two weeks, 3 days ago, a week from Friday, через месяц во вторник."""
    match = _DISTANCE.match(kinds, begin)
    if not match:
        return None
    phrase, link = Phrase(reading, begin, match.end()), match["link"]
    if any(token.kind == "x" and token.word not in _JOINERS for token in phrase.tokens):
        return None
    anchor = _date_at(reading, kinds, match.end(), depth + 1) if link in ("f", "b") else None
    if link in ("f", "b") and not anchor:
        phrase, link = Phrase(reading, begin, match.end() - 1), None
    if not (link or (match["ahead"] and _is_distance(phrase))):
        return None
    is_span = not link and reading.tokens[match.start("ahead")].word in _SPANNING
    sign = -1 if link in ("a", "b") or (is_span and reading.direction < 0) else 1
    day, seconds = _travel(phrase, anchor.period.last if anchor else phrase.today, sign)
    if seconds and not anchor:
        instant = elapsed(reading.now + (day - phrase.today), seconds)
        return Found(phrase, Period.day(instant.date()), instant)
    phrase = Phrase(reading, begin, anchor.phrase.stop if anchor else phrase.stop)
    weekday = reading.tokens[begin].value if match["weekday"] else None
    if not anchor and (named := _WEEKDAY_AFTER.match(kinds, phrase.stop)):
        phrase = Phrase(reading, begin, named.end())
        weekday = phrase["W"]
    if weekday is not None and phrase["U"] != "day":
        return Found(phrase, Period.day(in_week_of(day, weekday)))
    if reading.direction > 0 or anchor:
        return Found(phrase, Period.day(day))
    return Found(phrase, Period(day, phrase.today) if is_span else Period.around(day, phrase["U"]))


def _is_distance(phrase: Phrase) -> bool:
    """Whether it reads like "in a week", and not like "in the week" or "in days"."""
    opener, first = phrase.token("ilf"), phrase.token("NUP")
    assert opener and first
    between = phrase.reading.text[opener.end : first.start].split()
    if opener.word == "after" and phrase.reading.direction < 0:
        return False
    if first.value == "weekend" or (opener.kind == "f" and opener.word != "after"):
        return False
    return first.kind == "N" or not opener.word.isascii() or between in (["a"], ["an"])


def _travel(phrase: Phrase, day: date, sign: int) -> tuple[date, float]:
    """The day that the phrase's amounts lead to, and the seconds beyond it."""
    count, seconds = 1.0, 0.0
    for token in phrase.tokens:
        if token.kind == "N":
            count = token.value
        if count > _FURTHEST:
            raise ValueError(count)
        if token.kind == "P":
            day = weekday_beyond(day, token.value, sign) + sign * (int(count) - 1) * 7 * DAY
        elif token.kind == "U" and token.value in SECONDS_IN:
            seconds += sign * count * SECONDS_IN[token.value]
        elif token.kind == "U":
            day = shifted(day, sign * count, token.value)
    return day, seconds
