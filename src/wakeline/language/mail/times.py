"""The time in a quoted header, which is in the language and the zone of whoever quoted it."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from wakeline.core.patterns import lazy_regex

_MONTHS = (  # English, Russian, German, French and Spanish
    *("jan|янв|ene", "feb|фев|f[eé]v", "mar|мар|mär", "apr|апр|avr|abr", "ma[yi]|ма[йя]"),
    *("jun|июн|juin", "jul|июл|juil", "aug|авг|ao[uû]|ago", "sep|сен", "o[ck]t|окт"),
    *("nov|ноя", "d[eé][cz]|дек|dic"),
)
_MONTH = rf"(?:{'|'.join(_MONTHS)})[^\W\d]{{0,6}}\.?"
_CLOCK = lazy_regex(
    r"(?i)\b(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?(?:\s*(?P<half>[ap])\.? ?m\b\.?)?"
    r"(?:\s*\(?(?P<zone>(?:GMT|UTC)? ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?|GMT|UTC)"
    r"\b\)?)?(?-i:\s+\(?[A-Z]{1,3}T\b\)?|\s+\w+ (?:Standard|Daylight) Time)?"
)
_DAYS = [
    lazy_regex(rf"(?i)\b{form}\b(?: ?г(?:ода)?\b\.?)?")
    for form in (
        r"(?P<year>\d{4})[./-](?P<month>\d\d?)[./-](?P<day>\d\d?)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4}|\d\d)",
        r"(?P<month>\d\d?)(?P<either>[/-])(?P<day>\d\d?)[/-](?P<year>\d{4}|\d\d)",
        rf"(?P<day>\d\d?)(?:\.|\w\w)?[ -]+(?:de )?(?P<month>{_MONTH}),?[ -]+(?:de )?"
        r"(?P<year>\d{4}|\d\d(?!:))",
        rf"(?P<month>{_MONTH}) +(?P<day>\d\d?)(?:\w\w)?,? +(?:[\d:]{{5,8}} (?:\S+ )?)?"
        r"(?P<year>\d{4})",
    )
]
ZONES_APART = timedelta(hours=26)


def span_of_time(text: str) -> tuple[int, int] | None:
    """Where a date stands, with its time of day."""
    if not (day := _day_in(text)):
        return None
    clock = _CLOCK.search(text) or day
    return min(day.start(), clock.start()), max(day.end(), clock.end())


def time_in(text: str, quoted_at: datetime) -> datetime | None:
    """No later than `quoted_at`. 03/04 is read whichever way comes nearer before that."""
    if not (day := _day_in(text)):
        return None
    year = int(day["year"])
    if year < 100:
        year = quoted_at.year - (quoted_at.year - year) % 100
    orders = [(_month(day["month"]), int(day["day"]))]
    if "either" in day.re.groupindex:
        orders.append(orders[0][::-1])
    readings = []
    for month, number in orders:
        with suppress(ValueError, OverflowError):
            noon = datetime(year, month, number, 12, tzinfo=quoted_at.tzinfo)
            readings.append(_at_clock(noon, _CLOCK.search(text)))
    possible = [each for each in readings if each.year > 1970 and each - quoted_at <= ZONES_APART]
    return min(max(possible), quoted_at) if possible else None


def _day_in(text: str) -> re.Match[str] | None:
    return next(filter(None, (form.search(text) for form in _DAYS)), None)


def _month(written: str) -> int:
    named = (n for n, names in enumerate(_MONTHS, 1) if re.match(names, written, re.I))
    return int(written) if written.isdigit() else next(named)


def _at_clock(day: datetime, clock: re.Match[str] | None) -> datetime:
    if not clock:
        return day
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    if clock["zone"]:
        offset = timedelta(hours=int(clock["hours"] or 0), minutes=int(clock["minutes"] or 0))
        day = day.replace(tzinfo=timezone(-offset if clock["sign"] == "-" else offset))
    return day.replace(hour=hour, minute=int(clock["minute"]))
