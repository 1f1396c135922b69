"""The value that a statement gives its subject, and whether two values can both be true."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self

from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import ValueData
from wakeline.extract import lexicon, thesaurus
from wakeline.language import names
from wakeline.language.dates import find_window
from wakeline.language.dates.tokens import tokenize
from wakeline.language.numbers import NUMBER_WORDS

# Larger ones come in several words, which this does not add up.
_SMALL_NUMBERS = {word: number for word, number in NUMBER_WORDS.items() if number <= 10}
_NUMBER = lazy_regex(
    rf"""(?<![\w.,/:-])(?P<sign>[$€£₽])?[ ]?
    (?: v?(?P<dotted>\d+(?:\.\d+){{2,}})
      | (?P<whole>\d{{1,3}}(?:[ ,]\d{{3}})+(?!\d)|\d+)(?:[.,](?P<fraction>\d+))?
      | (?P<word>{"|".join(_SMALL_NUMBERS)})\b(?![ ]of\b))
    (?![-/:]?\d)
    (?:[ ]?(?:(?P<thousand>k|к|thousand|тыс\w*\.?)
             |(?P<million>(?-i:M)|million|млн|миллион\w*))(?!\w))?
    """,
    re.I | re.X,
)
_DEADLINE = lazy_regex(r"(?:deadline|due|срок|дедлайн|:)\W+", re.IGNORECASE)
_VERSION = lazy_regex(r"\d+(?:\.\d+)*")
_LICENCES = lazy_regex(
    r"\b(?:(?P<MIT>MIT)|(?P<ISC>ISC)|(?P<BSD>BSD)|(?P<Apache>(?i:apache))|(?P<Unlicense>Unlicense)"
    r"|(?P<MPL>MPL|(?i:mozilla public))|(?P<AGPL>AGPL|(?i:affero))|(?P<LGPL>LGPL|(?i:gnu lesser))"
    r"|(?P<GPL>GPL|(?i:gnu general))|(?P<CC>CC0|CC.BY|Creative Commons)"
    r"|(?P<proprietary>(?i:proprietary)))(?:\b|(?=v\d))"
)
MARK = "="  # sets the value's term apart from the subject's
VERSION, LICENCE = "version", "licence"
CURRENCIES = ("usd", "eur", "gbp", "rub")
DURATIONS = ("seconds", "months")
# A unit's pattern, its dimension, and its size in that dimension.
_UNITS = [
    (lazy_regex(rf"[\s-]*(?:{pattern})(?!\w)\.?", re.I), dimension, size)
    for pattern, dimension, size in (
        (r"\$|usd|dollars?|bucks|доллар\w*", "usd", 1),
        (r"€|eur|euros?|евро", "eur", 1),
        (r"£|gbp", "gbp", 1),
        (r"₽|rub|r[ou]+bles?|руб\w*|р", "rub", 1),
        (r"%|percent|процент\w*", "percent", 1),
        (r"ms|milliseconds?|мс", "seconds", 0.001),
        (r"s|secs?|seconds?|сек\w*", "seconds", 1),
        (r"mins?|minutes?|мин|минут\w*", "seconds", 60),
        (r"h|hrs?|hours?|ч|час\w*", "seconds", 3600),
        (r"days?|день|дня|дней|суток", "seconds", 86_400),
        (r"weeks?|недел\w+", "seconds", 604_800),
        (r"months?|месяц\w*", "months", 1),
        (r"years?|года?|лет", "months", 12),
    )
]


@dataclass(frozen=True, slots=True)
class Value:
    span: tuple[int, int]
    key: str  # equal for the same value, however it is written
    data: ValueData
    at: datetime | None = None

    def with_data(self, more: ValueData) -> Self:
        return replace(self, data=self.data.updated(more))


def find_date(text: str, now: datetime) -> Value | None:
    window = find_window(text, now, forward=True)
    clock = next(iter(tokenize(text)[1]), None)
    spans = [span for span in (window and window.span, clock and (clock.start, clock.end)) if span]
    if not spans:
        return None
    start, end = min(span[0] for span in spans), max(span[1] for span in spans)
    if cue := _DEADLINE.match(text, start):  # it belongs to the subject
        start = cue.end()
    data = ValueData(measure="date", clock=f"{clock.value:%H:%M}" if clock else None)
    if window:
        last = window.until - timedelta(seconds=1)
        period = ValueData(
            days=[f"{window.since:%Y-%m-%d}", f"{last:%Y-%m-%d}"],
            has_year=bool(re.search(r"\d{4}", text[start:end])),
        )
        data = data.updated(period)
    key = " ".join(filter(None, [*data.days, data.clock]))
    return Value((start, end), key, data, window.since if window else None)


def around(text: str, value: Value) -> tuple[str, str, str]:
    """What stands before the value, its own words, and what follows."""
    start, end = value.span
    return text[:start], text[start:end], text[end:]


def numbers_in(text: str) -> Iterator[Value]:
    """In words, 1 counts only with a unit: "one month", but not "one problem"."""
    for match in _NUMBER.finditer(text):
        value = _number(text, match)
        if value.data.unit or value.data.amount != "1" or not match["word"]:
            yield value


def _number(text: str, match: re.Match[str]) -> Value:
    begin, end = match.end() - len(match[0].lstrip()), match.end()
    is_version = re.search(r"(?i)version|верси", text[:begin]) and match["fraction"]
    if match["dotted"] or is_version:
        amount = match["dotted"] or match[0].strip()
        return Value((begin, end), amount, ValueData(measure="number", amount=amount, unit=""))
    whole = re.sub(r"\D", "", match["whole"] or "") or _SMALL_NUMBERS[match["word"].lower()]
    size = float(f"{whole}.{match['fraction'] or 0}")
    size *= 1e3 if match["thousand"] else 1e6 if match["million"] else 1
    unit = ""
    for pattern, dimension, factor in _UNITS:
        if (written := pattern.match(text, end)) or pattern.match(match["sign"] or ""):
            unit, size, end = dimension, size * factor, written.end() if written else end
            break
    amount = f"{size:.15g}"
    data = ValueData(measure="number", amount=amount, unit=unit)
    return Value((begin, end), f"{amount} {unit}".strip(), data)


def owner(name: str) -> Value:
    sounds = sorted(names.sounds(name))
    return Value((0, len(name)), " ".join(sounds), ValueData(measure="owner", sounds=sounds))


def choice(option: str) -> Value:
    tool = lexicon.tool_named(option)
    words = [tool.name.lower()] if tool else sorted(lexicon.meaning(option) or _plain_word(option))
    purposes, sounds = sorted(tool.purposes if tool else ()), sorted(names.sounds(option))
    data = ValueData(measure="choice", words=words, purposes=purposes, sounds=sounds)
    if listed := thesaurus.option_named(option):
        data = data.updated(ValueData(family=listed.family, option=listed.name))
    return Value((0, len(option)), " ".join(words), data)


def _plain_word(option: str) -> list[str]:
    """For a value that would be filler in a subject, such as "main"."""
    return [term.written for term in lexicon.read(option)]


def licences_in(text: str) -> list[str]:
    """By family, since a page seldom names the edition."""
    return sorted({str(found.lastgroup) for found in _LICENCES.finditer(text)})


def read_as(measure: str, text: str, now: datetime) -> Value:
    """Text that is not of this measure is taken as a choice."""
    if measure == "owner":
        return owner(text)
    if measure == "date":
        return find_date(text, now) or choice(text)
    if measure == VERSION and (number := _VERSION.search(text)):
        return Value(number.span(), number[0], ValueData(measure=VERSION, amount=number[0]))
    if measure == LICENCE and (named := licences_in(text)):
        return Value((0, len(text)), " ".join(named), ValueData(measure=LICENCE, words=named))
    return (measure == "number" and next(numbers_in(text), None)) or choice(text)


def differ(one: ValueData, other: ValueData) -> bool:
    """False whenever the two cannot be compared, or one may be a vaguer form of the other."""
    measure, measures = one.measure, {one.measure, other.measure}
    if not measure or (len(measures) > 1 and measures != {"owner", "choice"}):
        return False
    if measure == "date":
        return _days_differ(one, other) or _both_and_unequal(one.clock, other.clock)
    if measure == VERSION:  # "3" may be "3.12"
        parts = zip(one.amount.split("."), other.amount.split("."), strict=False)
        return any(mine != theirs for mine, theirs in parts)
    if measure == LICENCE:
        return set(one.words).isdisjoint(other.words)
    if measure == "number":
        same_kind = not (
            _both_and_unequal(one.unit, other.unit) or _both_and_unequal(one.of, other.of)
        )
        return same_kind and one.amount != other.amount
    if kinds(one) and kinds(other) and kinds(one).isdisjoint(kinds(other)):
        return False  # React does not rule out Python, nor "remote" "weekly"
    if one.option and other.option:
        return one.option != other.option
    return not (
        _one_within_other(one.words, other.words) or _one_within_other(one.sounds, other.sounds)
    )


def kinds(value: ValueData) -> set[str]:
    """What a choice is known to be an option for."""
    return {*value.purposes, *filter(None, [value.family])}


def _days_differ(one: ValueData, other: ValueData) -> bool:
    if not (one.days and other.days):
        return False
    year = 0 if one.has_year and other.has_year else len("2000-")
    (first, last), (other_first, other_last) = (
        [day[year:] for day in each.days] for each in (one, other)
    )
    overlap = one.days[0] <= other.days[1] and other.days[0] <= one.days[1]
    return not overlap and bool(last < other_first or other_last < first)


def _both_and_unequal(one: object, other: object) -> bool:
    return bool(one and other and one != other)


def _one_within_other(one: Sequence[str], other: Sequence[str]) -> bool:
    return bool(one and other and (set(one) <= set(other) or set(other) <= set(one)))
