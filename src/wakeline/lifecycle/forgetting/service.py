"""Shows what an Erasure would take, takes just that, and lifts the block that it leaves."""

import contextlib
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import cache, partial

from apsw import Connection
from pydantic import TypeAdapter

from wakeline.core import caches
from wakeline.core.errors import Conflict, NotFound, StoreError
from wakeline.core.records import Citation, Item, Kind, Observation, Removal, holder_of
from wakeline.core.scope import EVERYTHING
from wakeline.knowledge import tombstones as meanings
from wakeline.knowledge.service import Knowledge
from wakeline.language.phrasing import one_line
from wakeline.lifecycle.forgetting import reach
from wakeline.lifecycle.forgetting.holders import Erasure, Holder, Loss
from wakeline.lifecycle.forgetting.tombstones import Tombstones
from wakeline.lifecycle.intake import Intake
from wakeline.lifecycle.removal import BATCH, UNSCRUBBED, scrub
from wakeline.lifecycle.supervisor import Supervisor
from wakeline.store import (
    assertions,
    item_writes,
    items,
    mail,
    named_values,
    selection,
    sources,
    tombstones,
)
from wakeline.store.database import Store
from wakeline.store.selection import Stub
from wakeline.store.tombstones import Block

LABEL_CHARACTERS = 100
NO_SUCH_THING = (
    "Nothing has that id, path or address. `wakeline search`, `todo list` and `recall --json` "
    "give ids."
)
NO_SUCH_PROJECT = "There is no project of that name. `wakeline tree` lists the projects."
CHANGED = "The memory has changed since that preview, so nothing was forgotten. Look again."
UNFINISHED = "A `forget` is not finished. It goes on at the next start, or the next `forget`."


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """A name, or else any of a source, a project and a period."""

    name: str | None = None
    source: str | None = None
    project: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    preview: str | None = None  # of an earlier Forgotten: take what that showed, or nothing
    listed: int = 10


@dataclass(frozen=True)
class Forgotten:
    done: bool  # false for a dry run
    items: int
    assertions: int
    first_items: list[Citation]
    first_assertions: list[str]
    note_file: str | None  # the one file that forgetting deletes
    remarks: list[str]  # what else goes, and what stays
    preview: str  # the last Item's `seq`, and a hash of all that goes


class Items(Holder):
    """Items, with the rows that leave when they do. Those that stay may lose a part."""

    tables = (
        *("items", "projects", "other_names", "passages", "segments", "vectors", "loose_vectors"),
        *("aliases", "mentions", "mention_counts", "merges"),
        *("mails", "quotations"),
        "blocks",  # an unfinished one holds its Erasure
    )

    def __init__(self, store: Store, intake: Intake) -> None:
        super().__init__(store)
        self._intake = intake

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        for series in items.by_ids(db, erasure.series).values():
            # Its block hides those days, so that the calendar cannot bring them back.
            remark = f"“{one_line(series.subject)}” loses only its dates in that time."
            yield Loss(lambda db: None, remark)
        for tree in items.by_ids(db, erasure.listings).values():
            remark = f"The name leaves the uncommitted files of {tree.project} too."
            yield Loss(partial(self._take_again, tree), remark)

    def _take_again(self, item: Item, db: Connection) -> None:
        names = {each.name for each in fields(Item)} & {each.name for each in fields(Observation)}
        self._intake.take(item.source, [Observation(**{it: getattr(item, it) for it in names})])


