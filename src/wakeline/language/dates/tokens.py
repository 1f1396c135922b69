"""Text as a row of tokens, with times of day set apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import time
from typing import Any

from wakeline.core.patterns import lazy_regex
from wakeline.language.dates.kinds import Kind
from wakeline.language.dates.vocabulary import EXPANSIONS, FILLERS, WORDS

_HALF = r"[ap]\.?m\b\.?|утра|вечера|ночи|o'?clock"
_HOURS = r"час(?:а|ов|ам)"
_AFTER_AT = r"(?:(?<=\bat\ )|(?<=\bв\ )|(?<=\bк\ ))"
_ENDS_PHRASE = r"(?=[.,!?]?$|[.,!?]\s|\s(?:on|tomorrow|today|tonight)\b)"

# A part of the tokenizer's verbose pattern.
_CLOCK = rf"""
    (?P<hour>[012]?\d)
    (?: :(?P<minute>[0-5]\d) (?::\d\d)? (?!\d) \s?(?P<half>{_HALF}|дня)?        # 9:30, 9:30 pm
      | (?:\.(?P<dotted>[0-5]\d))? \s?(?:{_HOURS}?\s)? (?P<named_half>{_HALF})  # 5pm, 7 вечера
      | \s{_HOURS}?\s(?P<daytime>дня) )                     # 3 часа дня, where 3 дня is 3 days
    | {_AFTER_AT} (?P<bare_hour>[01]?\d|2[0-3]) (?:\s{_HOURS}\b|{_ENDS_PHRASE})  # at 5, в 9 часов
    | (?:noon|midday|полдень|полудн[яю])\b
