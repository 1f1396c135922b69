"""All that a plugin may import. `docs/plugins.md` is the tutorial.

A package names its parts in the entry point groups `wakeline.sources`, `wakeline.importers`,
`wakeline.store_importers`, `wakeline.rules`, `wakeline.questions`, `wakeline.steps` and
`wakeline.answer_hooks`.
"""

import json
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wakeline.answers.words import words_of
from wakeline.core.answer import Column, Findings, Row, Table, distinct
from wakeline.core.assertions import Assertion, Claim, ContextType, Predicate, Role, Trust
from wakeline.core.caches import forgettable
from wakeline.core.clock import now
from wakeline.core.collecting import (
    CaughtUp,
    Checkpoint,
    Event,
    Flush,
    Gap,
    Gone,
    Keeping,
    LeftOut,
    Moved,
    Omission,
    Problem,
    Progress,
    Run,
    SourceKind,
    Suggestion,
    checkpointed,
)
from wakeline.core.errors import (
    InvalidInput,
    NotFound,
    TooLarge,
    Unauthorized,
    Unavailable,
    Unreadable,
    WakelineError,
)
from wakeline.core.faults import describe as describe_error
from wakeline.core.network import LOOPBACK_HOSTS, Reply, fetch, server_address
from wakeline.core.options import Caption
from wakeline.core.payloads import (
    CommandData,
    EventData,
    FileData,
    MessageData,
    PageData,
    ProjectData,
    TaskData,
    TodoData,
)
from wakeline.core.records import ME, Citation, Item, Kind, Observation
from wakeline.core.text import cite, joined
from wakeline.core.workers import Worker
from wakeline.extract.lexicon import meaning as terms_of
from wakeline.extract.rule import Rule
from wakeline.language.dates import find_window
from wakeline.language.decoding import decode
from wakeline.language.issues import issue_thread
from wakeline.language.packaged import packaged_toml
from wakeline.language.phrasing import Phrasebook, Voice, one_line
from wakeline.language.secrets import redact
from wakeline.language.sentences import sentences
from wakeline.language.terms import terms
from wakeline.sources.exports.chats import Chat, paragraphs
from wakeline.sources.exports.export import Export, File, Head, Importer, Surroundings
from wakeline.sources.foreign import MALFORMED, existing, moment_of, query
from wakeline.sources.identity import User, author, git_identity
from wakeline.sources.other_tools import (
    ImportedNote,
    StoreContents,
    StoreImporter,
    database_with,
    id_from,
    table_rows,
    text_in,
)

if TYPE_CHECKING:
    from wakeline.answers.context import Context
    from wakeline.answers.hooks import AnswerHooks
    from wakeline.answers.kinds import QuestionKind
    from wakeline.answers.navigator.slots import Slots
    from wakeline.answers.plan import Step, StepKind, StepText
    from wakeline.answers.views.page import Page
    from wakeline.core.network.imap import ImapAccount, ImapFolder, ImapSession
    from wakeline.sources.documents.mail.message import read_mail
    from wakeline.sources.documents.mail.stores import is_discarded_folder, is_sent_folder

# These bring the store, the models or the readers, which most sources in a worker do without.
_WHEN_USED = {
    "AnswerHooks": "answers.hooks",
    "Context": "answers.context",
    "Page": "answers.views.page",
    "QuestionKind": "answers.kinds",
    "Slots": "answers.navigator.slots",
    **dict.fromkeys(("Step", "StepKind", "StepText"), "answers.plan"),
    **dict.fromkeys(("ImapAccount", "ImapFolder", "ImapSession"), "core.network.imap"),
    "read_mail": "sources.documents.mail.message",
    **dict.fromkeys(("is_discarded_folder", "is_sent_folder"), "sources.documents.mail.stores"),
}

