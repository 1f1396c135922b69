"""What a TZID means. Programs write IANA names, Windows names, and names of their own."""

import functools
import re
from collections.abc import Mapping
from zoneinfo import available_timezones

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from wakeline.core.errors import Unreadable
from wakeline.core.patterns import lazy_regex

_RULE_LINE = lazy_regex(
    r"^(?:BEGIN|END|DTSTART|TZOFFSETFROM|TZOFFSETTO|RDATE|RRULE(?=.*FREQ=YEARLY)):\S+",
    re.IGNORECASE | re.MULTILINE,
)
_WHOLE_HOURS = lazy_regex(r"(?:GMT|UTC) ?([+-](?:0?\d|1[0-2]))(?::?00)?", re.IGNORECASE)


def resolve(name: str, defined: Mapping[str, str]) -> str:
    """A zone as `Timing` keeps it. A known name wins, as a file's own rules may be out of date."""
    name = name.strip().strip('"')
    if known := _names().get(name.casefold()):
        return known
    # As in /mozilla.org/20050126_1/Europe/Berlin.
    if known := _names().get("/".join(name.casefold().split("/")[-2:])):
        return known
    if name in defined:
        first, *rules = _RULE_LINE.findall(defined[name])
        return "\n".join([first, "TZID:own", *rules])
    if offset := _WHOLE_HOURS.fullmatch(name):
        return f"Etc/GMT{-int(offset[1]):+}"  # these names have the opposite sign
    # As in Outlook's "(UTC+01:00) Amsterdam, Berlin, Bern" and "(UTC-05:00) Eastern Time (US…)".
    places = re.split(r"\s*[(),]\s*", name.casefold())
    if known := next(filter(None, map(_places().get, places)), None):
        return known
    raise Unreadable(f"Its time zone, {name[:80]}, is neither known nor defined in the file.")


@functools.cache
def _names() -> dict[str, str]:
    names = {name: name for name in available_timezones()} | WINDOWS_TO_OLSON
    return {name.casefold(): zone for name, zone in names.items()}


@functools.cache
def _places() -> dict[str, str]:
    return {
        name.rpartition("/")[2].replace("_", " ").replace("standard time", "time"): zone
        for name, zone in sorted(_names().items())
        if "/" in name or name.endswith("standard time")
    }
