"""Days that come round every week: "on Mondays and Fridays", «по выходным»."""

from dataclasses import dataclass

from wakeline.language.dates.kinds import Kind
from wakeline.language.dates.periods import SATURDAY
from wakeline.language.dates.tokens import Token, tokenize

_DAYS_OF = {"workday": range(SATURDAY), "weekend": range(SATURDAY, 7)}
_EVERY = ("every", "each", "кажд")
_CUES = frozenset({"on", "at", "over", "during", "по", "в"})
_JOINERS = frozenset({"and", "or", "и", "или"})
_PLURAL = ("days", "ends", "ам", "ям", "ым", "дни")


@dataclass(frozen=True, slots=True)
class Weekdays:
    days: frozenset[int]  # Monday is 0
    span: tuple[int, int]  # the words that said it, with their preposition


def find_weekdays(text: str) -> Weekdays | None:
    """A single "on Monday" or «в выходные» is one period, for `find_window` to read."""
    tokens = tokenize(text)[0]
    for at, cue in enumerate(tokens):
        is_every = cue.word.startswith(_EVERY)
        if not (is_every or cue.word in _CUES):
            continue
        days: set[int] = set()
        end = cue.end
        for token in tokens[at + 1 :]:
            is_any = text[end : token.start].strip().lower() == "a"  # "on a Sunday"
            if (named := _days(token)) and (is_every or is_any or token.word.endswith(_PLURAL)):
                days.update(named)
                end = token.end
            elif not (days and token.word in _JOINERS | _CUES):
                break
        if days:
            return Weekdays(frozenset(days), (cue.start, end))
    return None


def _days(token: Token) -> range:
    if token.kind in (Kind.WEEKDAY, Kind.WEEKDAYS):
        return range(token.value, token.value + 1)
    return _DAYS_OF.get(token.value, range(0)) if token.kind is Kind.UNIT else range(0)
