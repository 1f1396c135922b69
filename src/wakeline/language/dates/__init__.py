"""One grammar of English and Russian dates: deadlines look forward, windows look back."""

from wakeline.language.dates.deadlines import END_OF_DAY, Deadline, find_deadline, without_deadline
from wakeline.language.dates.periods import in_zone_of
from wakeline.language.dates.recurring import find_weekdays
from wakeline.language.dates.windows import (
    ALL_TIME,
    Window,
    find_exact_window,
    find_window,
    without_calendar_dates,
)

__all__ = [
    "ALL_TIME",
    "END_OF_DAY",
    "Deadline",
    "Window",
    "find_deadline",
    "find_exact_window",
    "find_weekdays",
    "find_window",
    "in_zone_of",
    "without_calendar_dates",
    "without_deadline",
]
