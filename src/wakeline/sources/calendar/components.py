"""An iCalendar stream, cut into entries that are parsed one by one, so that each fails alone."""

import codecs
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from icalendar import Component

from wakeline.core.errors import Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.language.decoding import decode

_FLAGS = re.IGNORECASE | re.MULTILINE
_BOUNDARY = lazy_regex(r"^(BEGIN|END):(VCALENDAR|VEVENT|VTODO|VTIMEZONE)[ \t]*$", _FLAGS)
_STAMP = lazy_regex(r"^DTSTAMP.*\n", _FLAGS)  # some servers set it to the time of each request
# All else, alarms and attachments above all, would only cost time or fail to parse.
_WANTED = lazy_regex(
    r"^(?:BEGIN|END|SUMMARY|DESCRIPTION|LOCATION|ORGANIZER|ATTENDEE|URL|STATUS|SEQUENCE|CREATED"
    r"|DTSTART|DTEND|DURATION|DUE|COMPLETED|PERCENT-COMPLETE|RRULE|RDATE|EXDATE|RECURRENCE-ID"
    r"|X-MICROSOFT-CDO-ALLDAYEVENT)[;:].*[^\s:]",
    _FLAGS,
)
_ALARM = lazy_regex(r"^BEGIN:VALARM.*?(?:^END:VALARM|\Z)", _FLAGS | re.DOTALL)


@dataclass(frozen=True, slots=True)
class Calendar:
    name: str
    zone: str  # the calendar's own, as Google and Apple give it
    zones: dict[str, str]  # each VTIMEZONE by its TZID
    series: dict[str, list[str]]  # by UID: an entry, and the changes to its occurrences


def calendars_in(content: bytes) -> Iterator[Calendar]:
    # A line may be folded in the middle of a character, so unfold before decoding.
    if not content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = re.sub(rb"\r*\n[ \t]", b"", content)
    text = re.sub(r"\n+[ \t]", "", decode(content))
    boundaries = list(_BOUNDARY.finditer(text))
    if not boundaries:
        raise Unreadable("This is not an iCalendar (.ics) file.")
    if boundaries[-1][0].strip().upper() != "END:VCALENDAR":
        raise Unreadable("The calendar is cut short: it does not end with END:VCALENDAR.")
    header: list[str] = []
    blocks: list[tuple[str, str]] = []
    for this, following in zip(boundaries, [*boundaries[1:], None], strict=True):
        edge, name = this[1].upper(), this[2].upper()
        body = text[this.end() : following.start() if following else None]
        if (edge, name) == ("END", "VCALENDAR"):
            yield _calendar("".join(header), blocks)
            header, blocks = [], []
        elif edge == "END" or name == "VCALENDAR":
            header.append(body)
        else:
            blocks.append((name, f"BEGIN:{name}{body}END:{name}\n"))


def parse(entry: str) -> Component:
    return Component.from_ical("\r\n".join(_WANTED.findall(_ALARM.sub("", entry))))


def listed(component: Component, name: str) -> list[Any]:
    """A property that may be given once, several times or not at all."""
    value = component.get(name, [])
    return value if isinstance(value, list) else [value]


def text_of(component: Component, name: str) -> str:
    return str(next(iter(listed(component, name)), "")).strip()


def _calendar(header: str, blocks: list[tuple[str, str]]) -> Calendar:
    zones, series = {}, defaultdict(list)
    for name, block in blocks:
        if name == "VTIMEZONE":
            zones[_value(block, "TZID")] = block
        elif _value(header, "METHOD").upper() != "CANCEL":
            uid = _value(_ALARM.sub("", block), "UID")
            series[uid or hashlib.sha256(_STAMP.sub("", block).encode()).hexdigest()].append(block)
    name = _value(header, "X-WR-CALNAME") or _value(header, "NAME")
    return Calendar(name, _value(header, "X-WR-TIMEZONE"), zones, series)


def _value(block: str, name: str) -> str:
    found = re.search(rf"^{name}(?:;[^:\n]*)?:(.*)", block, _FLAGS)
    return re.sub(r"\\([,;\\])", r"\1", found[1]).strip() if found else ""
