"""Chats saved as text, taken apart into messages.

No product is known by name. A chat is a text in which one layout of a time and a speaker keeps
opening lines, and in which those speakers talk as people do.
"""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import PurePath
from typing import NamedTuple

from wakeline.core.clock import local
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import MessageData
from wakeline.core.records import Kind, Observation
from wakeline.language.commitments.owners import is_a_person
from wakeline.language.journals import stated_time
from wakeline.language.languages import PROSE, language_of
from wakeline.sources.documents import chat_times
from wakeline.sources.documents.chat_times import STAMP
from wakeline.sources.identity import User, author

SERVICE = "chat"
OPENING_CHARACTERS = 20_000  # by which a text is judged
HEADING_LINES, HEADING_CHARACTERS = 6, 3_000  # a title or a notice may come before the first time
LEAST_HEADS = 0.1  # the share of lines that open a message
MOST_MACHINE_TALK = 0.3
LEAST_TALK = 0.03
LEAST_SPACED_TALK = 0.1  # any line of a diary has a first word, so more is asked of that layout
LONGEST_NAME = 4  # words
TOO_FEW_TO_TELL = 30  # so many messages need not ask anything


class _Layout:
    """Compiled at its first use, since all of them take a quarter of a second."""

    def __init__(self, template: str) -> None:
        self._template = template

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        name = r"(?P<name>(?:~ ?)?[^\s:=\[\]<>|*#(){}/-][^:=\[\]<>\t\n]{0,59}?)"
        nick = r"[ @+%&~•]?(?P<name>[^\s<>:*#=(-][^\s<>:]{0,39})"
        return re.compile(
            self._template.format(stamp=rf"[\[(]?{STAMP}[\])]?", name=name, nick=nick)
        )


_BRACKETED_NICK = _Layout(r"{stamp}\s*\w?<{nick}>(?:\s|$)")  # the letter is an avatar's
_TABBED = _Layout(r"{stamp} ?\t ?{name}:?\t")
_LAYOUTS = (
    _BRACKETED_NICK,
    _TABBED,
    _Layout(r"{stamp}(?: [-–]|[,:])?\s+{name} ?[:：](?:\s|$)"),
    _Layout(r"{stamp}(?: \|)? +{nick} +[|│](?: |$)"),
    _Layout(r"{stamp} [\[(]{name}[\])]:?(?: |$)"),
    _Layout(r"\[{name}\] {stamp}:?(?: |$)"),
    _Layout(r"(?:> )?\**{name}\**,? (?=[\[(]){stamp}\**:?(?: |$)"),
    _Layout(r"\**{name}\**(?: [—–·-]|,)? +(?:\w+ at )?{stamp}:?$"),
    _Layout(r"{stamp} {name}(?:\(\d+\)|<\S+>)?$"),
)
_AFTER_A_SPACE = r"{stamp} (?P<name>%s[^\W\d_]\S*(?<![:,])) "  # with room for longer names
_SPACED = _Layout(_AFTER_A_SPACE % "")
_STAMPED = _Layout(r"{stamp}(?:\s+|$)")
_BLOCK = lazy_regex(r"(?:\A\n?|(?<=\n\n))(?:[^\W\d][\w-]*: .*(?:\n|\Z))+(?=\n|\Z)")
_SENDER = lazy_regex(r"(?im)^(?:from|sender|от|отправитель): (?P<name>.+?)(?: [(<].*[)>])? *$")
_SUBJECT = lazy_regex(r"(?im)^(?:subject|тема):")
_QUOTED_BLOCK = lazy_regex(r"(?m)^(?:> \w+: .*\n){2}(?:>.*\n)*")  # the message that is answered
_EDITS = lazy_regex(r"(?m)^(?:\| \w+: .*\n){2}(?:\|.*\n)*")  # its versions, the latest first
_HAS_CLOCK = lazy_regex(r"\d[:.][0-5]\d(?!\d)")
_INVISIBLE = str.maketrans("\xa0\u202f\u2009", "   ", "\ufeff\u200e\u200f\u202a\u202c\r")
_COLOUR = lazy_regex(r"\x1b\[[\d;]*m|\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x1f]")  # terminals, IRC
_NOTICE = lazy_regex(r"[-=*<>—→←⇐↔•ⓘ]\W*\s|\S+ → \S+$")  # a join, a quit, a change of name
_UNTIMED_NOTICE = lazy_regex(r"[-=*<>!]{3} \S")  # and no bullet of a note
_ACTION = lazy_regex(r"\w?[*—]\s+[@•]?(?P<name>\S+) (?!\(|has (?:joined|left|quit)|is now known)")
_ADDRESSED = lazy_regex(r"^(\S+)[:,] |(?<!\w)@(\S*\w)")
_SENT_TO = lazy_regex(r"From +(.+?)(?: +[Tt]o +.+)?")  # as meeting programs name the speaker
_AWAY = lazy_regex(r"(?<=\w)(?:[_`]+|\|.*|\[m\])$")  # `ann_` and `ann|lunch` are `ann`
_ONESELF = frozenset({"me", "you", "я", "вы"})
_PLACEHOLDER = lazy_regex(r"<[^<>]{1,40}>|\[[^\[\]]{1,20}\]|\w+ omitted|null")
_MACHINE = lazy_regex(
    r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|CRITICAL|FATAL)\b|\b\w+=[^\s=]|\b0x[\da-f]"
    r"|\b(?:\d{1,3}\.){3}\d|(?<!\S)(?:/[\w.-]+){2}|\w\[\d+\]|\|.*\|"
)
_LEVELS = frozenset({"trace", "debug", "info", "notice", "warn", "warning", "error", "fatal"})
_TALK = lazy_regex(
    r"[?？؟¿\U0001f300-\U0001faff]|[:;]-?[()DP](?!\w)|\)\)|ㅋ"
    r"|\b(?i:you|your|thanks|ты|тебе|тебя|вы|вам|спасибо)\b"
)
_ADDRESS = lazy_regex(r"\w+://\S+")
_COPY_NUMBER = lazy_regex(r" ?\(\d+\)$")