__all__ = [
    "LOOPBACK_HOSTS",
    "MALFORMED",
    "ME",
    "AnswerHooks",
    "Assertion",
    "Caption",
    "CaughtUp",
    "Chat",
    "Checkpoint",
    "Citation",
    "Claim",
    "Column",
    "CommandData",
    "Context",
    "ContextType",
    "Event",
    "EventData",
    "Export",
    "FileData",
    "Findings",
    "Flush",
    "Gap",
    "Gone",
    "Head",
    "ImapAccount",
    "ImapFolder",
    "ImapSession",
    "ImportedNote",
    "Importer",
    "InvalidInput",
    "Item",
    "Keeping",
    "Kind",
    "LeftOut",
    "MessageData",
    "Moved",
    "NotFound",
    "Observation",
    "Omission",
    "Page",
    "PageData",
    "Phrasebook",
    "Predicate",
    "Problem",
    "Progress",
    "ProjectData",
    "QuestionKind",
    "Reply",
    "Role",
    "Row",
    "Rule",
    "Run",
    "Slots",
    "SourceKind",
    "Step",
    "StepKind",
    "StepText",
    "StoreContents",
    "StoreImporter",
    "Suggestion",
    "Table",
    "TaskData",
    "TodoData",
    "TooLarge",
    "Trial",
    "Trust",
    "Unauthorized",
    "Unavailable",
    "Unreadable",
    "Voice",
    "WakelineError",
    "Worker",
    "author",
    "checkpointed",
    "cite",
    "database_with",
    "decode",
    "describe_error",
    "distinct",
    "existing",
    "fetch",
    "find_window",
    "forgettable",
    "git_identity",
    "id_from",
    "is_discarded_folder",
    "is_sent_folder",
    "issue_thread",
    "joined",
    "moment_of",
    "now",
    "one_line",
    "packaged_toml",
    "paragraphs",
    "query",
    "read_mail",
    "redact",
    "sentences",
    "server_address",
    "table_rows",
    "terms",
    "terms_of",
    "text_in",
    "try_importer",
    "try_rule",
    "words_of",
]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _WHEN_USED:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"wakeline.{_WHEN_USED[name]}"), name)


class Trial:
    """For tests: runs a source as Wakeline would, and holds what Wakeline would have stored.

    The options are checked as `source add` checks them. Each `read` resumes from the last.
    """

    def __init__(
        self,
        source: SourceKind,
        location: str | Path = "",
        *,
        secret: str | None = None,
        home: str | Path = "",
        **options: Any,
    ) -> None:
        self.source, self.location, self.options = source, str(location), options
        self.secret, self.home = secret, str(home)
        self.items: dict[str, Observation] = {}
        self.problems: dict[str, str] = {}
        self.state: dict[str, Any] = {}

    def read(self) -> list[Observation]:
        """Collect until the source has caught up, and give everything that is now held."""
        self.source.check_options(self.options)
        self.location = self.source.checked_location(self.location)
        for event in self.events():
            if isinstance(event, CaughtUp):
                break
            self.take(event)
        return list(self.items.values())

    def events(self) -> Iterator[Event]:
        """One run's events, for a test that wants to `take` only some and so interrupt it."""
        run = Run(
            location=self.location,
            options=self.options,
            state=self.state,
            known=lambda: {ref: each.version for ref, each in self.items.items()},
            problems=lambda: list(self.problems),
            secret=self.secret,
            home=self.home,
        )
        yield from self.source.collect(run)

    def take(self, event: Event) -> None:
        """Hold one event. What Wakeline could not store raises."""
        if isinstance(event, Checkpoint):
            self.state = json.loads(json.dumps(event.state))
        elif isinstance(event, Problem):
            self.problems[event.ref] = event.cause
        elif isinstance(event, Observation | Gone | Moved):
            self.problems.pop(event.ref, None)
            self.items.pop(event.ref, None)
            if isinstance(event, Observation):
                self.items[event.ref] = _storable(event)
        elif not isinstance(event, Event):
            raise TypeError(f"A source yields events, not {type(event).__name__}.")


def try_importer(importer: Importer, path: Path, me: Iterable[str] = ()) -> list[Observation]:
    """For tests: what an importer reads from a file. One that it does not recognise raises."""
    if not importer.recognises(Head(path.read_bytes())):
        raise Unreadable(f"The importer does not recognise {path.name}.")
    export = Export(File(path, path.stat().st_size), Surroundings(User(me), {}))
    return [_storable(each) for each in importer.read(export) if isinstance(each, Observation)]


def try_rule(rule: Rule, text: str, **fields: Any) -> list[Claim]:
    """For tests: what a rule finds in a note of the user's, or in an Item with other `fields`."""
    note: dict[str, Any] = {
        **dict.fromkeys(("id", "source", "ref", "title"), ""),
        **dict.fromkeys(("at", "recorded_at", "last_seen"), now()),
        **dict.fromkeys(("until", "author", "thread", "project")),
        "seq": 1,
        "times_seen": 1,
        "kind": Kind.NOTE,
        "pool": "notes",
        "sections": (),
        "data": {},
    }
    return rule.claims_in(Item(text=text, **note | fields))


def _storable(observation: Observation) -> Observation:
    if any(moment and not moment.tzinfo for moment in (observation.at, observation.until)):
        raise ValueError(f"{observation.ref} has a time with no zone. `moment_of` gives one.")
    json.dumps(dict(observation.data))
    return observation
