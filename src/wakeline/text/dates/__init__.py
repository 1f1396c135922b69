"""One grammar of English and Russian dates: deadlines look forward, windows look back."""

from wakeline.text.dates.deadlines import Deadline, find_deadline
from wakeline.text.dates.windows import Window, find_window

__all__ = ["Deadline", "Window", "find_deadline", "find_window"]
