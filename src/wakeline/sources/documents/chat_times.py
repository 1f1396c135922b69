"""The times that chat programs write beside messages, in whatever order and language."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from wakeline.core.patterns import lazy_regex
from wakeline.language.dates.kinds import Kind
from wakeline.language.dates.vocabulary import WORDS
from wakeline.language.tokens import LETTERS

_MONTHS = {word: int(value) for word, (kind, value) in WORDS.items() if kind is Kind.MONTH}
_WEEKDAYS = {word for word, (kind, _) in WORDS.items() if kind is Kind.WEEKDAY}
_MONTH, _WEEKDAY = (rf"(?i:{'|'.join(sorted(words))})\b\.?" for words in (_MONTHS, _WEEKDAYS))
_AFTERNOON = r"(?i:p\.? ?m\b\.?|nachm\.|ПП\b)|下午|晚上|中午|午後|오후"
_HALF_OF_DAY = rf"(?:{_AFTERNOON}|(?i:a\.? ?m\b\.?|vorm\.|ДП\b)|上午|早上|凌晨|午前|오전)"
DATE = (
    rf"(?:{_WEEKDAY},? )?(?:\d{{1,4}}[./年년-] ?\d\d?[./月월-] ?\d{{1,4}}[.日일]?"
    rf"|\d\d?\.?[ -]{_MONTH}(?:,?[ -]\d{{4}})?|{_MONTH}  ?\d\d?(?:st|nd|rd|th)?(?:,? \d{{4}})?)"
    r"(?![\d:])"
)
CLOCK = rf"(?:{_HALF_OF_DAY} ?)?[012]?\d[:.][0-5]\d(?:[:.][0-5]\d)?+(?!\d)(?: ?{_HALF_OF_DAY})?+"
# A short word may stand between the two: "at", "à", "klo", "г.".
STAMP = (
    rf"(?:(?P<date>{DATE})(?:T|,? +(?:[^\W\d]{{1,3}}\.?,? )?(?:- )?)??)?(?P<clock>{CLOCK})"
    rf"(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT)?(?:,? (?P<date_after>{DATE}))?"
)
MOST_WORDS_BESIDE_A_DAY = 3  # "--- Day changed", or a weekday in an unknown language
OUT_OF_ORDER = timedelta(hours=2)  # a clock that goes back by more has passed midnight

_DATE, _NUMBER = lazy_regex(rf"(?<![\w.:/-]){DATE}"), lazy_regex(r"\d+")
_YEAR_AFTER_CLOCK = lazy_regex(rf" {CLOCK}(?= \d{{4}})")  # as `ctime` writes it
_ON_DIAL = lazy_regex(r"(?:0?[1-9]|1[0-2])[:.][\d:.]+")
_ORDERS = ("dmy", "mdy", "ymd")


def day_heading(line: str) -> str | None:
    """The date, if the line says little else: `== 25 May 2016`, `2026/03/09(Mon)`."""
    line = _YEAR_AFTER_CLOCK.sub("", line) if len(line) < 80 else ""
    if not (found := _DATE.search(line)):
        return None
    before, after = line[: found.start()], line[found.end() :]
    is_set_off = not before[:1].isalnum() or ":" in before
    is_bare = len(LETTERS.findall(before + after)) <= (MOST_WORDS_BESIDE_A_DAY if before else 1)
    return found[0] if is_set_off and is_bare else None


def clock_of(written: str) -> time | None:
    hour, minute, *second = map(int, _NUMBER.findall(written))
    if hour <= 12 and re.search(_HALF_OF_DAY, written):
        hour = hour % 12 + 12 * bool(re.search(_AFTERNOON, written))
    return time(hour, minute, sum(second)) if hour < 24 else None


def elapsed(written: str) -> timedelta:
    return datetime.combine(date.min, clock_of(written) or time()) - datetime.min


def is_on_dial(written: str) -> bool:
    return bool(_ON_DIAL.fullmatch(written))


def next_on_dial(earlier: time, clock: time) -> time:
    """Some programs write `12:59` and then `01:00`, and never say which half of the day it is."""
    other_half = (clock.hour + 12) % 24
    return clock.replace(hour=other_half) if (other_half - earlier.hour) % 24 <= 1 else clock


def order_of(dates: Iterable[str], has_halves: bool, saved: date) -> str:
    """The reading of `03/04/26` under which a file's dates all exist and follow each other."""
    written = list(dict.fromkeys(dates))
    usual = "mdy" if has_halves and any("/" in each for each in written) else "dmy"

    def strangeness(order: str) -> tuple[int, ...]:
        days = [day for each in written if (day := day_of(each, order, saved))]
        return (
            len(written) - len(days),
            sum(later < earlier for earlier, later in pairwise(days)),
            any(day > saved + timedelta(days=1) for day in days),
            order == "ymd",
            (max(days) - min(days)).days if days else 0,
            order != usual,
        )

    return min(_ORDERS, key=strangeness)


def day_of(written: str, order: str, near: date) -> date | None:
    """Without a year, it is the last such day up to `near`."""
    numbers = _NUMBER.findall(written)
    words = LETTERS.findall(written.lower())
    if month := next((_MONTHS[word] for word in words if word in _MONTHS), None):
        parts = {"m": month} | dict(zip("dy", map(int, numbers), strict=False))
    else:
        parts = dict(zip("ymd" if len(numbers[0]) > 2 else order, map(int, numbers), strict=True))
    year = parts.get("y", near.year - ((parts["m"], parts["d"]) > (near.month, near.day)))
    with suppress(ValueError):
        return date(year + 2000 * (year < 100), parts["m"], parts["d"])
    return None


def has_passed_midnight(earlier: time, later: time) -> bool:
    back = datetime.combine(date.min, earlier) - datetime.combine(date.min, later)
    return back > OUT_OF_ORDER


def midnights_among(clocks: Sequence[time]) -> int:
    return sum(has_passed_midnight(*pair) for pair in pairwise(clocks))