class Forgetting:
    def __init__(
        self,
        knowledge: Knowledge,
        intake: Intake,
        supervisor: Supervisor,
        holders: list[Holder],
    ) -> None:
        """A Holder that takes a lock must come before any that begins a write."""
        self._store, self._knowledge = knowledge.store, knowledge
        self._intake, self._supervisor = intake, supervisor
        self.holders = [Items(self._store, intake), *holders]
        self._lock = threading.Lock()

    def preview(self, wanted: Wanted) -> Forgotten:
        return self._plan(wanted)[-1]

    def forget(self, wanted: Wanted) -> Forgotten:
        is_whole = not (wanted.project or wanted.since or wanted.until)
        leaving = [wanted.source] if wanted.source and is_whole else []
        self.resume()
        with self._lock, self._supervisor.stopped(leaving):
            erasure, stored, shown = self._plan(wanted)
            with self._store.write() as db:
                block = self._begin(db, erasure, stored)
            self._finish(block, erasure)
        return replace(shown, done=True)

    def resume(self) -> None:
        """One that still fails stands in the way of nothing, and `notices` tells of it."""
        with self._lock:
            unfinished = {}
            with contextlib.suppress(StoreError), self._store.read() as db:
                unfinished = tombstones.unfinished(db)
            for block, erasure in unfinished.items():
                with contextlib.suppress(StoreError, OSError):
                    self._finish(block, _json().validate_json(erasure))

    def notices(self) -> list[str]:
        with self._store.read() as db:
            return [UNFINISHED] if not self._lock.locked() and tombstones.unfinished(db) else []

    def blocks(self, name: str | None = None) -> list[Block]:
        """All of them, or those that keep out a file, an Item, or anything of a source."""
        with self._store.read() as db:
            every = tombstones.blocks(db)
            if not name:
                return every
            names = {name, reach.as_stored(db, name)}
            source = next((s.id for s in sources.everything(db) if s.location in names), name)
            ids = [name, *(item_writes.id_of(self._store, each) for each in names)]
            found = {*tombstones.keeping_out(db, source, ids)}
            found.add(Tombstones(self._store, db).block_of_ref(name) or 0)
        return [block for block in every if block.id in found]

    def lift(self, block: int) -> list[str]:
        """Let things in again. Returns the connected sources that are read afresh for them."""
        self.resume()
        with self._lock:
            with self._store.read() as db:
                if block in tombstones.unfinished(db):
                    raise Conflict(UNFINISHED)
                kind = next((it.kind for it in tombstones.blocks(db) if it.id == block), None)
                if not kind:
                    raise NotFound("No block has that number. See `wakeline blocked list`.")
                concerned = tombstones.sources_kept_out(db, block)
                again = [
                    s.id for s in sources.everything(db) if s.id in concerned and not s.finished
                ]
            with self._supervisor.stopped(again), self._store.write() as db:
                tombstones.lift(db, block)
                sources.rewind(db, again)
            if kind == "assertion":  # its sources stayed
                self._knowledge.rebuild()
        return again

    def _plan(self, wanted: Wanted) -> tuple[Erasure, list[Stub], Forgotten]:
        for meaning in self._meanings(wanted):
            stored, erasure = self._as_previewed(meaning, wanted.preview)
            losses = self._losses(erasure)
            is_empty = not stored and all(loss.is_incidental for loss in losses)
            if not (is_empty and wanted.name):
                break
        else:
            raise Conflict(CHANGED) if wanted.preview else NotFound(NO_SUCH_THING)
        if wanted.project and is_empty:
            self._require_project(wanted.project)
        shown = self._shown(erasure, stored, losses, wanted.listed)
        if wanted.preview not in (None, shown.preview):
            raise Conflict(CHANGED)
        return erasure, stored, shown

    def _losses(self, erasure: Erasure) -> list[Loss]:
        return [loss for holder in self.holders for loss in holder.preview(erasure)]

    def _meanings(self, it: Wanted) -> Iterator[Erasure]:
        if it.name:
            yield from reach.named(self._store, it.name)
        else:
            yield reach.within(self._store, it.source, it.project, it.since, it.until)

    def _as_previewed(self, erasure: Erasure, preview: str | None) -> tuple[list[Stub], Erasure]:
        """Its stored Items, with what they quote. Those that came after the preview stay."""
        with self._store.read() as db:
            going = dict.fromkeys([*erasure.items, *mail.going_with(db, erasure.items)])
            erasure = replace(erasure, items=list(going))
            stored = selection.stubs(db, erasure.items)
        late = {it.id for it in stored if preview and it.seq > int(preview.partition("-")[0])}
        if late:
            remark = f"{len(late):,} item(s) came after the preview, and stay."
            ids = [id for id in erasure.items if id not in late]
            erasure = replace(erasure, items=ids, remarks=[*erasure.remarks, remark])
        return [item for item in stored if item.id not in late], erasure

    def _require_project(self, name: str) -> None:
        whole = reach.within(self._store, None, name, None, None)
        is_known = whole.items or whole.remarks
        if not is_known and all(loss.is_incidental for loss in self._losses(whole)):
            raise NotFound(NO_SUCH_PROJECT)

    def _shown(
        self, erasure: Erasure, stored: list[Stub], losses: list[Loss], listed: int
    ) -> Forgotten:
        with self._store.read() as db:
            first = items.by_ids(db, [item.id for item in stored[:listed]]).values()
        texts = [text for loss in losses for text in loss.assertions]
        remarks = [loss.remark for loss in losses if loss.remark]
        seqs = [item.seq for item in stored]
        digest = self._store.digest(ascii((seqs, texts, remarks)).encode(), 6)
        return Forgotten(
            done=False,
            items=len(stored),
            assertions=len(texts),
            first_items=[replace(item.citation, title=_label(item)) for item in first],
            first_assertions=texts[:listed],
            note_file=next((loss.file for loss in losses if loss.file), None),
            remarks=[*remarks, *erasure.remarks],
            preview=f"{max(seqs, default=0)}-{digest.hex()}",
        )

    def _begin(self, db: Connection, erasure: Erasure, stored: list[Stub]) -> int:
        """Once this is committed, the rest happens whatever becomes of the process."""
        block = tombstones.begin(db, erasure.kind, len(stored), _json().dump_json(erasure).decode())
        graves = Tombstones(self._store, db)
        graves.bury_ids(block, (item_writes.id_of(self._store, it) for it in erasure.unreadable))
        if erasure.kind == "path":  # so that a connected chat's later messages stay out too
            held = items.by_ids(db, erasure.items, with_text=False).values()
            files = {holder_of(it.ref) for it in held if it.project and holder_of(it.ref) != it.ref}
            graves.bury_ids(block, (item_writes.id_of(self._store, it) for it in files))
        if not erasure.is_period:
            graves.bury_ids(block, set(erasure.items) - {item.id for item in stored})
        if erasure.listings:  # they are taken again, without these names, before the Items go
            for item in items.by_ids(db, erasure.items, with_text=False).values():
                graves.bury_identity(block, item)
        if erasure.scope and erasure.scope != EVERYTHING:
            graves.bury_period(block, erasure.source, erasure.scope, erasure.series)
        for assertion in assertions.by_ids(db, EVERYTHING, erasure.assertions):
            tombstones.add(db, block, meanings.digests_of_forgotten(self._store, db, assertion))
        return block

    def _finish(self, block: int, erasure: Erasure) -> None:
        """After a kill it runs again, and finds only what is left."""
        with contextlib.ExitStack() as stack:
            for holder in self.holders:
                stack.enter_context(holder.held_still(erasure))
            db = stack.enter_context(self._store.write())
            for loss in [loss for holder in self.holders for loss in holder.find(db, erasure)]:
                loss.erase(db)
        for start in range(0, len(erasure.items), BATCH):
            self._remove(block, erasure.items[start : start + BATCH], erasure.is_period)
        with self._store.write() as db:
            tombstones.finish(db, block)
            named_values.put(db, UNSCRUBBED, True)
        try:
            scrub(self._store)
        finally:  # only now have the projects gone, and the reads that still saw it all
            caches.clear()

    def _remove(self, block: int, ids: Iterable[str], as_they_were: bool) -> None:
        with self._store.write() as db:
            leaving, graves = list(items.by_ids(db, ids).values()), Tombstones(self._store, db)
            for item in leaving:
                (graves.bury_as_it_was if as_they_were else graves.bury)(block, item)
            self._intake.remove(leaving, Removal.FORGOTTEN)
            sources.drop_spent_imports(db, {item.source for item in leaving})


@cache
def _json() -> TypeAdapter[Erasure]:
    return TypeAdapter(Erasure)


def _label(item: Item) -> str:
    """All the messages of a chat have one title, and much that is added has none."""
    is_told_by_title = item.title and item.kind is not Kind.MESSAGE
    parts = filter(None, [item.title, "" if is_told_by_title else item.text])
    return one_line(": ".join(parts), LABEL_CHARACTERS)
