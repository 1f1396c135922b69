"""Whose task a line of meeting minutes is: "Ann to book the room", "Order badges (Sam)"."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from wakeline.core.patterns import lazy_regex
from wakeline.language.commitments import morphology
from wakeline.language.commitments.detection import is_errand, plain_form, verb_of
from wakeline.language.commitments.lexicon import phrases
from wakeline.language.commitments.voices import NAME, is_name
from wakeline.language.markdown import BULLET

IsUser = Callable[[str], bool]

_PERSON = rf"(?:@\w+(?:[.-]\w+)*|{NAME})"
_PEOPLE = rf"(?P<names>{_PERSON}(?:(?:, ?| and | и | ?[&/+] ?){_PERSON}){{0,9}})"
_LEADING = lazy_regex(
    rf"[*_\[(]*{_PEOPLE}[*_\])]*"
    r"(?:(?P<marker>:[*_]* *| [-–—] | will | should "
    r"| (?:needs |has |agreed |is (?:going )?)?to (?!the\b|my\b)(?=[a-z]))| )"
)
_LABELLED = lazy_regex(
    r"(?:\((?=@)|\b(?i:(?:owner|assignee|ответственн\w+|исполнитель)(?::| [-–—])|отв[.:]+) ?)"
    r"(?P<names>@?\w+)"
)
_TRAILING = lazy_regex(
    rf"(?: [(\[]+| [-–—→] | -> |\w (?!(?:to|with|for|from|of)\b)\w+ (?=@)){_PEOPLE}[)\].]*$"
)
# A name in lower case, where an owner's may stand: "ann: …", "(ann) …", "ann will …", "… (ann)".
_HANDLE = lazy_regex(
    r"^[a-z][\w-]+(?=(?: ?[/,&+] ?\w+)*: )|(?<=\()[a-z][\w-]+(?=(?: ?[/,&+] ?\w+)*\))"
    r"|(?:^|(?<=-- ))[a-z][\w-]+(?= (?:will|to) [a-z])"
)
# What a chair types for the bot that keeps a chat's minutes: "#action ann to book the room".
_MINUTED = lazy_regex(r"^(?:#action|\[action\]) +(?P<first>@?[\w-]+)", re.I)
_MANY = 4  # people
_HEADING = lazy_regex(rf"(?:#+ )?[*_]*(?P<name>{_PERSON})[*_:]*\s*")
_LIST_MARK = lazy_regex(rf"^{BULLET}(?:\[.\] )?")
_ATTENDEES = lazy_regex(rf"[#*_ -]*{phrases('attendees')}[*_]*(?::|\s*$)", re.I)
_AGENDA = lazy_regex(r"[#*_ ]*(?:agenda|повестка)\b", re.I)
_EVERYBODY = lazy_regex(phrases("everybody"))
_TOPIC = lazy_regex(phrases("topics"))
_COLUMNS = [lazy_regex(phrases(f"{column}_column")) for column in ("owner", "task", "due")]
_STATUS_DONE = lazy_regex(phrases("done"))


def nobody(_name: str) -> bool:
    return False


@dataclass(frozen=True, slots=True)
class Share:
    """The user's part in a task."""

    task: str  # without the user's name in front
    is_assigned: bool  # to the user by name, as opposed to nobody


