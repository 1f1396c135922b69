"""What Wakeline noticed, before and after it is stored. Every datetime carries a zone."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import ItemViews
from wakeline.core.pools import BY_POOL

ME = "me"
_KEY_IN_FILE = lazy_regex(r"#[0-9a-f]{16}(?=#|$)")
NOTES = "notes"  # the source of every note's Item
OWN_REF = "added:"  # before a hash, for a text that was added without a `ref`
MAIL = "mail"  # a message's `service`
SECTION_BREAK = "\f"
SIGNATURE, SMALL_PRINT = NOT_PROSE = ("signature", "small print")  # labels of a mail's sections


class Kind(StrEnum):
    """What an Observation is. `payloads.py` has the `data` of each."""

    FILE = "file"
    DOCUMENT = "document"
    NOTE = "note"
    PROJECT = "project"
    WORKTREE = "worktree"
    COMMIT = "commit"
    RELEASE = "release"
    PAGE = "page"
    MESSAGE = "message"
    EVENT = "event"
    TASK = "task"
    COMMAND = "command"
    FOCUS = "focus"
    SCREEN = "screen"
    SPEECH = "speech"


def holder_of(ref: str) -> str:
    """The file that a `ref` comes from. One that holds many Items has them as `path#key`."""
    return _KEY_IN_FILE.split(ref, 1)[0] if "#" in ref else ref


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation(ItemViews):
    """Something a Collector noticed.

    `ref` is its identity. The same `ref` with the same content is a sighting, which may push
    `until` later; with other content it supersedes what was stored.
    """

    ref: str
    kind: Kind
    pool: str
    text: str
    title: str = ""
    at: datetime | None = None  # event time; the record time stands in when it is unknown
    until: datetime | None = None
    author: str | None = None
    thread: str | None = None
    project: str | None = None
    root: str | None = None  # the project's folder; intake turns it into a unique name
    sections: tuple[str, ...] = ()  # a label ("page 2") for each SECTION_BREAK-separated part
    data: Mapping[str, object] = field(default_factory=dict)
    id: str | None = None  # only for what keeps its identity when its `ref` changes
    key: str | None = None  # its identity, where `ref` does not tell it apart; it is never stored
    version: str = ""  # a cheap fingerprint, handed back so that unchanged input is not reread
    quotes: tuple["Observation", ...] = ()  # of a mail: the messages that it quotes or forwards


@dataclass(frozen=True, slots=True)
class Position:
    """Where a passage lies in the text that `show` gives, in characters."""

    start: int
    stop: int
    locator: str | None  # "line 12" or "page 2"
    line: int | None


@dataclass(frozen=True, slots=True)
class Citation:
    id: str
    ref: str
    title: str
    at: datetime
    pool: str
    position: Position | None = None  # of the passage, if it is cited for one


@dataclass(frozen=True, slots=True, kw_only=True)
class Item(ItemViews):
    """A stored Observation, redacted, with its sightings."""

    id: str  # outlives edits and renames, so that a citation does
    seq: int  # rises with each stored Observation and is never reused; watermarks count it
    source: str
    ref: str
    kind: Kind
    pool: str
    title: str
    text: str
    at: datetime
    until: datetime | None
    author: str | None
    thread: str | None
    project: str | None
    sections: tuple[str, ...]
    data: Mapping[str, object]
    recorded_at: datetime
    last_seen: datetime
    times_seen: int
    place: str = BY_POOL  # see core/pools.py

    @property
    def citation(self) -> Citation:
        return Citation(self.id, self.ref, self.title, self.at, self.pool)

    def position(self, start: int, stop: int) -> Position:
        if self.sections:
            section = min(self.text.count(SECTION_BREAK, 0, start), len(self.sections) - 1)
            return Position(start, stop, self.sections[section], None)
        if not self.as_file.path and self.pool != "code":
            return Position(start, stop, None, None)
        line = self.text.count("\n", 0, start) + 1
        return Position(start, stop, f"line {line}", line)

    @property
    def is_own_words(self) -> bool:
        """Whether the user wrote or said this, as opposed to reading or receiving it."""
        return self.author == ME or (self.author is None and self.pool == "notes")

    @property
    def is_reduced(self) -> bool:
        """Screen and speech that were captured, as opposed to imported, have loose stems."""
        return self.kind in (Kind.SCREEN, Kind.SPEECH) and SECTION_BREAK in self.text

    @property
    def readable_text(self) -> str:
        """Screen and speech keep a few sentences and then loose stems, which are for search."""
        if not set(NOT_PROSE).isdisjoint(self.sections):  # and so is a mail's signature
            sections = zip(self.sections, self.text.split(SECTION_BREAK), strict=False)
            return SECTION_BREAK.join(text for label, text in sections if label not in NOT_PROSE)
        return self.text.partition(SECTION_BREAK)[0] if self.is_reduced else self.text

    @property
    def subject(self) -> str:
        """The title, or else the first line."""
        return self.title or self.text.partition("\n")[0]


class Removal(StrEnum):
    """Why an Item leaves the store, which decides what becomes of all that rests on it."""

    SUPERSEDED = "superseded"  # a new Item with the same id follows in the same transaction
    GONE = "gone"  # its source no longer has it
    EVICTED = "evicted"
    FORGOTTEN = "forgotten"
