"""What each kind of Item and each predicate keeps in its `data`, as types over the stored JSON.

Write one as `data=CommandData(exit_code=1)`, and read it as `item.as_command.exit_code`.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from types import MappingProxyType
from typing import Generic, Protocol, Self, TypedDict, TypeVar, dataclass_transform


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Payload(Mapping[str, object]):
    """Only the fields that are given are stored. One that is absent or null reads as its default.

    Adding a field therefore needs no migration.
    """

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    def __getitem__(self, key: str) -> object:
        return vars(self)[key]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def updated(self, fields: Self) -> Self:
        return type(self)(**{**self, **fields})

    def filled(self) -> Self:
        """Without the fields that are empty."""
        return type(self)(**{key: value for key, value in self.items() if value})

    def __or__(self, later: Mapping[str, object]) -> dict[str, object]:
        return {**self, **later}

    def __ror__(self, earlier: Mapping[str, object]) -> dict[str, object]:
        """`data | TodoData(due=…)` lays these fields over others."""
        return {**earlier, **self}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"


class HasData(Protocol):
    @property
    def data(self) -> Mapping[str, object]: ...


P = TypeVar("P", bound=Payload)


class View(Generic[P]):
    """A property that reads its owner's `data` as one Payload."""

    def __init__(self, payload: type[P]) -> None:
        self._payload = payload

    def __get__(self, owner: HasData, _: type) -> P:
        view, data = object.__new__(self._payload), dict(owner.data)
        has_nulls = None in data.values()
        view.__dict__ = {k: it for k, it in data.items() if it is not None} if has_nulls else data
        return view


class FileData(Payload):
    """Of a file, a document or a note."""

    path: str = ""  # within its project
    language: str | None = None
    format: str = ""
    lines: int = 0
    edited: bool | None = None  # by the user, and not merely checked out or downloaded
    borrowed: bool = False  # it lies in a clone of somebody else's project
    private: bool = False  # kept from agents; any kind of Item may say so
    open: Sequence[int] = ()  # the lines with an unchecked box or a TODO
    tags: Sequence[str] = ()
    links: Sequence[str] = ()
    aliases: Sequence[str] = ()
    properties: Mapping[str, object] = MappingProxyType({})  # the rest of its front matter
    revision: int = 0  # of a note
    hash: str = ""  # the commit that an old version was taken from
    context_type: str = ""  # as another memory tool had classed it


class ProjectData(Payload):
    path: str = ""
    remote: str | None = None
    summary: str = ""
    languages: Mapping[str, int] = MappingProxyType({})  # lines of each
    topics: Sequence[str] = ()
    borrowed: bool = False


class WorktreeData(Payload):
    path: str = ""
    branch: str | None = None
    uncommitted: Sequence[str] = ()  # the first few paths
    changed: int = 0  # how many there are
    unpushed: int = 0
    unfinished: str | None = None  # a rebase or a merge that was left halfway


class FileChange(TypedDict):
    path: str
    added: int
    removed: int


class CommitData(Payload):
    hash: str = ""
    merge: bool = False
    applied: float | None = None  # when the user committed it, if somebody else wrote it
    files: Sequence[FileChange] = ()
    languages: Mapping[str, int] = MappingProxyType({})  # lines changed in each


class ReleaseData(Payload):
    """Of a git tag."""

    tag: str = ""
    hash: str = ""  # of its commit
    version: str = ""  # the number in the tag, if it has one
    prerelease: bool = False


class PageData(Payload):
    url: str = ""
    bookmarked: bool = False
    published: str | None = None
    byline: str | None = None
    site: str | None = None


class MessageData(Payload):
    service: str | None = None
    to: Sequence[str] = ()
    cc: Sequence[str] = ()
    direct: bool | None = None  # between two people; None if its source does not say
    pinned: bool = False
    mentions_user: bool = False
    assistant: bool = False  # a model wrote it
    reply: str | None = None  # never stored: how the user answered it, as hindsight found
    reply_id: str = ""
    stranger: bool = False  # never stored: the user has no dealings with its sender
    answers: str = ""  # never stored: who wrote the mail to a list that it answers
    # Of mail:
    sender: str = ""  # the author's address
    addresses: Mapping[str, str] = MappingProxyType({})  # each with the name used for it here
    attachments: Sequence[str] = ()
    message_id: str = ""  # a hash of it
    references: Sequence[str] = ()  # the first mail of its thread and the one it answers, likewise
    bulk: bool = False  # it went to a list or a crowd, or is automated
    automated: bool = False  # a program wrote it
    quoted: bool = False  # it is known only from a mail that quotes or forwards it
    depth: int = 0  # how many messages down it stands in that mail
    undated: bool = False  # its time is that of the mail that quotes it


