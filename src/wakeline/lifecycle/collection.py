"""One source at work: a thread that runs its Collector, stores what it yields and retries."""

import contextlib
import threading
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace

from wakeline.core import faults
from wakeline.core.collecting import CaughtUp, Event, Flush, Keeping, Progress, Run, SourceKind
from wakeline.core.errors import StoreError, Unavailable
from wakeline.core.home.paths import Home
from wakeline.core.home.secrets import Secrets
from wakeline.core.home.settings import SettingsFile
from wakeline.core.records import Observation
from wakeline.lifecycle.batch import Batch
from wakeline.lifecycle.cleaning import clean_text
from wakeline.lifecycle.intake import Intake
from wakeline.lifecycle.pace import Pace
from wakeline.sources.registry import SOURCES
from wakeline.store import activity, evidence, item_writes, projects, sources
from wakeline.store.database import Store
from wakeline.store.sources import Source

FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 60
# A server that refuses is asked no more often than one that answers.
POLLED_SLOWLY_SECONDS = 300


@dataclass(frozen=True, slots=True)
class Services:
    home: Home
    settings: SettingsFile
    secrets: Secrets
    store: Store
    intake: Intake
    pace: Pace


class Collection:
    def __init__(self, source: Source, services: Services) -> None:
        self.source = source
        self.is_busy = True
        self.progress: Progress | None = None
        self.error: str | None = None
        self.ended = threading.Event()
        self._tried = threading.Event()  # it has begun to read, or has failed
        self._services, self._store = services, services.store
        self._batch = Batch(services.store, services.intake, source)
        self._stop = threading.Event()
        self._me: Sequence[str] | None = None  # the names that its Collector was given
        threading.Thread(target=self._work, name=source.kind, daemon=True).start()

    @property
    def added(self) -> int:
        return self._batch.added

    @property
    def forgotten(self) -> int:
        return self._batch.forgotten

    @property
    def is_stopping(self) -> bool:
        return self._stop.is_set()

    def has_tried(self, seconds: float) -> bool:
        """Wait until it has read something, or failed."""
        return self._tried.wait(seconds)

    def outlived(self, me: Sequence[str]) -> bool:
        """Whether it follows its source for a user who has since given other names."""
        return self._me not in (None, me)

    def stop(self) -> None:
        """Nothing more is stored once this returns, even if the Collector lingers."""
        self._store.between_writes(self._stop.set)

    def _work(self) -> None:
        try:
            self._log("started")
            try:
                kind = SOURCES.load(self.source.kind)
            except Unavailable as error:  # its plugin is missing or broken, until a restart
                self.error = str(error)
                self._log("failed", faults.code_of(error))
                return
            self._batch.is_passive = kind.keeping is Keeping.PASSIVE
            self._keep_collecting(kind)
            self._log("stopped")
        finally:
            self.is_busy = False
            self._tried.set()
            self.ended.set()

    def _keep_collecting(self, kind: SourceKind) -> None:
        retry, last_fault = FIRST_RETRY_SECONDS, None
        longest = max(LONGEST_RETRY_SECONDS, min(kind.every, POLLED_SLOWLY_SECONDS))
        while not self._stop.is_set():
            try:
                self._collect(kind)
                wait, retry, last_fault = kind.every, FIRST_RETRY_SECONDS, None
            except (Exception, SystemExit) as error:  # noqa: BLE001 - one source fails alone
                if self._stop.is_set() or not self._is_connected():
                    return
                if self.error is None or faults.code_of(error) != last_fault:
                    last_fault = faults.code_of(error)
                    self._log("failed", last_fault)
                self.error = clean_text(faults.describe(error))
                wait, retry = retry, min(retry * 2, longest)
            self.is_busy, self.progress = False, None
            self._tried.set()
            if kind.keeping is Keeping.DELIBERATE:
                return
            self._stop.wait(wait)

    def _is_connected(self) -> bool:
        """A folder that has moved gives way to the source that has taken over its Items."""
        with contextlib.suppress(StoreError), self._store.read() as db:
            return any(each.id == self.source.id for each in sources.everything(db))
        return True

    def _collect(self, kind: SourceKind) -> None:
        self._flush()  # what a full disk held back comes before the Checkpoint is read
        events = _closable(kind.collect(self._run(kind)))
        try:
            with contextlib.closing(events):
                for event in events:
                    if self._stop.is_set():
                        return
                    self._handle(event)
                    self._services.pace.give_way()
        finally:
            self._flush()
        self._recovered()
        if kind.keeping is Keeping.DELIBERATE:
            with self._store.write() as db:
                if not self._stop.is_set():
                    self.source = replace(self.source, finished=True)
                    sources.save(db, self.source)

    def _handle(self, event: Event) -> None:
        if isinstance(event, CaughtUp):
            self._flush()
            if not event.lacks:
                self._recovered()
            elif not self.error:
                self._log("failed", faults.code_of(Unavailable(event.lacks)))
            self.is_busy, self.progress, self.error = False, None, event.lacks
            self._tried.set()
            return
        self.is_busy = True
        if isinstance(event, Observation):
            self._tried.set()
        if isinstance(event, Progress):
            self.progress = event
        elif isinstance(event, Flush) or self._batch.add(event):
            self._flush()

    def _flush(self) -> None:
        self._batch.flush(unless=self._stop)

    def _recovered(self) -> None:
        if self.error:
            self._log("recovered")
            self.error = None

    def _run(self, kind: SourceKind) -> Run:
        services, source = self._services, self.source
        with self._store.read() as db:
            state = sources.checkpoint(db, source.id)
        options = dict(source.options)
        secret = self._secret() if options.pop("has_secret", False) else None
        kind.check_options(options)  # a misspelt exclusion that was stored must not pass unseen
        me = services.settings.current.me
        self._me = None if kind.keeping is Keeping.DELIBERATE else me
        return Run(
            location=source.location,
            options={"me": me} | options,
            state=state,
            known=self._known,
            problems=self._problems,
            quoted=self._quoted,
            projects=self._projects,
            known_projects=services.intake.projects,
            secret=secret,
            home=str(services.home.path),
            stop=self._stop,
            log=self._log,
        )

    def _secret(self) -> str:
        if secret := self._services.secrets.get(self.source.id):
            return secret
        raise Unavailable(
            "Its token or password is not in the keyring. Unlock the keyring, or add the source "
            "again with --secret."
        )

    def _known(self) -> dict[str, str]:
        self._flush()
        with self._store.read() as db:
            return item_writes.versions(db, self.source.id)

    def _problems(self) -> list[str]:
        self._flush()
        with self._store.read() as db:
            return [problem.ref for problem in sources.problems(db, self.source.id, limit=-1)]

    def _quoted(self) -> list[str]:
        self._flush()
        with self._store.read() as db:
            return [ref for _, ref in evidence.outliving(db)]

    def _projects(self) -> list[str]:
        with self._store.read() as db:
            return projects.names(db)

    def _log(self, event: str, detail: str = "") -> None:
        with contextlib.suppress(StoreError), self._store.write() as db:
            if event == "request":
                activity.record_request(db, self.source.kind, detail, self.source.id)
            else:
                activity.record(db, self.source.kind, event, detail, self.source.id)


def _closable(events: Iterable[Event]) -> Generator[Event]:
    yield from events
