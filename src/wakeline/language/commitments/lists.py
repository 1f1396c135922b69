"""The lines of a note: its checkboxes and action items, and the prose that is the writer's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum, auto
from itertools import groupby

from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments import voices
from wakeline.language.commitments.detection import deed_in, is_errand, plain_form
from wakeline.language.commitments.lexicon import phrases
from wakeline.language.commitments.owners import IsUser, Owners, nobody
from wakeline.language.dates import in_zone_of, without_deadline
from wakeline.language.markdown import BULLET
from wakeline.language.parts import Part, parts
from wakeline.language.sentences import sentences
from wakeline.language.speakers import without_labels
from wakeline.language.tasks import Task, tasks_in

_ITEM = lazy_regex(BULLET)
_LABEL = lazy_regex(
    rf"(?:{BULLET}|\s*)[*_]*(?:(?i:to[- ]?do|action(?: item)?|next step|reminder|задача|сделать"
    r"|(?:reminder|note) to (?:my)?self)"
    r"[*_]*:[*_]*|TODO)\s+(?=\S)"
)
_HEADING = lazy_regex(r"#+ ")
_TASKS_FOLLOW = lazy_regex(phrases("tasks_follow"))
_NO_TASK = lazy_regex(phrases("no_task"))
_IMPERSONAL = lazy_regex(r"(?:(?!\b(?:i|me|my)\b)[^а-я])*", re.I)
_LONGEST_LEAD_IN = 80


class Line(Enum):
    PROSE = auto()
    OPEN = auto()
    TICKED = auto()


@dataclass(frozen=True, slots=True)
class NoteLine:
    kind: Line
    text: str
    written: datetime  # the day of its entry, as in a journal, or else when the text was saved
    lead_in: str = ""  # the line that opens its list of tasks, and may give them a deadline
    is_assigned: bool = False  # to the user, by name
    due: datetime | None = None  # as a tool has marked it
    part: Part | None = None  # of the text, if it is prose
    is_bullet: bool = False


def entries(
    text: str, saved: datetime, is_user: IsUser = nobody, name: str = ""
) -> Iterator[NoteLine]:
    """Quotations, code and what others say or own are left out."""
    text = "\n".join(text.splitlines())
    owners = Owners(list(voices.own_lines(text)), is_user)
    lines = list(owners.spelt_out())
    tasks, settings = tasks_in(lines), _parts_by_line(text, name, saved)
    lead_in, first_item, task_ends = "", "", 0
    for part, numbers in groupby(range(len(lines)), settings.__getitem__):
        written = part.at if part.at and part.is_firm else saved
        is_others = part.speaker and not is_user(part.speaker)
        prose: list[str] = []
        for number in numbers:
            line, following = (
                lines[number],
                next(filter(str.strip, lines[number + 1 : number + 3]), ""),
            )
            if number < task_ends:
                continue
            if line.strip() and not _is_under(lead_in, line):
                lead_in = line if _is_under(line, following) and _opens_tasks(line, saved) else ""
                first_item = following
            task, opener = tasks.get(number), "" if _is_detail(line, first_item) else lead_in
            entry = None if line == lead_in else _listed(line, task, written, opener)
            if entry or _HEADING.match(line) or (lead_in and line == lead_in):
                yield from _prose(prose, written, owners, part)
                prose = []
            else:
                prose.append(line)
            share = entry and owners.share_in(entry.text)
            # In a meeting of many, a bullet with no owner is seldom the note-taker's.
            is_anybodys = is_others or (owners.are_many and not task)
            if entry and share and (share.is_assigned or not is_anybodys):
                yield replace(entry, text=share.task, is_assigned=share.is_assigned)
            task_ends = number + (task.lines if task else 1)
        yield from _prose(prose, written, owners, part)


def _parts_by_line(text: str, name: str, saved: datetime) -> list[Part]:
    found = parts(text, name, saved)
    by_line = [part for part in found for _ in range(text.count("\n", part.start, part.stop))]
    return [*by_line, found[-1]]


def _is_under(lead_in: str, line: str) -> bool:
    """In an outline the lead-in is itself a bullet, and its list is indented."""
    is_deeper = _indent(line) > _indent(lead_in)
    return bool(lead_in and _ITEM.match(line)) and (is_deeper or not _ITEM.match(lead_in))


def _is_detail(line: str, first_item: str) -> bool:
    """A remark that is indented below a task."""
    return _indent(line) > _indent(first_item) and not is_errand(_ITEM.sub("", line, count=1))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _opens_tasks(line: str, written: datetime) -> bool:
    """As "## Action items" does, "Plan for tomorrow" or "By Friday I will:"."""
    if len(line) > _LONGEST_LEAD_IN:
        return False
    words = line.strip("#*_:[]- \t")
    wordings = (words, without_deadline(words, written))
    return any(_TASKS_FOLLOW.fullmatch(plain_form(each).strip(",: ")) for each in wordings)


def _listed(line: str, task: Task | None, written: datetime, lead_in: str) -> NoteLine | None:
    if task:
        due = task.due and in_zone_of(written, task.due.date(), task.due.time())
        kind = Line.OPEN if task.is_open else Line.TICKED
        return NoteLine(kind, task.text, written, lead_in, due=due)
    if marker := _LABEL.match(line) or (lead_in and _ITEM.match(line)):
        text = line[marker.end() :].strip()
        is_done = text.startswith("~~") or (deed_in(text) and not is_errand(text))
        kind = Line.TICKED if is_done else Line.OPEN
        if not _NO_TASK.match(plain_form(text)):
            return NoteLine(kind, text.strip("~"), written, lead_in)
    return None


def _prose(lines: list[str], written: datetime, owners: Owners, part: Part) -> Iterator[NoteLine]:
    if part.speaker and not owners.is_user(part.speaker):
        return
    said = []
    for line in voices.own_prose(lines, owners.is_user):
        if errand := owners.errand_in(line):
            yield NoteLine(Line.OPEN, errand, written, is_assigned=True)
        said.append("" if errand else voices.without_speaker(line))
    for sentence in sentences(without_labels("\n".join(said), part.speaker)):
        # In the minutes' own voice, "need to…" and "we will…" are the whole meeting's.
        if owners.are_meeting and not part.speaker and _IMPERSONAL.fullmatch(sentence):
            continue
        bullet = _ITEM.match(sentence)
        text = sentence[bullet.end() :] if bullet else sentence
        yield NoteLine(Line.PROSE, text, written, part=part, is_bullet=bool(bullet))