@dataclass(frozen=True)
class Owners:
    """The people of one text."""

    lines: list[str]
    is_user: IsUser

    def share_in(self, task: str) -> Share | None:
        """None if the task is only somebody else's, or is blank."""
        marked = _HANDLE.sub(lambda word: "@" * self._is_handle(word) + word[0], task)
        leading = _LEADING.match(marked)
        names = self._leading_names(leading) if leading else []
        if leading and len(names) == 1 and self.is_user(names[0]):
            rest = marked[leading.end() :].lstrip("-–—: ")
            return Share(rest, is_assigned=True) if rest else None
        names = names or self._closing_names(marked)
        if any(map(self.is_user, names)):
            return Share(task, is_assigned=True)
        is_anybodys = not names or any(_EVERYBODY.fullmatch(plain_form(name)) for name in names)
        return Share(task, is_assigned=False) if is_anybodys else None

    @cached_property
    def are_many(self) -> bool:
        return len(self._present | self._handles) >= _MANY

    @cached_property
    def are_meeting(self) -> bool:
        return self.are_many or any(map(_AGENDA.match, self.lines))

    def errand_in(self, line: str) -> str | None:
        """The task that a line of prose gives the user by name."""
        mark = _LIST_MARK.match(line)
        task = line[mark.end() if mark else 0 :].strip()
        share = self.share_in(task) if _LEADING.match(task) else None
        if not share or share.task == task:
            return None
        return share.task if is_errand(share.task) or _starts_as_anothers_deed(share.task) else None

    def spelt_out(self) -> Iterator[str]:
        """The lines, with an owner from a heading or a table's column put before each task."""
        owner = ""
        for line in _tables_as_lists(self.lines):
            mark = _LIST_MARK.match(line)
            if line.strip() and not mark:
                heading = _HEADING.fullmatch(line)
                owner = heading["name"] if heading and self._is_known(heading["name"]) else ""
                yield "" if owner and self.is_user(owner) else _MINUTED.sub(_as_action, line)
            elif owner and mark and not _is_marked(_LEADING.match(line, mark.end())):
                yield f"{mark[0]}{owner}: {line[mark.end() :]}"
            else:
                yield line

    def _leading_names(self, leading: re.Match[str]) -> list[str]:
        names = _names_in(leading)
        if _is_marked(leading):
            return [name for name in names if is_a_person(name) or self._is_known(name)]
        # «Олегу позвонить» is a call to Oleg, unless he was at the meeting.
        task = leading.string[leading.end() :]
        if _starts_as_anothers_deed(task):
            return [name for name in names if is_a_person(name)]
        return [name for name in names if is_errand(task) and self._is_known(name)]

    def _closing_names(self, task: str) -> list[str]:
        if labelled := _LABELLED.search(task):
            return [name for name in [labelled["names"]] if is_a_person(name)]
        trailing = _TRAILING.search(task)  # "(Sam)", but not "(Amazon)"
        return [name for name in _names_in(trailing) if self._is_known(name)] if trailing else []

    def _is_known(self, name: str) -> bool:
        return is_name(name) and (_first_name(name) in self._present or self.is_user(name))

    def _is_handle(self, match: re.Match[str]) -> bool:
        """Where people go by handles, so does whoever is named only once."""
        word, is_doer = match[0], match.string.startswith(" will ", match.end())
        is_known = is_doer or word in self._handles or word in self._present
        return is_a_person(word) and (is_known or len(self._handles) > 1 or self.is_user(word))

    @cached_property
    def _handles(self) -> set[str]:
        """Those that come again, as a topic seldom does."""
        bare = (_LIST_MARK.sub("", line, count=1).strip() for line in self.lines)
        counts = Counter(word for line in bare for word in _HANDLE.findall(line))
        return {word for word, count in counts.items() if count > 1 and is_a_person(word)}

    @cached_property
    def _present(self) -> set[str]:
        """The attendees, and whoever has a task under their name."""
        names = []
        for line, below in pairwise([*filter(str.strip, self.lines), ""]):
            mark = _LIST_MARK.match(line)
            if attendees := _ATTENDEES.match(line):
                listed = line[attendees.end() :].strip("*_ ") or below
                names += re.findall(rf"{_PERSON}|\b[a-z]\w+(?=,|$)", listed)
            elif mark and (leading := _LEADING.match(line, mark.end())) and _is_marked(leading):
                names += filter(is_a_person, _names_in(leading))
        return set(map(_first_name, names))


def _as_action(minuted: re.Match[str]) -> str:
    first = minuted["first"].removeprefix("@")
    return f"Action: {first}" if verb_of(first) else f"Action: @{first}"


def _is_marked(leading: re.Match[str] | None) -> bool:
    return bool(leading and (leading["marker"] or leading["names"].startswith("@")))


def _names_in(match: re.Match[str]) -> list[str]:
    return re.findall(_PERSON, match["names"])


def is_a_person(name: str) -> bool:
    """As opposed to a topic: "Dentist: book a visit"."""
    word = plain_form(name.removeprefix("@").split()[0])
    if not is_name(word):
        return False
    return not _TOPIC.fullmatch(word) if word.isascii() else morphology.may_be_name(word)


def _first_name(name: str) -> str:
    word = plain_form(name.removeprefix("@").split()[0])
    return word if word.isascii() else morphology.nominative(word)


def _starts_as_anothers_deed(task: str) -> bool:
    """«Борис обновит сертификаты»"""
    word = plain_form(task.partition(" ")[0])
    return not word.isascii() and morphology.is_anothers_deed(word)


def _tables_as_lists(lines: Iterable[str]) -> Iterator[str]:
    """A table that has columns for a task and its owner becomes checkboxes."""
    header: list[str] = []
    for line in lines:
        is_row = line.lstrip().startswith("|")
        cells = [cell.strip("*_ ") for cell in line.strip().strip("|").split("|")] if is_row else []
        if not (header and cells):
            header = [plain_form(cell) for cell in cells]
            yield line
            continue
        row = list(zip(header, cells, strict=False))
        owner, task, due = (
            next((cell for title, cell in row if column.fullmatch(title)), "")
            for column in _COLUMNS
        )
        if task and re.fullmatch(_PEOPLE, owner):
            is_done = any(_STATUS_DONE.fullmatch(plain_form(cell)) for cell in cells)
            yield f"- [{'x' if is_done else ' '}] {owner}: {task}" + (f" ({due})" if due else "")
        else:
            yield line