class EventData(Payload):
    all_day: bool = False
    location: str | None = None
    attendees: Sequence[str] = ()
    calendar: str | None = None
    end: str | None = None  # ISO 8601
    timing: Mapping[str, object] | None = None  # the rule by which it repeats


class TaskData(Payload):
    due: str | None = None  # ISO 8601
    done: bool = False
    url: str | None = None
    calendar: str | None = None
    urgency: str | None = None
    assignee: str | None = None
    reason: str | None = None  # "review" for one that its author waits for


class CommandData(Payload):
    cwd: str | None = None
    exit_code: int | None = None  # a shell's history file does not have it
    seconds: float | None = None


class WindowData(Payload):
    """Of a stretch of focus, or of what a screen showed. The Item's title is the window's."""

    app: str | None = None
    language: str | None = None
    url: str | None = None
    entities: Sequence[str] = ()


class SpeechData(Payload):
    stream: str = ""  # "microphone" or "system-audio"
    language: str | None = None
    entities: Sequence[str] = ()


class ItemViews:
    """An Item of another kind reads as the defaults."""

    __slots__ = ()

    as_file = View(FileData)
    as_project = View(ProjectData)
    as_worktree = View(WorktreeData)
    as_commit = View(CommitData)
    as_release = View(ReleaseData)
    as_page = View(PageData)
    as_message = View(MessageData)
    as_event = View(EventData)
    as_task = View(TaskData)
    as_command = View(CommandData)
    as_window = View(WindowData)
    as_speech = View(SpeechData)


class Rewording(TypedDict):
    terms: list[str]
    verb: str


class TodoData(Payload):
    """Times are ISO 8601."""

    due: str | None = None
    written: str | None = None
    urgency: str | None = None
    assignee: str | None = None
    verb: str = ""
    reason: str = ""  # why it is a todo
    asked_by: str | None = None
    awaited: bool = False  # the user asked it of somebody else
    about: str = ""  # the subject of the mail or the name of the chat in which it came up
    place: str | None = None  # the window in which it was seen
    standing: bool = False  # its source shows the same words again and again
    commit: str = ""  # the id of the commit that may have finished it
    reported: bool = False  # these words say that it was done
    shown_done: bool = False  # the newest evidence says that it was done
    said_in: str = ""  # the id of the commit that promised it
    void_without: str = ""  # the id of the other message that this reading needs
    # The user's or an agent's later changes:
    edited: Rewording | None = None
    snoozed_until: str | None = None
    reopened: str | None = None
    done_by: str | None = None  # the agent that says so

    @property
    def due_at(self) -> datetime | None:
        return _moment(self.due)

    @property
    def written_at(self) -> datetime | None:
        return _moment(self.written)

    @property
    def wakes_at(self) -> datetime | None:
        return _moment(self.snoozed_until)

    @property
    def reopened_at(self) -> datetime | None:
        return _moment(self.reopened)


def _moment(written: str | None) -> datetime | None:
    return datetime.fromisoformat(written) if written else None


class ValueData(Payload):
    """What it takes to tell whether two values differ."""

    measure: str = ""  # date, number, owner, choice, version or licence
    # A date:
    days: Sequence[str] = ()  # the first and the last
    clock: str | None = None
    has_year: bool = False
    # A number:
    amount: str = ""
    unit: str = ""
    of: Sequence[str] | None = None  # what it counts
    actor: Sequence[str] = ()  # who asks or offers it
    # An owner or a choice:
    words: Sequence[str] = ()
    sounds: Sequence[str] = ()
    purposes: Sequence[str] = ()
    family: str | None = None
    option: str | None = None
    among_others: bool = False


class StatementData(ValueData):
    thread: str = ""  # the mail thread outside which its subject may mean another thing
    is_change: bool = False  # its words say that the value is a new one
    holds_until: float | None = None  # the end of the time that it is about, if its words show it


class PreferenceData(ValueData):
    """Also of a remembered answer that is a matter of taste, which has the stance alone."""

    stance: str = ""  # prefers, avoids, allergy or diet
    exclusive: bool = False  # it rules out the other options
    about: Sequence[str] = ()
    over: Sequence[str] = ()  # the option that it is preferred to


class HabitData(Payload):
    stance: str = "prefers"
    needs: int = 1  # how many votes it takes before it is shown
    purpose: str | None = None


class RuleData(Payload):
    needs: int = 1  # how many sources it takes before it is shown
    session: str = ""  # the thread in which it was said
    retracts: bool = False  # it takes a rule back, and is never shown itself


class ClaimViews:
    """A Claim or an Assertion of another predicate reads as the defaults."""

    __slots__ = ()

    as_todo = View(TodoData)
    as_statement = View(StatementData)
    as_preference = View(PreferenceData)
    as_habit = View(HabitData)
    as_rule = View(RuleData)
