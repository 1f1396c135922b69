"""Dates in digits, told apart from versions, fractions and ranges."""

import re
from datetime import date

from wakeline.core.patterns import lazy_regex
from wakeline.language.dates.kinds import Kind
from wakeline.language.dates.periods import Period, nearest
from wakeline.language.dates.phrase import Phrase
from wakeline.language.dates.tokens import YEARS

_ABOUT_VERSIONS = lazy_regex(
    r"\b(versions?|upgrad|downgrad|bump|pin(ned)?\b|верси|обнов|откат|апгрейд|подн[яи])",
    re.I,
)
_LABEL = lazy_regex(
    r"version|v|release|build|issue|ticket|bug|pr|port|room|flat|section|clause|page|score"
    r"|верси[яию]|порт|пункт\w*|раздел\w*|дом|кабинет"
)
_MEASURE = lazy_regex(r"руб\w*|р|usd|eur|dollars?|euros?|inch(es)?|дюйм\w*|[mkg]b|kg|кг|mm|мм|см")
_ONLY_BEFORE_DATES = frozenset({"by", "due", "until", "deadline", "к", "срок", "дедлайн"})
_BEFORE_TIMES_TOO = frozenset({"в", "за", "in", "around", "for", "from", "between"})


def numeric_date(phrase: Phrase) -> Period | None:
    digits: str = phrase[Kind.DIGITS]
    if _LABEL.fullmatch(phrase.word_before) or _MEASURE.fullmatch(phrase.word_after):
        return None
    if digits.isdigit():  # 20260331
        return _day(digits[:4], digits[4:6], digits[6:]) if phrase.is_cued else None
    parts = re.split(r"\D", digits)
    if len(parts[0]) == 4:
        return _day(*parts) if len(parts) == 3 else _iso_month(digits)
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
    if phrase.tokens[0].kind is Kind.YEAR:
        return _day(*parts)
    return _day(parts[2], *_month_day(phrase, parts))


def _month_day(phrase: Phrase, parts: list[str], *, is_dotted: bool = False) -> tuple[str, str]:
    """English writes the month first, unless it cannot be one or the date has dots."""
    first, second = parts[:2]
    is_american = int(first) <= 12 and not phrase.reading.is_russian
    is_month_first = not is_dotted and (is_american or int(second) > 12)
    return (first, second) if is_month_first else (second, first)


def _is_short_date(phrase: Phrase, digits: str, parts: list[str]) -> bool:
    if len(parts) == 3 and len(parts[2]) != 2:
        return False
    is_cued = phrase.is_cued or not phrase.is_one_word
    if "." in digits:
        return is_cued and _is_dotted_date(phrase, parts)
    if len(parts) == 3:
        return True
    if "-" in digits:  # more often a range
        return phrase.word_before in ("on", "due") and not phrase.word_after
    if digits == "24/7":
        return False
    is_padded = any(part.startswith("0") for part in parts)
    if int(parts[0]) < int(parts[1]) <= 10 and not is_padded:  # more often a fraction
        is_size = phrase.word_after or phrase.word_before in ("на", "в", "in", "for")
        return is_cued and (not is_size or phrase.word_before in _ONLY_BEFORE_DATES)
    return is_cued or not phrase.word_after


def _is_dotted_date(phrase: Phrase, parts: list[str]) -> bool:
    """`05.04` and `15.03` are written as dates are. `3.12` is how a version is."""
    if len(parts[1]) != 2:
        return False
    if Kind.WEEKDAY in phrase:
        return True
    is_padded = len(parts[0]) == 2 or parts[1].startswith("0")
    is_about_versions = bool(_ABOUT_VERSIONS.search(phrase.reading.text))
    if phrase.word_before in _ONLY_BEFORE_DATES:
        return is_padded or (phrase.reading.is_russian and not is_about_versions)
    if is_about_versions or phrase.word_before in _BEFORE_TIMES_TOO:
        return False
    return is_padded and (len(parts) == 3 or phrase.reading.is_russian)


def _day(year: str, month: str, day: str) -> Period | None:
    return Period.day(date(int(year), int(month), int(day))) if int(year) in YEARS else None


def _iso_month(digits: str) -> Period | None:
    iso = re.fullmatch(r"(20\d\d)-(\d\d)", digits)
    return iso and Period.months(int(iso[1]), int(iso[2]))
