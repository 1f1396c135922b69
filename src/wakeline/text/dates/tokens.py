"""Text as a row of tokens, with times of day set apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import time
from typing import Any

from wakeline.text.dates.vocabulary import EXPANSIONS, FILLERS, WORDS

_DAY_PART = r"[ap]\.?m\b\.?|утра|вечера|ночи|o'?clock"
_TOKEN = re.compile(
    rf"""
      (?P<name>`[^`\n]*`|(?:https?://|www\.)\S+)
    | (?P<clock>(?P<hour>[012]?\d)
        (?: :(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)\s?(?P<half>{_DAY_PART}|дня)?
          | (?:\.(?P<dotted>[0-5]\d))?\s?(?:час(?:а|ов|ам)?\s)?(?P<named_half>{_DAY_PART})
          | \sчас(?:а|ов|ам)?\s(?P<daytime>дня)))
    | (?:(?<=\bat\ )|(?<=\bв\ )|(?<=\bк\ ))(?P<bare_hour>[01]?\d|2[0-3])
        (?:\sчас(?:а|ов|ам)\b|(?=[.,!?]?$|[.,!?]\s|\s(?:on|tomorrow|today|tonight)\b))
    | (?P<noon>(?:noon|midday|полдень|полудн[яю])\b)
    | (?P<amount>\d\d?(?:\.5\s?|)(?=(?:days?|weeks?|wks?|months?|years?|hours?|hrs?|mins?)\b))
    | (?!\d{{4}}[-/](?:1[3-9]|[23]\d))
      (?P<numeric>\d{{1,4}}(?P<mark>[-./])\d{{1,2}}(?:(?P=mark)\d{{1,4}})?|20\d{{6}})
        (?:t(?=\d\d:)|(?:\s?г\b\.?)?(?![\w%]|[-./]\w))
    | (?P<ordinal>\d\d?)(?:st|nd|rd|th|-?(?:о?го|о?му|о?е)|-[йяюм]|\sчисл[аоу])(?:\sчисл[аоу])?\b
    | (?P<packed>(?P<packed_day>\d\d?)(?P<packed_month>[a-z]{{3,9}})(?P<packed_year>\d{{4}})\b)
    | (?P<number>\d{{1,4}}(?:\.5(?=\s))?)(?:\s?г\b\.?|(?![\w%]|[.:]\d))
    | (?P<word>[\#$@]?\w+(?:[.@]\w+|(?<=\d):\d+)*)(?:'s\b)?
    | \S
    """,
    re.VERBOSE,
)
_FIRST_MORNING_HOUR = 8  # "at 5" is in the afternoon
_EVENING = re.compile("tonight|evening|вечер")
_AFTERNOON = ("p", "в", "д")
_FIRST_WORDS = frozenset(phrase.split()[0] for phrase in WORDS if " " in phrase)
_PLAIN = str.maketrans({"ё": "е", "Ё": "е", "’": "'", "–": "-", "İ": "i"})


@dataclass(frozen=True, slots=True)
class Token:
    kind: str
    value: Any
    word: str
    start: int
    end: int


def tokenize(text: str) -> tuple[list[Token], list[Token]]:
    """The tokens that may form a date, and the times of day."""
    row: list[Token] = []
    clocks: list[Token] = []
    for token in _lex(text.translate(_PLAIN).lower()):
        if token.kind == "T":
            clocks.append(token)
        elif token.word == "." and row and row[-1].kind in "MWS" and _is_short(row[-1].word):
            continue  # the dot of an abbreviation
        elif token.word not in FILLERS:
            joined = _joined(row[-1], token) if row else None
            row[len(row) - bool(joined) :] = [joined or token]
    return row, clocks


def _is_short(word: str) -> bool:
    return len(word) <= 4 and word not in ("this", "next", "last", "past", "это")


def _lex(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        word = match["word"] or match[0]
        for kind, value in _meanings(match):
            yield Token(kind, value, word, *match.span())


def _meanings(match: re.Match[str]) -> list[tuple[str, Any]]:
    if word := match["word"]:
        return [WORDS.get(part, ("x", None)) for part in EXPANSIONS.get(word, word).split()]
    if match["clock"] or match["noon"]:
        return [("T", _clock(match))]
    if match["bare_hour"]:
        hour = int(match["bare_hour"])
        around = match.string[max(0, match.start() - 20) : match.end() + 20]
        morning = 12 if _EVENING.search(around) else _FIRST_MORNING_HOUR
        return [("T", time(hour + 12 * (0 < hour < morning)))]
    if match["numeric"]:
        return [("D", match["numeric"])]
    if match["ordinal"]:
        return [("O", int(match["ordinal"]))]
    if match["packed"] and (month := WORDS.get(match["packed_month"])):
        return [("N", int(match["packed_day"])), month, ("Y", int(match["packed_year"]))]
    if digits := match["number"] or match["amount"]:
        number = float(digits)
        return [("Y", int(number)) if 1900 <= number < 2100 else ("N", number)]
    return [("x", None)]


def _clock(match: re.Match[str]) -> time:
    hour = int(match["hour"] or 12)
    half = match["half"] or match["named_half"] or match["daytime"] or ""
    if half.startswith(_AFTERNOON) or (half.startswith("o") and hour < _FIRST_MORNING_HOUR):
        hour = hour % 12 + 12
    elif half == "ночи" and hour in (10, 11):
        hour += 12
    elif half.startswith(("a", "н")):
        hour %= 12
    return time(hour % 24, int(match["minute"] or match["dotted"] or 0))


def _joined(left: Token, right: Token) -> Token | None:
    """One token for "twenty third", "business days" or "two thousand and five"."""
    phrase = f"{left.word} {right.word}"
    if left.word.partition(" ")[0] in _FIRST_WORDS and phrase in WORDS:
        return Token(*WORDS[phrase], phrase, left.start, right.end)
    if left.kind == "O" and right.word in ("числа", "число", "числу"):
        return Token("O", left.value, phrase, left.start, right.end)
    if phrase in ("two thousand", "two thousand and"):
        return Token("Y", 2000, phrase, left.start, right.end)
    if left.word.startswith("two thousand") and right.kind == "N":
        return Token("Y", left.value + int(right.value), phrase, left.start, right.end)
    is_tens = left.kind == "N" and left.word.isalpha() and left.value >= 20
    if is_tens and right.kind in "NO" and right.word.isalpha() and right.value < 10:
        return Token(right.kind, left.value + right.value, phrase, left.start, right.end)
    return None
