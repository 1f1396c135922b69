"""Tasks as notes mark them: checkboxes, and the keywords of Logseq and org-mode, with deadlines."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from wakeline.core.patterns import lazy_regex
from wakeline.language.dates import END_OF_DAY
from wakeline.language.markdown import BULLET
from wakeline.language.sentences import sentences

LINES_BELOW = 8  # in which a task may go on, or state its deadline

_CHECKBOX = lazy_regex(
    rf"(?:{BULLET}|\s*)(?:\[(?P<mark>[ xXхХ/>-])\]|(?P<box>[☐☑☒✅]))\s+(?P<text>\S.*)"
)
_OPEN_MARKS = " />☐"  # also "in progress" and "put off"
_CANCELLED = lazy_regex(r"[\W\d]*?(?:\[-\]|CANCELL?ED\b)")
_STATES = dict.fromkeys(["DONE", "CANCELED", "CANCELLED"], False) | dict.fromkeys(
    ["TODO", "DOING", "NOW", "LATER", "NEXT", "WAIT", "WAITING", "STARTED", "IN-PROGRESS"], True
)
_DECLARED_STATES = lazy_regex(r"^#\+(?:SEQ_|TYP_)?TODO:(.*)", re.MULTILINE | re.IGNORECASE)
_OUTLINED = lazy_regex(r"(?:\*+|[ \t]*-)[ \t]+(?P<state>[A-ZА-ЯЁ][\w-]+)[ \t]+(?P<text>\S.*)")
_NEW_BLOCK = lazy_regex(rf"{BULLET}|\*+ |#|\s*$")
_DAY = r"(?P<day>\d{4}-\d\d-\d\d)"
# The first of these that a task has is its deadline.
_DEADLINES = [
    lazy_regex(rf"(?:{marks})\ufe0f? *{_DAY}(?:(?: [^\W\d]+\.?)? (?P<time>\d\d?:\d\d))?")
    for marks in ("DEADLINE: *<|[📅📆🗓]|due::", "SCHEDULED: *<|[⏳⌛]|scheduled::")
]
_BOOKKEEPING = lazy_regex(
    r"[📅📆🗓⏳⌛🛫➕✅❌]\ufe0f? *\d{4}-\d\d-\d\d|(?:DEADLINE|SCHEDULED|CLOSED): *[<\[][^>\]]*[>\]]"
    r"|[\[(]\w+:: [^\[\]()]*[\])]|\[#[B-Z]\]|\[\d*(?:/\d*|%)\]|(?<!\S)(?::[\w@:]+:|\^[\w-]+)\s*$"
)
_PROPERTY = lazy_regex(r"\s*(?:[\w-]+::|:\w+:|[A-Z]+: )")


class Task(NamedTuple):
    text: str
    is_open: bool
    due: datetime | None = None  # without a zone
    lines: int = 1  # that its words take


def _checkbox_in(line: str) -> Task | None:
    box = _CHECKBOX.match(line)
    return Task(box["text"].strip(), (box["mark"] or box["box"]) in _OPEN_MARKS) if box else None


def tasks_in(lines: list[str]) -> dict[int, Task]:
    """By the index of the line on which each begins."""
    states, found = _STATES | dict(_declared_states("\n".join(lines))), {}
    for number, line in enumerate(lines):
        task = _checkbox_in(line)
        if not task and (outlined := _OUTLINED.match(line)) and outlined["state"] in states:
            task = Task(outlined["text"], states[outlined["state"]])
        if task:
            following = lines[number + 1 : number + 1 + LINES_BELOW]
            below = list(takewhile(lambda each: not _NEW_BLOCK.match(each), following))
            found[number] = _completed(task, line, below)
    return found


def without_undone(text: str) -> str:
    """Without its open and cancelled tasks, and with the finished ones in plain words."""
    lines = text.split("\n")
    for at, task in reversed(tasks_in(lines).items()):
        is_undone = task.is_open or _CANCELLED.match(lines[at])
        lines[at : at + task.lines] = [] if is_undone else [f"- {task.text}"]
    return "\n".join(lines)


def _declared_states(text: str) -> Iterator[tuple[str, bool]]:
    """`#+TODO: PLAN(p) ASKED | BOUGHT`. Without a bar, only the last is closed."""
    for declared in _DECLARED_STATES.findall(text):
        words = re.sub(r"\(\S*\)", "", declared).split()
        closed_from = words.index("|") if "|" in words else len(words) - 1
        yield from ((word, at < closed_from) for at, word in enumerate(words))


def _completed(task: Task, line: str, below: list[str]) -> Task:
    """With the rest of its sentence and its deadline, and without the marks that tools add."""
    wrapped = list(takewhile(lambda each: each[0].isspace() and not _PROPERTY.match(each), below))
    while wrapped and len(sentences("\n".join([line, *wrapped]))) > len(sentences(line)):
        wrapped.pop()
    text = " ".join(_BOOKKEEPING.sub("", " ".join([task.text, *wrapped])).split())
    return Task(
        text or task.text, task.is_open, _deadline("\n".join([line, *below])), 1 + len(wrapped)
    )


def _deadline(text: str) -> datetime | None:
    for found in filter(None, (pattern.search(text) for pattern in _DEADLINES)):
        with suppress(ValueError):
            clock = found["time"].zfill(5) if found["time"] else END_OF_DAY.isoformat()
            return datetime.fromisoformat(f"{found['day']}T{clock}")
    return None
