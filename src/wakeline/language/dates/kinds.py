"""The kinds of token, and patterns over a row of them."""

import re
from enum import StrEnum

from wakeline.core.patterns import lazy_regex


class Kind(StrEnum):
    """Each is one letter, so that a row of tokens is a string that a `shape` can match."""

    NUMBER = "N"
    ORDINAL = "O"
    YEAR = "Y"
    MONTH = "M"
    SEASON = "Q"  # or a quarter: three months
    WEEKDAY = "W"
    WEEKDAYS = "P"  # counted, as in "two Sundays from now"
    HOLIDAY = "H"
    UNIT = "U"  # day, week, month…
    SHIFT = "S"  # this, next, last
    NEAR_DAY = "R"  # today, tomorrow, yesterday
    DIGITS = "D"  # 2026-03-31, 22/04
    CLOCK = "T"
    PART = "E"  # start, middle, end
    IN = "i"
    AFTER = "f"  # also "from" and "since"
    BEFORE = "b"
    AGO = "a"
    LATER = "l"
    OTHER = "x"


def shape(pattern: str) -> re.Pattern[str]:
    """A regular expression over the names of kinds: `SHIFT? WEEKDAY` matches "next Friday"."""
    return lazy_regex(re.sub(r"[A-Z_]{2,}", lambda name: Kind[name[0]], pattern), re.VERBOSE)
