"""The one protocol of all that holds the user's words, and the Holders of the lower layers.

Every table is named by one Holder, or in `WITHOUT_WORDS`; a test fails for any other. What is
kept in memory is declared in `core/caches.py`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import ClassVar

from apsw import Connection

from wakeline.core.home.paths import Home
from wakeline.core.home.secrets import Secrets
from wakeline.core.records import Item, Removal
from wakeline.core.scope import EVERYTHING, Scope
from wakeline.knowledge import removal
from wakeline.lifecycle.archive.salvaging import damaged_files
from wakeline.store import access, assertion_writes, assertions, evidence, sources, totals
from wakeline.store.database import Store

# They hold ids, keyed hashes, times and counts, or a name that the user chose for a pool.
WITHOUT_WORDS = (
    *("marks", "tallies", "pauses", "activity", "pools", "receipts", "adopted_notes"),
    "forwards",
    *("tombstones", "blocked_texts", "blocked_periods", "kept_out", "assertion_tombstones"),
)


@dataclass(frozen=True, kw_only=True)
class Erasure:
    """What one `forget` takes in. It is stored until it is done, so that a killed one resumes."""

    kind: str  # how the list of blocks calls it
    items: list[str] = field(default_factory=list)  # some may have left, while their words stayed
    assertions: list[str] = field(default_factory=list)  # that go whatever they rest on
    unreadable: list[str] = field(default_factory=list)  # files that are known only by their paths
    series: list[str] = field(default_factory=list)  # events that stay, without this period
    listings: list[str] = field(default_factory=list)  # working trees that stay, without a name
    source: str | None = None
    project: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    remarks: list[str] = field(default_factory=list)  # what stays

    @property
    def is_period(self) -> bool:
        return bool(self.since or self.until)

    @property
    def scope(self) -> Scope | None:
        """All that is dated and placed within it, and is of `source` if one is named, goes too."""
        if self.source or self.project or self.is_period:
            return Scope(project=self.project, since=self.since, until=self.until)
        return None


@dataclass(frozen=True)
class Loss:
    """Something that would go: how the preview tells of it, and how it is erased."""

    erase: Callable[[Connection], object]
    remark: str = ""
    assertions: Sequence[str] = ()  # their texts
    file: str | None = None  # of a note
    is_incidental: bool = False  # it is no sign that the user named something that exists


class Holder:
    """Keeps words, in its `tables`. Both the preview and the act are what `find` yields."""

    tables: ClassVar[tuple[str, ...]] = ()

    def __init__(self, store: Store) -> None:
        self._store = store

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        """It changes nothing. The Items are still stored, and may be read."""
        yield from ()

    def removed(self, db: Connection, items: Sequence[Item], reason: Removal) -> None:
        """These Items are about to leave in this transaction, for whatever reason."""

    def preview(self, erasure: Erasure) -> list[Loss]:
        with self._store.read() as db:
            return list(self.find(db, erasure))

    def held_still(self, erasure: Erasure) -> AbstractContextManager[object]:
        """Entered around the transaction in which the Losses are found and erased."""
        return nullcontext()


class Beliefs(Holder):
    """Assertions and their quotes."""

    tables = ("assertions", "assertion_terms", "evidence", "evidence_counts", "rivals")

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        left_over = evidence.of_items(db, erasure.items, only_left_over=True)
        left_over |= evidence.left_behind_by(db, erasure.items)
        if erasure.scope:
            left_over.update(evidence.left_over(db, erasure.source, erasure.scope))
        quotes = left_over | evidence.of_items(db, erasure.items)
        found = assertions.newest_among(db, EVERYTHING, erasure.assertions, assertions.ANY)
        named = {it.id: it for it in found}
        going = [named[id] for id in erasure.assertions if id in named]
        resting = removal.resting_only_on(db, quotes, assertions.EVER)
        texts = [each.text for each in (*going, *(it for it in resting if it.id not in named))]

        def erase(db: Connection) -> None:
            for id in named:
                assertion_writes.delete(db, id)
            removal.remove_quotes(self._store, db, left_over, Removal.FORGOTTEN)

        if texts or left_over:
            remark = f"{len(left_over):,} quote(s) of items that have changed or left go too."
            yield Loss(erase, remark if left_over else "", texts)

    def removed(self, db: Connection, items: Sequence[Item], reason: Removal) -> None:
        # An edit needs nothing yet: deriving the new version ends what it no longer says.
        if reason is not Removal.SUPERSEDED:
            quotes = evidence.of_items(db, [item.id for item in items])
            removal.remove_quotes(self._store, db, quotes, reason)


class Totals(Holder):
    tables = ("totals", "counted")

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        if (scope := erasure.scope) and not erasure.source and (days := totals.days(db, scope)):
            yield Loss(
                partial(totals.forget, scope=scope), f"The totals of {days:,} day(s) go too."
            )

    def removed(self, db: Connection, items: Sequence[Item], reason: Removal) -> None:
        if reason is Removal.EVICTED:
            totals.keep(db, [item.id for item in items])


class Connections(Holder):
    """The paths and addresses of sources, and of the files that they could not read."""

    tables = ("sources", "problems")

    def __init__(self, store: Store, secrets: Secrets) -> None:
        super().__init__(store)
        self._secrets = secrets

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        if paths := erasure.unreadable:
            remark = f"{len(paths):,} path(s) of unreadable files go too."
            yield Loss(partial(sources.drop_problems, refs=paths), remark)
        for source in sources.everything(db):
            if source.id == erasure.source and erasure.scope == EVERYTHING:
                yield Loss(partial(self._disconnect, source), "The source is disconnected too.")

    def removed(self, db: Connection, items: Sequence[Item], reason: Removal) -> None:
        if reason is Removal.FORGOTTEN:
            sources.drop_problems(db, [item.ref for item in items])

    def _disconnect(self, source: sources.Source, db: Connection) -> None:
        if source.options.get("has_secret"):
            self._secrets.delete(source.id)
        sources.delete(db, source.id)


class Choices(Holder):
    """What the user opened to agents. What they hid stays hidden, as it may be connected again."""

    tables = ("project_access", "agent_choices")

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        if erasure.kind == "project" and not erasure.source:
            chosen = access.of_projects(db).get(erasure.project or "")
            if chosen and not chosen.is_hidden:
                yield Loss(partial(access.forget, project=chosen.project))


class DamagedCopies(Holder):
    """The stores that `salvage` set aside. Nothing can be erased from within one."""

    def __init__(self, store: Store, home: Home) -> None:
        super().__init__(store)
        self._home = home

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        if files := damaged_files(self._home):
            remark = f"The damaged copy {', '.join(map(str, files))} is deleted too."
            yield Loss(partial(self._delete, files), remark, is_incidental=True)

    def _delete(self, files: list[Path], db: Connection) -> None:
        for file in files:
            file.unlink()
