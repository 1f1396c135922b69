"""The one way that Items enter and leave the store."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Protocol

import apsw

from wakeline.core.clock import from_epoch, now
from wakeline.core.collecting import Moved
from wakeline.core.own_output import is_only_reports
from wakeline.core.pools import BY_POOL, HIDDEN_WITH, PRIVATE
from wakeline.core.records import Item, Kind, Observation, Removal
from wakeline.lifecycle.cleaning import clean, encodable
from wakeline.lifecycle.forgetting.tombstones import Tombstones
from wakeline.lifecycle.identity import Identities
from wakeline.lifecycle.mail.quotations import Quotations
from wakeline.lifecycle.placing import place_of
from wakeline.lifecycle.projects import Projects
from wakeline.sources.transcripts.turns import prompt_of
from wakeline.store import access, evidence, item_writes, items, named_values, projects
from wakeline.store.database import Store
from wakeline.store.item_writes import Held, NewItem

BY_HAND = "added"  # the source of what the user adds directly


class Dependent(Protocol):
    """Keeps something that rests on Items. It is told in the transaction, before they go."""

    def removed(self, db: apsw.Connection, items: Sequence[Item], reason: Removal) -> None: ...


class Index(Dependent, Protocol):
    def added(self, db: apsw.Connection, items: Sequence[Item]) -> None: ...

    def refiled(self, db: apsw.Connection) -> None: ...


@dataclass(frozen=True, slots=True)
class Taken:
    ids: list[str]  # one for each Observation, in order
    added: int  # new or superseding
    forgotten: list[str]  # turned away by a tombstone


class Intake:
    def __init__(self, store: Store, index: Index, dependents: Sequence[Dependent]) -> None:
        self._store = store
        self._index = index
        self._dependents = [*dependents, index]
        self._quotations = Quotations(store, self.take, self.remove)
        self.projects = Projects(store, index.refiled, partial(self.remove, reason=Removal.GONE))

    def take(
        self, source: str, observations: Sequence[Observation], passive: bool = False
    ) -> Taken:
        """Store Observations, findable by keyword on return."""
        cleaned = [None if is_only_reports(each.text) else clean(each) for each in observations]
        forgotten, twins = [], {}
        with self._store.write() as db:
            self.projects.register(db, filter(None, cleaned))
            ids = Identities(self._store, db).of(source, observations)
            latest = {id: each for id, each in zip(ids, cleaned, strict=True) if each}
            held, seq = item_writes.held(db, latest), item_writes.next_seq(db)
            moment, graves = now(), Tombstones(self._store, db)
            # While the clock is wrongly in the past, nothing may look long unseen.
            seen = max(moment, from_epoch(named_values.get(db, named_values.RETENTION_CLOCK)))
            new: list[NewItem] = []
            hidden, hidden_imports = access.every_hidden_name(db), access.hidden_imports(db)
            for id, given in latest.items():
                observation = graves.without_forgotten_names(given)
                fingerprint, old = self._fingerprint(observation), held.get(id)
                if old and _is_sighting(old, fingerprint, passive):
                    if observation.kind is Kind.MESSAGE and old.fingerprint != fingerprint:
                        twins[id] = id
                    item_writes.sight(db, id, seen, observation.until, observation.version)
                    continue
                item = _item(db, observation, id, seq + len(new), source, moment, seen)
                if not old and (copy := self._quotations.copy_of(db, item, passive)):
                    twins[id] = copy.id
                    if passive:
                        continue
                item = replace(item, place=_place(db, item, hidden, (it.item for it in new)))
                if hidden_imports and item.place == BY_POOL:
                    item = replace(item, place=_import_place(db, item, hidden_imports))
                # An edit of what the user kept is never turned away: the old text would stay.
                if not old and graves.turn_away(item, by_hand=source == BY_HAND, passive=passive):
                    forgotten.append(id)
                    twins.pop(id, None)
                else:
                    new.append(NewItem(item, fingerprint, observation.version))
            self._insert(db, new, [each.item.id for each in new if each.item.id in held], passive)
            self._quotations.arrived(db, ((it.item, latest[it.item.id].quotes) for it in new))
            for id, twin in twins.items():
                self._merge(db, id, latest[id], twin, passive)
            if forgotten:
                projects.drop_unused(db)  # making the Item has registered its project
        return Taken(ids, len(new), forgotten)

    def place_again(self, stored: Sequence[Item]) -> None:
        """Supersede those whose place has changed, so that all that rests on them follows."""
        with self._store.write() as db:
            hidden = access.every_hidden_name(db)
            for item in stored:
                if (place := _place(db, item, hidden)) != item.place:
                    held = item_writes.held(db, [item.id])[item.id]
                    placed = replace(item, place=place, seq=item_writes.next_seq(db))
                    self.remove([item], Removal.SUPERSEDED)
                    new = NewItem(placed, held.fingerprint, held.version)
                    self._insert(db, [new], [], held.passive)

    def place_imports(self, opened: Iterable[str]) -> None:
        """Of what its pool alone would show, keep back all that a hidden import brought."""
        with self._store.write() as db:
            for source in opened:
                access.change_place(db, HIDDEN_WITH + source, BY_POOL)
            for source in access.hidden_imports(db):
                access.change_place(db, BY_POOL, HIDDEN_WITH + source, source)
            self._quotations.places_changed(db)
            self._index.refiled(db)

    def is_forgotten(self, item: Item) -> bool:
        with self._store.read() as db:
            return bool(Tombstones(self._store, db).block_of(item))

    def is_ref_forgotten(self, ref: str) -> bool:
        with self._store.read() as db:
            return bool(Tombstones(self._store, db).block_of_ref(ref))

    def move(self, source: str, moves: Sequence[Moved]) -> None:
        """Give Items other refs. One whose new `ref` is stored already gives way to that Item."""
        with self._store.write() as db:
            identities = Identities(self._store, db)
            for ref, to in ((encodable(each.ref), encodable(each.to)) for each in moves):
                for item in items.with_refs(db, [ref], source):
                    if successor := next((it.id for it in items.with_refs(db, [to], source)), None):
                        self.remove([item], Removal.GONE)
                    else:
                        item_writes.set_ref(db, item, to)
                        self.projects.left(db, [item])
                    # If it goes and comes back, as on a switch of branches, it has the usual id.
                    item_writes.forward(db, item.id, successor or identities.usual(to))
                    item_writes.forward(db, identities.usual(ref), item.id)

    def remove(self, leaving: Sequence[Item], reason: Removal) -> None:
        if not leaving:
            return
        with self._store.write() as db:
            for dependent in self._dependents:
                dependent.removed(db, leaving, reason)
            item_writes.delete(db, leaving)
            self._quotations.left(db, leaving, reason)
            if reason is Removal.GONE:
                self.projects.left(db, leaving)

    def _merge(
        self, db: apsw.Connection, id: str, it: Observation, twin: str, passive: bool
    ) -> None:
        """One message is both followed on a server and kept on purpose. The kept Item stays."""
        if not (stored := items.by_ids(db, [twin]).get(twin)):
            return
        if not passive:  # so it is no longer evicted
            self.remove([stored], Removal.GONE)
            item_writes.forward(db, twin, id)
        elif twin != id:
            item_writes.forward(db, id, twin)
        elif stored.ref == it.ref:  # an edit, which stays its import's, past retention
            self.take(stored.source, [replace(it, id=id)])

    def _insert(
        self, db: apsw.Connection, new: list[NewItem], superseded: list[str], passive: bool
    ) -> None:
        if superseded:
            old = items.by_ids(db, superseded)
            self.remove(list(old.values()), Removal.SUPERSEDED)
            new = [_continuing(each, old.get(each.item.id)) for each in new]
        if new:
            item_writes.insert(db, new, passive)
            evidence.make_private(db, [it.item.id for it in new if it.item.place == PRIVATE])
            self._index.added(db, [each.item for each in new])

    def _fingerprint(self, it: Observation) -> bytes:
        content = (it.ref, it.kind, it.pool, it.title, it.at and it.at.timestamp(), it.author)
        content_json = json.dumps((*content, it.thread, it.project, it.root, it.sections, it.data))
        quoted = b"".join(map(self._fingerprint, it.quotes))
        return self._store.digest((content_json + it.text).encode() + quoted)


def _is_sighting(old: Held, fingerprint: bytes, passive: bool) -> bool:
    """A copy that is kept on purpose replaces one that would be evicted, and never the reverse."""
    return passive if passive != old.passive else old.fingerprint == fingerprint


def _place(
    db: apsw.Connection, item: Item, hidden: Collection[str], unstored: Iterable[Item] = ()
) -> str:
    if not (hidden and (ref := prompt_of(item.ref))):
        return place_of(item, hidden)
    prompts = [each for each in unstored if each.ref == ref] or items.with_refs(db, [ref])
    return place_of(item, hidden, prompts)


def _import_place(db: apsw.Connection, item: Item, hidden: Collection[str]) -> str:
    """A message that a later export has too is one Item, and stays hidden."""
    old = items.by_ids(db, [item.id], with_text=False).get(item.id)
    if old and old.place.startswith(HIDDEN_WITH):
        return old.place
    return HIDDEN_WITH + item.source if item.source in hidden else BY_POOL


def _item(
    db: apsw.Connection,
    it: Observation,
    id: str,
    seq: int,
    source: str,
    moment: datetime,
    seen: datetime,
) -> Item:
    return Item(
        id=id,
        seq=seq,
        source=source,
        ref=it.ref,
        kind=it.kind,
        pool=it.pool,
        title=it.title,
        text=it.text,
        at=it.at or moment,
        until=it.until,
        author=it.author,
        thread=it.thread,
        project=_project(db, it),
        sections=it.sections,
        data=it.data,
        recorded_at=moment,
        last_seen=seen,
        times_seen=1,
    )


def _project(db: apsw.Connection, it: Observation) -> str | None:
    if it.root:
        return projects.name_at(db, it.root) or projects.formerly_containing(db, it.root)
    if it.kind is Kind.COMMAND and not it.project and it.as_command.cwd:  # a project without git
        return projects.containing(db, it.as_command.cwd)
    return it.project and projects.current_name(db, it.project)


def _continuing(new: NewItem, old: Item | None) -> NewItem:
    return new._replace(item=replace(new.item, times_seen=old.times_seen + 1)) if old else new