"""
_FIRST_MORNING_HOUR = 8  # "at 5" is in the afternoon
_EVENING = lazy_regex("tonight|evening|вечер")
_EVENING_REACH = 20  # characters


YEARS = range(1900, 2100)

_YEAR_SIGN = r"\s?г\b\.?"  # 2027 г.
_OF_THE_MONTH = r"\sчисл[аоу]"  # 15 числа
# What a token may be. The first that matches wins.
_FORMS = {
    "verbatim": r"`[^`\n]*` | (?:https?://|www\.)\S+",
    "clock": _CLOCK,
    # The 2 of "2wks".
    "amount": r"\d\d?(?:\.5\s?)? (?=(?:days?|weeks?|wks?|months?|years?|hours?|hrs?|mins?)\b)",
    "digits": rf"""
        (?!\d{{4}}[-/](?:1[3-9]|[23]\d))                               # not the years 2024-25
        (?P<date> \d{{1,4}} (?P<mark>[-./]) \d{{1,2}} (?:(?P=mark)\d{{1,4}})? | 20\d{{6}} )
        (?: t(?=\d\d:) | (?:{_YEAR_SIGN})? (?![\w%]|[-./]\w) )         # an ISO time, or its end
    """,
    "ordinal": rf"""
        (?P<nth>\d\d?) (?:st|nd|rd|th|-?(?:о?го|о?му|о?е)|-[йяюм]|{_OF_THE_MONTH})
        (?:{_OF_THE_MONTH})? \b
    """,
    "packed": r"(?P<day>\d\d?) (?P<month>[a-z]{3,9}) (?P<year>\d{4}) \b",  # 23Sep2027
    "number": rf"(?P<count>\d{{1,4}}(?:\.5(?=\s))?) (?:{_YEAR_SIGN} | (?![\w%]|[.:]\d))",
    # A tag, a file name or an address is one word, so that "monday.com" holds no Monday.
    "word": r"(?P<bare>[\#$@]?\w+ (?:[.@]\w+|(?<=\d):\d+)*) (?:'s\b)?",
    "sign": r"\S",
}
_TOKEN = lazy_regex("|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items()), re.VERBOSE)
_OTHER = (Kind.OTHER, None)
_PLAIN = str.maketrans({"ё": "е", "Ё": "е", "’": "'", "–": "-", "İ": "i"})
_LONGEST_ABBREVIATION = 4
_TERM_IN_DAYS = lazy_regex(r"(?P<count>\w+?)и?дневный")  # в трёхдневный срок


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    value: Any
    word: str
    start: int
    end: int


def tokenize(text: str) -> tuple[list[Token], list[Token]]:
    """The tokens that may form a date, and the times of day."""
    row: list[Token] = []
    clocks: list[Token] = []
    for token in _lex(text.translate(_PLAIN).lower()):
        if token.kind is Kind.CLOCK:
            clocks.append(token)
        elif token.word in FILLERS or (token.word == "." and row and _is_abbreviated(row[-1])):
            continue
        elif row and (joined := _joined(row[-1], token)):
            row[-1] = joined
        else:
            row.append(token)
    return row, clocks


def _lex(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        word = match["bare"] or match[0]
        for kind, value in _meanings(match):
            yield Token(kind, value, word, *match.span())


def _meanings(match: re.Match[str]) -> list[tuple[Kind, Any]]:
    form = match.lastgroup
    if form == "word":
        return [WORDS.get(part, _OTHER) for part in _expanded(match["bare"])]
    if form == "clock":
        return [(Kind.CLOCK, _time_of(match))]
    if form == "digits":
        return [(Kind.DIGITS, match["date"])]
    if form == "ordinal":
        return [(Kind.ORDINAL, int(match["nth"]))]
    if form == "packed" and (month := WORDS.get(match["month"])):
        return [(Kind.NUMBER, int(match["day"])), month, (Kind.YEAR, int(match["year"]))]
    if form in ("number", "amount"):
        number = float(match["count"] or match[0])
        return [(Kind.YEAR, int(number)) if int(number) in YEARS else (Kind.NUMBER, number)]
    return [_OTHER]


def _expanded(word: str) -> list[str]:
    if term := _TERM_IN_DAYS.fullmatch(word):
        return ["через", term["count"] + "ь" * (term["count"] not in WORDS), "дня"]
    return EXPANSIONS.get(word, word).split()


def _is_abbreviated(token: Token) -> bool:
    """Whether a dot after it, as in "Sept." or «след.», may not end the sentence."""
    is_whole = token.word in ("this", "next", "last", "past", "это")
    is_short = len(token.word) <= _LONGEST_ABBREVIATION and not is_whole
    return is_short and token.kind in (Kind.MONTH, Kind.WEEKDAY, Kind.SHIFT)


def _joined(left: Token, right: Token) -> Token | None:
    phrase = f"{left.word} {right.word}"
    meaning = _joint_meaning(left, right, phrase)
    return meaning and replace(left, kind=meaning[0], value=meaning[1], word=phrase, end=right.end)


def _joint_meaning(left: Token, right: Token, phrase: str) -> tuple[Kind, Any] | None:
    """Of "business days", «пятого числа», "two thousand and five" or "twenty third"."""
    if phrase in WORDS:
        return WORDS[phrase]
    if left.kind is Kind.ORDINAL and right.word in ("числа", "число", "числу"):
        return Kind.ORDINAL, left.value
    if phrase in ("two thousand", "two thousand and"):
        return Kind.YEAR, 2000
    if left.word.startswith("two thousand") and right.kind is Kind.NUMBER:
        return Kind.YEAR, left.value + int(right.value)
    is_tens = left.kind is Kind.NUMBER and left.word.isalpha() and left.value >= 20
    is_ones = right.kind in (Kind.NUMBER, Kind.ORDINAL) and right.word.isalpha()
    if is_tens and is_ones and right.value < 10:
        return right.kind, int(left.value + right.value)
    return None


def _time_of(match: re.Match[str]) -> time:
    if match["bare_hour"]:
        hour, reach = int(match["bare_hour"]), _EVENING_REACH
        is_evening = _EVENING.search(match.string, match.start() - reach, match.end() + reach)
        return time(hour + 12 * (0 < hour < (12 if is_evening else _FIRST_MORNING_HOUR)))
    half = match["half"] or match["named_half"] or match["daytime"] or ""
    hour = _in_half(int(match["hour"] or 12), half)
    return time(hour % 24, int(match["minute"] or match["dotted"] or 0))


def _in_half(hour: int, half: str) -> int:
    is_afternoon = (
        half.startswith(("p", "вечера", "дня"))
        or (half.endswith("clock") and hour < _FIRST_MORNING_HOUR)
        or (half == "ночи" and hour in (10, 11))
    )
    if is_afternoon:
        return hour % 12 + 12
    return hour % 12 if half.startswith(("a", "ночи")) else hour
