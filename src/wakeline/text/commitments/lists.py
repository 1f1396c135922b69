"""The lines of a note: its checkboxes and action items, and the prose that is the writer's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from enum import Enum, auto

from wakeline.text.commitments.detection import verb_of
from wakeline.text.commitments.lexicon import NOT_NAMES
from wakeline.text.dates import find_window
from wakeline.text.sentences import sentences

_BULLET = r"\s*(?:[-*+•]|\d{1,3}[.)])\s+"
_MARGIN = rf"(?:{_BULLET}|\s*)"
_CHECKBOX = re.compile(rf"{_MARGIN}(?:\[(?P<mark>[ xXхХ/>-])\]|(?P<box>[☐☑☒✅]))\s+(?=\S)")
_LABEL = re.compile(
    rf"{_MARGIN}[*_]*(?:(?i:to[- ]?do|action(?: item)?|next step|reminder|задача|сделать)"
    r"[*_]*:[*_]*|TODO)\s+(?=\S)"
)
_LIST_HEADING = re.compile(
    r"[#*_\s]*(?:my |мои )?(?:to[- ]?dos?(?: list)?|action items?|actions|next steps|tasks"
    r"|follow[- ]?ups?|задачи|дела|список дел|(?:что |надо |нужно )?сделать|следующие шаги)"
    r"[*_:\s]*",
    re.I,
)
_ITEM = re.compile(_BULLET)
_FENCE = re.compile(r"\s*(?:```|~~~)")
_END_OF_OWN_WORDS = re.compile(
    r"-{2,} ?(?:original|forwarded|пересы?л|исходное)|begin forwarded|on .{8,120} wrote:$", re.I
)
_NAME = r"[A-ZА-ЯЁ][a-zа-яё]+(?: [A-ZА-ЯЁ][a-zа-яё]+)?"
_OWNER = re.compile(
    rf"[*_\[(]*(?:@(?P<handle>\w+)|(?P<name>{_NAME})[*_\])]*(?::| to | will | [-–—] ))"
    r"|.*(?:\(@|\b(?i:owner|assignee|ответственн\w+|исполнитель): ?@?)(?P<owner>\w+)"
)
_SPEAKER = re.compile(rf"(?:{_BULLET})?[*_]*(?:\[[\d: ]+\] )?(?P<name>{_NAME})[*_]*:")
_ADDRESSEE = re.compile(rf"(?:(?i:hi|hey|hello|привет),? )?(?:@(?P<handle>\w+)|(?P<name>{_NAME}),)")
_DATED = re.compile(r"(?:19|20)\d\d")


class Line(Enum):
    PROSE = auto()
    OPEN = auto()
    TICKED = auto()


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Line
    text: str
    day: date | None  # from the dated heading above it, as in a journal


def entries(text: str, written: datetime) -> Iterator[Entry]:
    """Quotations, code and what others say or own are left out."""
    day, in_list = None, False
    prose: list[str] = []
    for line in _own_lines(text):
        is_heading = line.startswith("#") and line.lstrip("#").startswith(" ")
        entry = _listed(line, in_list, day)
        if entry or is_heading:
            yield from _prose(prose, day)
        elif not _is_another(_SPEAKER.match(line)):
            prose.append(line)
        if entry and not _is_another(_OWNER.match(entry.text)):
            yield entry
        if is_heading:
            day = day_named(line.lstrip("# "), written) or day
        if line.strip() and not _ITEM.match(line):
            in_list = bool(_LIST_HEADING.fullmatch(line))
    yield from _prose(prose, day)


def day_named(title: str, written: datetime) -> date | None:
    """The day of a journal entry whose title is a full date, unless that is still to come."""
    window = find_window(title, written) if _DATED.search(title) else None
    if not window or window.since > written or (window.until - window.since).days > 1:
        return None
    return window.since.date()


def names_addressee(sentence: str) -> bool:
    """Whether it opens by calling somebody by name."""
    return _is_another(_ADDRESSEE.match(sentence))


def _own_lines(text: str) -> Iterator[str]:
    in_code = False
    for line in text.splitlines():
        if _END_OF_OWN_WORDS.match(line):
            return
        if _FENCE.match(line):
            in_code = not in_code
        elif not in_code and not line.lstrip().startswith((">", "<!--")):
            yield line


def _listed(line: str, in_list: bool, day: date | None) -> Entry | None:
    if box := _CHECKBOX.match(line):
        is_open = (box["mark"] or box["box"]) in " />☐"
        return Entry(Line.OPEN if is_open else Line.TICKED, line[box.end() :].strip(), day)
    if marker := _LABEL.match(line) or (in_list and _ITEM.match(line)):
        text = line[marker.end() :].strip()
        return Entry(Line.TICKED if text.startswith("~~") else Line.OPEN, text.strip("~"), day)
    return None


def _prose(lines: list[str], day: date | None) -> Iterator[Entry]:
    for sentence in sentences("\n".join(lines)):
        bullet = _ITEM.match(sentence)
        yield Entry(Line.PROSE, sentence[bullet.end() :] if bullet else sentence, day)
    lines.clear()


def _is_another(match: re.Match[str] | None) -> bool:
    name = next(filter(None, match.groupdict().values()), "") if match else ""
    first = name.partition(" ")[0].lower()
    return bool(name) and first not in NOT_NAMES and not verb_of(first)
