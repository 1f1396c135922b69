"""The seam between a source and its supervisor: what it declares, is given and yields."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, TypeVar, cast

from wakeline.core.errors import InvalidInput, WakelineError
from wakeline.core.options import Caption, NoOptions, options_of, read_options, refuse_unknown
from wakeline.core.projects import KnownProjects
from wakeline.core.records import Observation

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Gone:
    """The source no longer has this `ref`."""

    ref: str
    rewritten: bool = False  # the work was done all the same, so reports keep their line on it
    retracted: bool = False  # its author deleted it, so a copy that was imported goes too
    withheld: bool = False  # the user keeps it out, so agents lose the Facts that quote it


@dataclass(frozen=True, slots=True)
class Moved:
    """What had this `ref` now has another, and citations of it follow. Observe it there too."""

    ref: str
    to: str


@dataclass(frozen=True, slots=True)
class Gap:
    """A period that could not be observed. The reason holds no content."""

    start: datetime
    end: datetime
    reason: str


@dataclass(frozen=True, slots=True)
class Problem:
    """One file or record could not be read; the rest goes on.

    It stays listed until an Observation or `Gone` with the same `ref` arrives.
    """

    ref: str
    cause: str


class Omission(StrEnum):
    """Why a file or a folder is passed over on purpose."""

    FORMAT = "format"
    BULKY = "bulky"
    LOG = "log"
    EMPTY = "empty"
    SECRET = "secret"
    IGNORED = "ignored"
    HIDDEN = "hidden"
    GENERATED = "generated"
    COPY = "copy"
    DISCARDED = "discarded"
    LINK = "link"
    CLOUD = "cloud"

    @property
    def label(self) -> Caption:
        return _OMISSIONS[self]


_OMISSIONS = {
    Omission.FORMAT: Caption("in a format that is not read", "формат не читается"),
    Omission.BULKY: Caption("bulky data", "объёмные данные"),
    Omission.LOG: Caption("logs of programs", "журналы программ"),
    Omission.EMPTY: Caption("without text", "без текста"),
    Omission.SECRET: Caption("keys and secrets", "ключи и секреты"),
    Omission.IGNORED: Caption("by your ignore rules", "по вашим правилам исключения"),
    Omission.HIDDEN: Caption("hidden", "скрытые"),
    Omission.GENERATED: Caption("made by tools", "созданы программами"),
    Omission.COPY: Caption("backups and conflict copies", "резервные и конфликтующие копии"),
    Omission.DISCARDED: Caption("spam and deleted mail", "спам и удалённые письма"),
    Omission.LINK: Caption("links and special files", "ссылки и специальные файлы"),
    Omission.CLOUD: Caption("only in the cloud", "только в облаке"),
}


@dataclass(frozen=True, slots=True)
class LeftOut:
    """How many files and folders the source passes over in all, by reason."""

    counts: Mapping[Omission, int]


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """JSON state for the next run, stored in one transaction with all that came before it."""

    state: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Progress:
    """Work has begun or advanced. The source counts as pending until it has caught up."""

    done: int
    total: int
    only_old: bool = False  # what is left would not change a briefing
    words_first: bool = False  # much is left: let embedding and the rules wait until it is findable


@dataclass(frozen=True, slots=True)
class CaughtUp:
    """Store what came before now: the Collector is about to wait. Returning implies it."""

    lacks: str | None = None  # why it has nothing to read; the source shows as failed meanwhile


@dataclass(frozen=True, slots=True)
class Flush:
    """Store what came before now: something slow is next."""


Record = Observation | Gone | Moved | Gap | Problem | LeftOut | Checkpoint  # what is stored
Event = Record | Progress | CaughtUp | Flush


def checkpointed(events: Iterable[Event], checkpoint: Callable[[], Checkpoint]) -> Iterator[Event]:
    """Ends with a Checkpoint even if the server fails, which keeps the place and any rate limit."""
    try:
        yield from events
    except WakelineError:
        yield checkpoint()
        raise
    yield checkpoint()


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    """All that a Collector is given. It must return soon after `stop` is set."""

    location: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    state: Mapping[str, Any] = field(default_factory=dict)  # the last Checkpoint
    known: Callable[[], dict[str, str]] = dict  # each stored `ref` with its `version`
    problems: Callable[[], list[str]] = list  # the `ref` of each listed Problem
    quoted: Callable[[], list[str]] = list  # each `ref` of any source that left, and is quoted
    projects: Callable[[], list[str]] = list  # the names of the known projects
    known_projects: KnownProjects = field(default_factory=KnownProjects)
    secret: str | None = None  # a token or password, kept with the store's key
    home: str = ""  # Wakeline's own folder, which is never read back
    stop: threading.Event = field(default_factory=threading.Event)
    log: Callable[[str, str], None] = lambda event, detail: None  # the Activity Log: no content

    def options_as(self, declared: type[T]) -> T:
        """The user's options, as an instance of the dataclass that the source declares."""
        return cast("T", read_options(declared, self.options))

    @property
    def me(self) -> list[str]:
        """The names and addresses that the user goes by."""
        names = self.options.get("me") or []
        return [names] if isinstance(names, str) else list(names)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Something on this machine that could be connected."""

    kind: str
    location: str
    description: str


class Keeping(StrEnum):
    """How long a source's Items stay."""

    MIRRORED = "mirrored"  # as long as the source has them
    PASSIVE = "passive"  # as long as retention allows
    DELIBERATE = "deliberate"  # read once, on purpose; they stay until forgotten


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceKind:
    """All that Wakeline knows of one kind of source. Help, forms and docs follow from it."""

    label: Caption
    about: Caption  # what it reads, in a few words
    collect: Callable[[Run], Iterable[Event]]
    keeping: Keeping = Keeping.PASSIVE
    open_to_agents: bool = False  # if so, its pool decides; if not, the user must open it too
    options: type = NoOptions  # a dataclass; a Caption in `Annotated` describes a field
    every: float = 5  # seconds from a Collector's return to its next run
    location: Caption | None = None  # what its location is, if it takes one
    needs_location: bool = False
    locate: Callable[[str], str] = str  # checks a location, and gives it in its one spelling
    secret: Caption | None = None  # what its token or password is, if it takes one
    needs_secret: Callable[[Mapping[str, Any]], bool] = lambda options: False  # to be added at all
    pools: tuple[str, ...] = ()  # those that it fills, so that opening it can tell of closed ones
    suggest: Callable[[], Iterable[Suggestion]] = list
    left_out: Callable[[Run], Mapping[str, Omission]] | None = None  # names what `LeftOut` counts
    is_offered: bool = True  # by the web app; not where it cannot work on this system
    captures: bool = False  # it records the screen or sound, so a restore does not start it

    def __post_init__(self) -> None:
        """A faulty declaration fails as its plugin loads, and not in the middle of a page."""
        captions = (self.label, self.about, *filter(None, (self.location, self.secret)))
        if not all(isinstance(each, Caption) for each in captions):
            raise TypeError("label, about, location and secret are each a Caption")
        options_of(self.options)

    def checked_location(self, location: str | None) -> str:
        if location and not self.location:
            raise InvalidInput(f"{self.label.en} takes no location.")
        if self.location and self.needs_location and not location:
            raise InvalidInput(f"{self.label.en} needs a location. {self.location.en}.")
        try:
            return self.locate(location or "")
        except (RuntimeError, ValueError):  # an unknown ~user, a loop of links, a NUL
            raise InvalidInput("That location leads nowhere.") from None

    @property
    def option_names(self) -> list[str]:
        """Every source takes `me`, the user's names in it, beside those that it declares."""
        return [*(each.name for each in options_of(self.options)), "me"]

    def check_options(self, given: Mapping[str, Any]) -> None:
        refuse_unknown("option", given, self.option_names)
        read_options(self.options, given)