class _Head(NamedTuple):
    """What opens a line: a time, with or without a speaker."""

    date: str
    clock: str
    name: str
    rest: str

    @classmethod
    def of(cls, found: re.Match[str]) -> "_Head":
        name = found.groupdict().get("name", "").strip("~ ").lstrip("@")
        if sent := _SENT_TO.fullmatch(name):
            name = sent[1]
        rest = found.string[found.end() :].strip()
        return cls(found["date"] or found["date_after"] or "", found["clock"], name, rest)


@dataclass(slots=True)
class _Turn:
    key: str
    name: str
    at: datetime
    lines: list[str] = field(default_factory=list)


def _lines(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", _COLOUR.sub("", text)).translate(_INVISIBLE)
    if _SENDER.search(text):
        text = _without_header_blocks(text)
    return [line.rstrip() for line in text.removesuffix("\n").split("\n")]


def _without_header_blocks(text: str) -> str:
    """A paragraph of `Label: value` lines that gives a time becomes the line `Speaker [time]`."""

    def head(block: re.Match[str]) -> str:
        values = (line.partition(": ")[2].strip() for line in block[0].split("\n"))
        stamp, sender = (
            next(filter(_STAMPED.pattern.fullmatch, values), ""),
            _SENDER.search(block[0]),
        )
        if not stamp or _SUBJECT.search(block[0]):  # that is mail
            return block[0]
        return f"{sender['name']} [{stamp}]\n" if sender else ""

    def latest(versions: re.Match[str]) -> str:
        unmarked = re.sub(r"(?m)^\| ?", "", versions[0])
        return next(filter(None, _BLOCK.split(unmarked)), "")

    if (plain := _BLOCK.sub(head, text)) == text:
        return text
    title = _BLOCK.match(plain)
    return _QUOTED_BLOCK.sub("", _EDITS.sub(latest, plain[title.end() if title else 0 :]))


def _spaced_layout(text: str) -> _Layout:
    """Only a space ends the name, so it is as long as what its lines keep having in common."""
    after = defaultdict[str, Counter[str]](Counter)
    for line in _lines(text):
        if found := _SPACED.pattern.match(line):
            words = line[found.start("name") :].split(" ", LONGEST_NAME)
            for count in range(1, len(words)):
                is_last = count + 1 == len(words)  # so it is the message
                after[" ".join(words[:count])]["" if is_last else words[count]] += 1

    def whole(name: str) -> Iterator[str]:
        words = after.get(name, Counter())
        is_repeated = words and min(words.values()) > len(words)
        if is_repeated and all(len(it) > 1 and not it[0].islower() for it in words):
            for word in words:
                yield from whole(f"{name} {word}")
        elif " " in name:
            yield re.escape(name)

    names = "".join(f"{name}|" for first in after if " " not in first for name in whole(first))
    return _Layout(_AFTER_A_SPACE % names.replace("{", "{{").replace("}", "}}"))


def _rows(lines: Sequence[str], layout: _Layout, join: int) -> Iterator[_Head | str]:
    """A time alone on its line has its speaker below it (`join` is 1) or above it (-1)."""
    pairs = zip(lines, [*lines[1:], ""], strict=True)
    for line, below in pairs:
        alone, other = (line, below) if join > 0 else (below, line)
        is_split = join and len(other) < 80 and _STAMPED.pattern.fullmatch(alone.strip())
        if is_split and (found := layout.pattern.match(f"{line.strip()} {below.strip()}")):
            next(pairs, None)
            yield _Head.of(found)
        elif _HAS_CLOCK.search(line, 0, 100) and (
            found := _STAMPED.pattern.fullmatch(line)
            or layout.pattern.match(line)
            or _STAMPED.pattern.match(line)
        ):
            yield _Head.of(found)
        else:
            yield line


class _Shape(NamedTuple):
    layout: _Layout
    join: int
    names_stand_alone: bool = False  # on a line of their own, above all that they say


def _shape_of(path: str, text: str) -> _Shape | None:
    if language_of(path) not in (None, *PROSE):
        return None
    opening = text[:HEADING_CHARACTERS].split("\n")
    heading = [line for line in opening if line.strip() and not _UNTIMED_NOTICE.match(line)]
    if not any(_HAS_CLOCK.search(line, 0, 100) for line in heading[: HEADING_LINES + 1]):
        return None
    lines = _lines(text[:OPENING_CHARACTERS])
    is_split = any(_STAMPED.pattern.fullmatch(line.strip()) for line in lines)
    shapes = [_Shape(it, join) for it in _LAYOUTS for join in ((0, 1, -1) if is_split else (0,))]
    spaced = _Shape(_SPACED, 0)
    readings = {it: [*_rows(lines, it.layout, it.join)] for it in (*shapes, spaced)}
    best = max(shapes, key=lambda it: _fit(it, readings[it]))
    is_spaced = _fit(spaced, readings[spaced]) > _fit(best, readings[best])
    if is_spaced and _if_chat(spaced, readings[spaced]):
        return _Shape(_spaced_layout(text), 0)
    return _if_chat(best, readings[best])


def _if_chat(shape: _Shape, reading: list[_Head | str]) -> _Shape | None:
    rows = [it for it in reading if isinstance(it, _Head) or (it and not _UNTIMED_NOTICE.match(it))]
    heads = [row for row in rows if isinstance(row, _Head) and row.name]
    is_timed = [isinstance(row, _Head) for row in rows]
    if len(heads) < 2 or not any(is_timed[:HEADING_LINES]):
        return None
    if sum(is_timed) < LEAST_HEADS * len(rows) or 2 * len(_speaking(rows)) < len(heads):
        return None
    alone = 2 * sum(not head.rest for head in heads) > len(heads) or shape.join > 0
    said = [_said(row, below) for row, below in zip(rows, [*rows[1:], ""], strict=True)]
    is_chat = _are_people(shape.layout, heads, [*filter(None, said)], sum(is_timed))
    return shape._replace(names_stand_alone=alone) if is_chat else None


def _fit(shape: _Shape, rows: Iterable[_Head | str]) -> float:
    """How often a speaker comes again. Other layouts may take the words after `<ann>` for one."""
    names = _speaking(rows)
    weight = {_BRACKETED_NICK: 3, _SPACED: 0.75}.get(shape.layout, 1)
    return (2 * len(names) - len(set(names))) * weight


def _speaking(rows: Iterable[_Head | str]) -> list[str]:
    """The name of each head that has words, on its line or below it."""
    return [
        row.name
        for row, below in pairwise([*filter(None, rows), ""])
        if isinstance(row, _Head) and row.name
        if row.rest or isinstance(below, str) or not below.name
    ]


def _said(row: _Head | str, below: _Head | str) -> str:
    if not (isinstance(row, _Head) and row.name):
        return ""
    words = row.rest or (below if isinstance(below, str) else below.rest)
    return f"{row.name} {_ADDRESS.sub('', words[:300])}"


def _are_people(layout: _Layout, heads: list[_Head], said: list[str], timed: int) -> bool:
    """Not the parts of a program, the columns of a table or the headings of a diary."""
    names = [head.name for head in heads]
    by_machine = sum(
        name.lower() in _LEVELS or bool(_MACHINE.search(words))
        for name, words in zip(names, said, strict=True)
    )
    if by_machine > MOST_MACHINE_TALK * len(said):
        return False
    talk = sum(bool(_TALK.search(words)) for words in said) / len(said)
    talks, speakers, turns = talk >= LEAST_TALK, len(set(names)), len(list(groupby(names)))
    if layout is _SPACED:
        are_names = all(is_a_person(it) for it, _ in Counter(names).most_common(2))
        are_few = speakers <= 1 + len(heads) ** 0.5 and not _count_from_zero(heads)
        return talk >= LEAST_SPACED_TALK and are_names and are_few and turns > speakers > 1
    is_excused = talks or len(heads) < TOO_FEW_TO_TELL
    if layout is _BRACKETED_NICK:
        return is_excused
    is_dated = all(head.date for head in heads)
    if _count_from_zero(heads) and layout is not _TABBED:
        return False  # a transcript, whose sentences run on from line to line
    if len(heads) > 8 and (2 * speakers > len(heads) + 40 or speakers == len(heads)):
        return False
    if 3 * len(heads) < timed and len(heads) < TOO_FEW_TO_TELL:
        return False
    is_named = is_dated and not any(name.islower() for name in names)
    is_somebody = speakers > 1 or names[0].casefold() in _ONESELF or is_a_person(names[0])
    if is_named and is_excused and is_somebody:
        return True
    return talks and (turns > speakers > 1)


def _count_from_zero(heads: Sequence[_Head]) -> bool:
    """Whether the times are those since a meeting began."""
    return not heads[0].date and bool(re.fullmatch(r"0:\d\d|00?:\d\d:\d\d|00:00", heads[0].clock))


def is_chat_log(path: str, text: str) -> bool:
    return _shape_of(path, text) is not None


class ChatLog:
    """One file's messages. It remembers where it stands, so that it can be given what is added."""

    @classmethod
    def of(cls, path: str, text: str, saved: datetime) -> "ChatLog | None":
        shape = _shape_of(path, text)
        return cls(path, text, saved, shape) if shape else None

    def __init__(self, path: str, text: str, saved: datetime, shape: _Shape) -> None:
        self._path, self._shape, self._saved = path, shape, saved
        self._unread = list(_rows(_lines(text), shape.layout, shape.join))
        heads = [row for row in self._unread if isinstance(row, _Head)]
        self._names = {head.name for head in heads} - {""}
        self._has_headings = 2 * sum(bool(head.date) for head in heads) < len(heads)
        dates = [*filter(None, map(self._date_in, self._unread))]
        has_halves = any(head.clock[-1].isalpha() for head in heads)
        self._order = chat_times.order_of(dates, has_halves, saved.date())
        file = PurePath(path)
        names = (file.as_posix(), file.parent.as_posix())
        named = next(filter(None, (stated_time("", name, saved) for name in names)), None)
        self.is_dated = bool(dates or named)
        self._day = self._first_day(named.at.date() if named else None)
        self._clock: time | None = None
        self._is_on_dial = False  # whether the last time could be that of a twelve-hour clock
        self._began = None
        if _count_from_zero(heads) and shape.layout is _TABBED:
            length = chat_times.elapsed(heads[-1].clock)
            self._began = named.at if named and named.at != saved else saved - length
        self._heading = ""
        self._counts: Counter[str] = Counter()
        self._turn: _Turn | None = None
        self._speaker = ""

    @cached_property
    def title(self) -> str:
        """WhatsApp calls every file `_chat.txt`, and a day alone says little."""
        path = PurePath(self._path)
        is_telling = not path.stem.startswith("_") and any(map(str.isalpha, path.stem))
        folder = path.parent.name.removesuffix(".zip")
        return _COPY_NUMBER.sub("", path.stem if is_telling else folder or path.stem)

    def messages(self, user: User, added: str = "") -> Iterator[Observation]:
        """Those not given yet. The last one comes again, since `added` may continue it."""
        rows, self._unread = self._unread, []
        if added:
            rows += _rows(_lines(added), self._shape.layout, self._shape.join)
            self._names |= {row.name for row in rows if isinstance(row, _Head)} - {""}
        own = self._own_names(user)
        for turn in self._turns(rows):
            text = "\n".join(turn.lines).strip()
            if text and not _PLACEHOLDER.fullmatch(text):
                yield self._message(turn, text, own)

    def _turns(self, rows: Iterable[_Head | str]) -> Iterator[_Turn]:
        for row in rows:
            written = self._date_in(row)
            if isinstance(row, str) and not written:
                self._continue(row)
                continue
            if self._turn:
                yield self._turn
            self._turn = None
            if written and written != self._heading:
                day = chat_times.day_of(written, self._order, self._saved.date())
                self._heading, self._day, self._clock = written, day or self._day, None
            if isinstance(row, _Head):
                self._begin(row)
        if self._turn:
            yield self._turn

    def _continue(self, line: str) -> None:
        """What stands before the first speaker, or after a notice, is nobody's that is known."""
        if not self._turn and line:
            self._open("", self._speaker if self._shape.names_stand_alone else "")
        if self._turn:
            self._turn.lines.append(line)

    def _begin(self, head: _Head) -> None:
        if clock := chat_times.clock_of(head.clock):
            was_on_dial, self._is_on_dial = self._is_on_dial, chat_times.is_on_dial(head.clock)
            if self._clock and was_on_dial and self._is_on_dial:
                clock = chat_times.next_on_dial(self._clock, clock)
            if not head.date and self._clock and chat_times.has_passed_midnight(self._clock, clock):
                self._day += timedelta(days=1)
            self._clock = clock
        name, words = head.name, head.rest
        if name:
            self._speaker = name
            is_full_name = self._shape.names_stand_alone and self._shape.layout is _BRACKETED_NICK
            words = "" if is_full_name else words
        elif (action := _ACTION.match(words)) and action["name"] in self._names:
            name, words = action["name"], words[action.start("name") :]
        elif not self._shape.names_stand_alone or _NOTICE.match(words):
            return
        self._open(head.clock, name or self._speaker).lines.append(words)

    def _open(self, clock: str, name: str) -> _Turn:
        """Its key holds when the file grows, loses other messages or is read in another order."""
        identity = f"{self._heading} {clock} {name}"
        self._counts[identity] += 1
        key = hashlib.sha256(f"{identity} {self._counts[identity]}".encode(errors="replace"))
        at = datetime.combine(self._day, self._clock or self._first_clock)
        if self._began:
            at = self._began + (at - datetime.combine(self._day, time()))
        self._turn = _Turn(key.hexdigest()[:16], name, local(at))
        return self._turn

    def _date_in(self, row: _Head | str) -> str | None:
        if isinstance(row, _Head):
            return row.date
        return chat_times.day_heading(row) if self._has_headings else None

    def _first_day(self, named: date | None) -> date:
        """Of what comes before any date: the name's, or counted back from the first known."""
        clocks, known = [], None
        for row in self._unread:
            if isinstance(row, _Head) and (clock := chat_times.clock_of(row.clock)):
                clocks.append(clock)
            if written := self._date_in(row):
                known = chat_times.day_of(written, self._order, self._saved.date())
                is_next_day = isinstance(row, str) and bool(clocks)  # "--- Day changed"
                known = known and known - timedelta(days=is_next_day)
                break
        self._first_clock = clocks[0] if clocks else time()
        if not (known or named):
            clocks.append(self._saved.time())
        last = known or self._saved.date()
        return named or last - timedelta(days=chat_times.midnights_among(clocks))

    def _own_names(self, user: User) -> set[str]:
        """Else the one that the program calls "Me", or whom a chat of two is not named after."""
        own = {name for name in self._names if user.goes_by(name, _AWAY.sub("", name))}
        if own or self._shape.layout is _BRACKETED_NICK:  # on IRC anybody may call themselves so
            return own
        others = {name for name in self._names if not self.title.endswith(f" {name}")}
        is_direct = len(self._names) == 2 and len(others) == 1
        oneself = {name for name in self._names if name.casefold() in _ONESELF}
        return oneself or (others if is_direct else set())

    def _message(self, turn: _Turn, text: str, own: set[str]) -> Observation:
        def named(name: str) -> str:
            return author(_AWAY.sub("", name), name in own)

        addressed = (a or b for a, b in _ADDRESSED.findall(text))
        to = [*dict.fromkeys(named(name) for name in addressed if name in self._names)]
        chat = hashlib.sha256(self._path.encode(errors="replace"))
        return Observation(
            ref=f"{self._path}#{turn.key}",
            kind=Kind.MESSAGE,
            pool="messages",
            title=self.title,
            text=text,
            at=turn.at,
            author=named(turn.name),
            thread=f"{SERVICE}:{chat.hexdigest()[:16]}",
            data=MessageData(service=SERVICE, direct=len(self._names) == 2, to=to),
        )
