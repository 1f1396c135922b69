"""The meanings of phrases that name one day. Each gives None for a phrase that only looks so."""

import re
from datetime import date

from wakeline.core.patterns import lazy_regex
from wakeline.language.dates import lookalikes
from wakeline.language.dates.kinds import Kind
from wakeline.language.dates.periods import (
    DAY,
    Period,
    in_week_of,
    nearest,
    shifted,
    weekday_beyond,
)
from wakeline.language.dates.phrase import AHEAD, Phrase, direction_of, shifted_month, steps, yearly
from wakeline.language.dates.vocabulary import BEFORE_LAST, NEXT, THIS
from wakeline.language.terms import terms

_COUNTS = (Kind.NUMBER, Kind.ORDINAL)
_ONE = lazy_regex(r"(?<!once )(?<!twice )(?<!times )\ba $", re.I)  # not "twice a week"
_BEFORE_SPELT_ORDINAL = frozenset({"on", "by", "until", "before", "до", "к"})


def near_day(phrase: Phrase) -> Period:
    return Period.day(phrase.today + phrase[Kind.NEAR_DAY] * DAY)


def weekday(phrase: Phrase) -> Period | None:
    today, day, shift = phrase.today, phrase[Kind.WEEKDAY], phrase[Kind.SHIFT]
    if phrase[Kind.UNIT] not in (None, "week") or not lookalikes.is_weekday(phrase):
        return None
    if Kind.UNIT in phrase or shift in (NEXT, BEFORE_LAST):
        weeks = steps(shift) + (Kind.AFTER in phrase)  # "the Friday after next"
        return Period.day(in_week_of(shifted(today, weeks, "week"), day))
    this_week = in_week_of(today, day)
    if shift == THIS and (this_week - today).days * phrase.reading.direction >= 0:
        return Period.day(this_week)
    return Period.day(weekday_beyond(today, day, direction_of(phrase)))


def week_on_weekday(phrase: Phrase) -> Period | None:
    is_one_week = _ONE.search(phrase.text_before) and phrase[Kind.UNIT] == "week"
    if not is_one_week or phrase.tokens[1].word != "on":
        return None
    return Period.day(weekday_beyond(phrase.today, phrase[Kind.WEEKDAY], AHEAD) + 7 * DAY)


def day_of_month(phrase: Phrase) -> Period | None:
    if lookalikes.is_verb_may(phrase):
        return None
    month, day = phrase[Kind.MONTH], int(phrase.first(*_COUNTS).value)
    return yearly(phrase, lambda year: Period.day(date(year, month, day)))


def day_in_short_year(phrase: Phrase) -> Period | None:
    """The last number is a year in "23 Sep '27", and not in "May 5, 20 people"."""
    year = phrase.tokens[-1]
    is_marked = phrase.reading.text[year.start - 1] in "'’-/" and not phrase.word_after
    if len(year.word) != 2 or not (is_marked or phrase.word_after in ("года", "год")):
        return None
    day = int(phrase.first(*_COUNTS).value)
    return Period.day(date(2000 + int(year.value), phrase[Kind.MONTH], day))


def day_of_shifted_month(phrase: Phrase) -> Period:
    return Period.day(shifted_month(phrase).first.replace(day=phrase[Kind.ORDINAL]))


def day_alone(phrase: Phrase) -> Period | None:
    """The nearest such day of a month, that falls on the weekday if one is named."""
    number, named = phrase.first(*_COUNTS), phrase[Kind.WEEKDAY]
    counts_things = phrase.word_after and terms(phrase.word_after)  # "the 3rd bullet"
    is_day = _says_day(number.word) or (
        not counts_things and (named is not None or _is_announced(phrase, number.word))
    )

    def in_month(step: int) -> Period:
        day = shifted(phrase.today, step, "month").replace(day=int(number.value))
        if named not in (None, day.weekday()):
            raise ValueError(day)
        return Period.day(day)

    return nearest(in_month, phrase.today, phrase.reading.direction) if is_day else None


def holiday(phrase: Phrase) -> Period | None:
    if not lookalikes.is_holiday(phrase):
        return None
    return yearly(phrase, lambda year: Period.day(phrase[Kind.HOLIDAY](year)))


def _says_day(ordinal: str) -> bool:
    """«15-го» and «пятого числа» can be nothing but a day of the month."""
    return "числ" in ordinal or (ordinal[0].isdigit() and ordinal.endswith(("го", "му")))


def _is_announced(phrase: Phrase, ordinal: str) -> bool:
    if ordinal[0].isdigit():
        return phrase.is_cued or phrase.text_before.endswith("the ")
    return phrase.word_before in _BEFORE_SPELT_ORDINAL
