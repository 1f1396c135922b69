"""Dates in digits, told apart from versions, fractions and ranges."""

import re
from datetime import date

from wakeline.text.dates.periods import Period, nearest
from wakeline.text.dates.phrase import Phrase

_ABOUT_VERSIONS = re.compile(
    r"\b(versions?|upgrad|downgrad|bump|pin(ned)?\b|верси|обнов|откат|апгрейд|подн[яи])", re.I
)
_VERSION_LABELS = frozenset({"version", "v", "release", "build", "версия", "версии", "версию"})
_ONLY_BEFORE_DATES = frozenset({"by", "due", "until", "deadline", "к", "срок", "дедлайн"})
_BEFORE_TIMES_TOO = frozenset({"в", "за", "in", "around", "for", "from", "between"})


def numeric_date(phrase: Phrase) -> Period | None:
    digits: str = phrase["D"]
    if phrase.word_before in _VERSION_LABELS:
        return None
    if digits.isdigit():
        return _day(digits[:4], digits[4:6], digits[6:]) if phrase.is_cued else None
    parts = re.split(r"\D", digits)
    if len(parts[0]) == 4:
        return _day(*parts) if len(parts) == 3 else _month(parts, digits)
    has_full_year = len(parts) == 3 and len(parts[2]) == 4
    if not (has_full_year or _is_short_date(phrase, digits, parts)):
        return None
    month, day = _month_day(phrase, parts, is_dotted="." in digits)
    if len(parts) == 3:
        return _day(parts[2] if has_full_year else f"20{parts[2]}", month, day)
    return nearest(
        lambda step: Period.day(date(phrase.today.year + step, int(month), int(day))),
        phrase.today,
        phrase.reading.direction,
    )


def spaced_date(phrase: Phrase) -> Period | None:
    """`2027 09 23`, `23 / 09 / 2027`."""
    parts = [token.word for token in phrase.tokens[:3]]
    if phrase.word_after or not "".join(parts).isdigit():
        return None
    return (
        _day(*parts) if phrase.tokens[0].kind == "Y" else _day(parts[2], *_month_day(phrase, parts))
    )


def _month_day(phrase: Phrase, parts: list[str], *, is_dotted: bool = False) -> tuple[str, str]:
    """English writes the month first, unless it cannot be one or the date has dots."""
    first, second = parts[:2]
    is_american = int(first) <= 12 and not phrase.reading.is_russian
    return (
        (first, second) if not is_dotted and (is_american or int(second) > 12) else (second, first)
    )


def _is_short_date(phrase: Phrase, digits: str, parts: list[str]) -> bool:
    if len(parts) == 3 and len(parts[2]) != 2:
        return False
    is_cued = phrase.is_cued or len(phrase.tokens) > 1
    if "." in digits:
        return is_cued and _is_dotted_date(phrase, parts)
    if len(parts) == 3:
        return True
    if "-" in digits:  # more often a range
        return phrase.word_before in ("on", "due") and not phrase.word_after
    if digits == "24/7":
        return False
    looks_like_fraction = int(parts[0]) < int(parts[1]) <= 10 and "0" not in digits[::3]
    if looks_like_fraction:
        return is_cued and (not phrase.word_after or phrase.word_before in _ONLY_BEFORE_DATES)
    return is_cued or not phrase.word_after


def _is_dotted_date(phrase: Phrase, parts: list[str]) -> bool:
    if len(parts[1]) != 2:
        return False
    if phrase.token("W") or phrase.word_before in _ONLY_BEFORE_DATES:
        return True
    if _ABOUT_VERSIONS.search(phrase.reading.text) or phrase.word_before in _BEFORE_TIMES_TOO:
        return False
    is_padded = len(parts[0]) == 2 or parts[1].startswith("0")
    return is_padded and (len(parts) == 3 or phrase.reading.is_russian)


def _day(year: str, month: str, day: str) -> Period | None:
    return Period.day(date(int(year), int(month), int(day))) if 1900 <= int(year) < 2100 else None


def _month(parts: list[str], digits: str) -> Period | None:
    is_iso = re.fullmatch(r"20\d\d-\d\d", digits)
    return Period.months(int(parts[0]), int(parts[1])) if is_iso else None
