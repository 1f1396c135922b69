"""The dates that stand alone. Each rule is a pattern over token kinds, and its meaning."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from wakeline.text.dates.numeric import numeric_date, spaced_date
from wakeline.text.dates.periods import (
    DAY,
    SECONDS_IN,
    Period,
    in_week_of,
    nearest,
    nth_weekday,
    shifted,
    weekday_beyond,
)
from wakeline.text.dates.phrase import Phrase
from wakeline.text.dates.vocabulary import COMING, ROLLING

# "Среда" is also an environment, and these say which.
_ENVIRONMENT = re.compile(r"[a-z].*|разработки|.*[нт]ия|сборки|запуска|заказчика|клиента")
_NAMED_DAYS = frozenset({"black", "cyber", "ruby", "taco", "patch", "черная", "черную", "черной"})
_EVERYDAY_WORDS = frozenset({"sat", "sun", "wed", "mon", "ср", "вс", "вт"})
_FURTHEST_BARE_YEAR = 10  # "in 2048 bits" names no year
_SEASONS = frozenset({"весной", "летом", "осенью", "зимой"})
_PERSON_CUES = frozenset({"from", "for", "on"})


def _yearly(phrase: Phrase, in_year: Callable[[int], Period]) -> Period | None:
    """Place something that comes once a year, by the year or shift that the phrase gives."""
    today, shift = phrase.today, phrase["S"]
    if year := phrase["Y"]:
        return in_year(year)
    if shift == 0 or (shift is not None and phrase.tokens[-1].value == "year"):
        return in_year(today.year + _steps(shift))
    direction = _direction(phrase)
    found = nearest(lambda step: in_year(today.year + step), today, direction)
    if found and shift and found.first <= today <= found.last:
        return in_year(found.first.year + direction)
    return found


def _steps(shift: float) -> int:
    return math.ceil(shift) if shift > 0 else math.floor(shift)


def _direction(phrase: Phrase) -> int:
    return 1 if (phrase["S"] or phrase.reading.direction) > 0 else -1


def _day_of_month(phrase: Phrase) -> Period | None:
    numbers = [token for token in phrase.tokens if token.kind in "NO"]
    month = phrase.token("M")
    is_verb = month and month.word == "may" and phrase.reading.text[month.start] == "m"
    if is_verb and phrase.word_after and not phrase.is_cued:
        return None
    is_called_year = phrase.word_after in ("года", "год")
    if phrase.word_after and len(numbers) > 1 and not is_called_year:
        return None  # "May 5, 20 people"
    day = int(numbers[0].value)
    if len(numbers) > 1:
        before = phrase.reading.text[numbers[1].start - 1]
        is_year = len(numbers[1].word) == 2 and (before in "'’-/" or is_called_year)
        return Period.day(date(2000 + int(numbers[1].value), phrase["M"], day)) if is_year else None
    return _yearly(phrase, lambda year: Period.day(date(year, phrase["M"], day)))


def _day_alone(phrase: Phrase) -> Period | None:
    """The 18th, Friday 31, the 20th of next month."""
    number, weekday = phrase.token("NO"), phrase["W"]
    assert number
    first = phrase.today.replace(day=1)
    if phrase.tokens[-1].value == "month":
        return Period.day(
            shifted(first, _steps(phrase["S"]), "month").replace(day=int(number.value))
        )
    is_marked = number.word.endswith(("го", "му", "числа", "число", "числу"))
    is_marked &= number.word[0].isdigit() or "числ" in number.word
    if phrase.token("U") or (phrase.word_after and not is_marked):
        return None
    if weekday is None and not (is_marked or _is_announced(phrase, number.word)):
        return None

    def candidate(step: int) -> Period:
        day = shifted(first, step, "month").replace(day=int(number.value))
        if weekday not in (None, day.weekday()):
            raise ValueError(day)
        return Period.day(day)

    return nearest(candidate, phrase.today, phrase.reading.direction)


def _is_announced(phrase: Phrase, ordinal: str) -> bool:
    if ordinal[0].isdigit():
        start = phrase.span[0]
        return phrase.is_cued or phrase.reading.text[max(0, start - 4) : start] == "the "
    return phrase.word_before in ("on", "by", "until", "before", "до", "к")


def _month(phrase: Phrase) -> Period | None:
    name = phrase.token("MQ")
    assert name
    if len(phrase.tokens) == 1 and name.word not in _SEASONS:
        follows_edge = phrase.begin and phrase.reading.tokens[phrase.begin - 1].kind == "E"
        is_possessive = phrase.reading.text[name.end - 2] in "'’"
        may_be_person = name.word in ("april", "may", "june", "jan")
        if not (phrase.is_cued or follows_edge) or is_possessive or phrase.starts_name:
            return None
        if may_be_person and phrase.word_before in _PERSON_CUES:
            return None
        if name.word == "spring" and phrase.reading.text[name.start] == "S":
            return None
    elif name.word in ("may", "fall") and phrase["S"] == 0 and phrase.word_after:
        return None  # "this may fail"
    length = 3 if name.kind == "Q" else 1
    return _yearly(phrase, lambda year: Period.months(year, name.value, length))


def _nth_in_month(phrase: Phrase) -> Period | None:
    """The first Friday of July, the last week of next month."""
    ordinal, what, *_, last = phrase.tokens
    nth = ordinal.value if ordinal.kind == "O" else _steps(ordinal.value)
    is_counted = what.value == "week" or what.kind == "W" or (what.value == "day" and nth == -1)
    if not is_counted or not (nth == -1 or (ordinal.kind == "O" and nth <= 5)):
        return None

    def within(month: Period) -> Period:
        if what.kind == "W":
            return Period.day(nth_weekday(month, what.value, nth))
        length = 7 if what.value == "week" else 1
        first = month.first + (nth - 1) * length * DAY
        first = month.last - (length - 1) * DAY if nth < 0 else first
        return Period(first, first + (length - 1) * DAY)

    rest = replace(phrase, begin=phrase.begin + 2)
    if rest["M"]:
        return _yearly(rest, lambda year: within(Period.months(year, rest["M"])))
    day = shifted(phrase.today, _steps(rest["S"] or 0), "month")
    return within(Period.around(day, "month")) if last.value == "month" else None


def _quarter(phrase: Phrase) -> Period | None:
    if phrase["U"] != "quarter" or not 1 <= phrase["O"] <= 4:
        return None
    return _yearly(phrase, lambda year: Period.months(year, 3 * phrase["O"] - 2, 3))


def _weekday(phrase: Phrase) -> Period | None:
    today, weekday, shift = phrase.today, phrase["W"], phrase["S"]
    if phrase["U"] not in (None, "week") or not _is_weekday(phrase):
        return None
    if phrase["U"] or shift in (1, -2):
        weeks = _steps(shift) + bool(phrase.token("f"))  # "the Friday after next"
        return Period.day(in_week_of(shifted(today, weeks, "week"), weekday))
    if shift == 0 and (in_week_of(today, weekday) - today).days * phrase.reading.direction >= 0:
        return Period.day(in_week_of(today, weekday))
    return Period.day(weekday_beyond(today, weekday, _direction(phrase)))


def _is_weekday(phrase: Phrase) -> bool:
    name = phrase.token("W")
    assert name
    if name.word.startswith("сред") and _ENVIRONMENT.fullmatch(phrase.word_after):
        return False
    if len(phrase.tokens) > 1:
        return True
    if name.word in _EVERYDAY_WORDS or name.word.startswith("сред"):
        is_place = name.word == "среде" and phrase.word_before != "к"
        is_capital = phrase.reading.text[name.start].isupper()
        is_shorthand = is_capital and name.word.isascii() and not phrase.word_after
        is_sun = name.word == "sun" and not is_capital
        return (phrase.is_cued or is_shorthand) and not is_place and not is_sun
    return phrase.word_before not in _NAMED_DAYS and (phrase.is_cued or not phrase.starts_name)


def _unit(phrase: Phrase) -> Period | None:
    """Next week, the past three days, the week after next."""
    today, unit, shift, count = phrase.today, phrase["U"], phrase["S"], phrase["N"]
    if unit in SECONDS_IN or (shift == 0 and count):
        return None
    if count or (shift in (ROLLING, COMING) and unit != "weekend"):
        edge = shifted(today, _steps(shift) * (count or 1), unit)
        return Period(edge + DAY * (unit == "day"), today) if shift < 0 else Period(today, edge)
    steps = 0 if shift == COMING else _steps(shift) * (1 + bool(phrase.token("fb")))
    return Period.around(shifted(today, steps, unit), unit)


def _weekend(phrase: Phrase) -> Period | None:
    if phrase["U"] != "weekend" or not (phrase.is_cued or phrase.word_before == "over"):
        return None
    return nearest(
        lambda step: Period.around(shifted(phrase.today, step, "week"), "weekend"),
        phrase.today,
        phrase.reading.direction,
    )


def _year(phrase: Phrase) -> Period | None:
    follows_edge = phrase.begin and phrase.reading.tokens[phrase.begin - 1].kind == "E"
    is_cued = phrase.word_before in ("in", "during", "since", "by", "until", "before")
    is_cued &= phrase["Y"] <= phrase.today.year + _FURTHEST_BARE_YEAR
    is_year = phrase["U"] == "year" or (not phrase["U"] and (is_cued or follows_edge))
    return Period.months(phrase["Y"], 1, 12) if is_year else None


def _holiday(phrase: Phrase) -> Period | None:
    if (
        len(phrase.tokens) == 1
        and phrase.word_after
        and phrase.word_before not in ("by", "до", "к")
    ):
        return None  # "Christmas presents", "an Easter egg"
    return _yearly(phrase, lambda year: Period.day(phrase["H"](year)))


def _counted_day(phrase: Phrase) -> Period | None:
    is_title = phrase.word_before in ("usa", "russia", "psychology")
    return None if is_title else Period.day(phrase.today + phrase["R"] * DAY)


def _ending_in(unit: str, meaning: "Meaning") -> "Meaning":
    return lambda phrase: meaning(phrase) if phrase.tokens[-1].value == unit else None


Meaning = Callable[[Phrase], Period | None]

# The first rule that matches and has a meaning wins, so longer forms come first.
RULES: list[tuple[re.Pattern[str], Meaning]] = [
    (re.compile(pattern), meaning)
    for pattern, meaning in [
        ("[RS]?W?D", numeric_date),
        ("YNN|NNY", spaced_date),
        ("[OS][WU]i?(MY?|S?U)", _nth_in_month),
        ("OUY?", _quarter),
        ("W?([NO]M|M[NO])(SU|YU)", _ending_in("year", _day_of_month)),
        ("[RS]?W?([NO]U?MY|M[NO]i?Y|MY[NO]|YM[NO]|Y[NO]M|[NO]YM)", _day_of_month),
        ("W?([NO]M|M[NO])N", _day_of_month),
        ("[RS]?W?(OU?M|NM|M[NO])", _day_of_month),
        ("W?OU?i?SU", _ending_in("month", _day_alone)),
        ("S?W[NO]|O", _day_alone),
        ("W[xi]?SU|SUx?W|WfS", _weekday),
        ("S?W", _weekday),
        ("[MQ](YU|SU)", _ending_in("year", _month)),
        ("[MQ]Y|Y[MQ]|S?[MQ]", _month),
        ("S?HY?", _holiday),
        ("R", _counted_day),
        ("SN?U|U[fb]S(?![UW])", _unit),
        ("U", _weekend),
        ("YU?", _year),
    ]
]
