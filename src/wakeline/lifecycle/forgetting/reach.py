"""What the user's words to `forget` take in. Nothing is removed here."""

import os
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import PurePath

from apsw import Connection

from wakeline.core.assertions import Role
from wakeline.core.clock import now
from wakeline.core.errors import InvalidInput
from wakeline.core.home.paths import as_on_disk, caseless
from wakeline.core.records import NOTES, Item, Kind
from wakeline.core.scope import EVERYTHING, Scope
from wakeline.knowledge.removal import with_earlier_values
from wakeline.lifecycle.forgetting.holders import Erasure
from wakeline.store import (
    assertions,
    contents,
    events,
    item_writes,
    items,
    places,
    projects,
    selection,
    sources,
)
from wakeline.store.database import Store
from wakeline.store.selection import Selection

# They tell how a repository stands now, whenever it last changed.
OF_THE_PRESENT = (Kind.PROJECT, Kind.WORKTREE)
STILL_READ = "What is made there from now on is still read. A `.wakelineignore` keeps it out."


def named(store: Store, name: str) -> Iterator[Erasure]:
    """What a name may mean, the narrowest first. The first that would take anything is meant."""
    for read in (_assertion, _id, _citation, _ref, _place):
        with store.read() as db:
            erasure = read(store, db, name)
        yield erasure
    with store.read() as db:
        path = as_stored(db, name)
    for read in (_ref, _place) if path != name else ():
        with store.read() as db:
            erasure = read(store, db, path)
        yield erasure


def as_stored(db: Connection, name: str) -> str:
    """A path in the spelling that it was read under, though the file may be gone by now."""
    if not PurePath(name).is_absolute() or "\0" in name:
        return name
    path = str(as_on_disk(name))
    if sys.platform == "linux" or os.path.lexists(path):
        return path
    alike = (it for it in places.beginnings(db, len(path)) if caseless(it) == caseless(path))
    return next((it for it in alike if not os.path.lexists(it)), path)


def _assertion(store: Store, db: Connection, id: str) -> Erasure:
    found = assertions.by_ids(db, EVERYTHING, [id])
    quotes = (quote for assertion in found for quote in assertion.evidence)
    said_in = sorted({it.id for it in quotes if it.current and it.role is Role.SUPPORTS})
    stay = f"What it was read from stays, unless you forget it: {', '.join(said_in)}."
    going = with_earlier_values(db, found)
    return Erasure(kind="assertion", assertions=going, remarks=[stay] if said_in else [])


def _id(store: Store, db: Connection, id: str) -> Erasure:
    item = items.by_ids(db, [id], with_text=False).get(id)
    ids = {id}
    if item and item.kind is Kind.PAGE and item.as_page.url:
        ids |= places.visits_to(db, item.as_page.url)
    if item and item.kind is Kind.COMMIT:
        ids |= places.amended_into(db, id)
    return _of_items(store, db, item.kind.value if item else "item", ids, [])


def _citation(store: Store, db: Connection, id: str) -> Erasure:
    """An id that an Item had before it was amended or moved."""
    successor = items.cited(db, id)
    return _id(store, db, successor.id if successor else id)


def _ref(store: Store, db: Connection, ref: str) -> Erasure:
    """Several Items may have it, as the imports of one path do."""
    sharing = {item.id: item for item in items.with_refs(db, [ref])}
    if note := next((id for id, item in sharing.items() if item.source == NOTES), None):
        raise InvalidInput(f"Forgetting a note deletes its file, so name it by its id: {note}")
    newest = _id(store, db, item_writes.id_of(store, ref))
    return _of_items(store, db, newest.kind, {*sharing, *newest.items}, [])


def _place(store: Store, db: Connection, place: str) -> Erasure:
    is_site = "://" in place
    ids = places.ids_at(db, place, NOTES) if is_site or PurePath(place).is_absolute() else set()
    if ids and not is_site:  # a file that was renamed and then deleted is quoted under its old id
        ids.add(item_writes.id_of(store, place))
    return _of_items(store, db, "site" if is_site else "path", ids, sources.problems_at(db, place))


def _of_items(
    store: Store, db: Connection, kind: str, ids: set[str], unreadable: list[str]
) -> Erasure:
    going = ids.union(item_writes.id_of(store, path) for path in unreadable)

    def lists_any(tree: Item) -> bool:
        paths = (PurePath(tree.as_worktree.path, it) for it in tree.as_worktree.uncommitted)
        return not going.isdisjoint(item_writes.id_of(store, str(path)) for path in paths)

    trees = items.select(db, kinds=[Kind.WORKTREE], limit=-1)
    listings = [tree.id for tree in trees if tree.id not in ids and lists_any(tree)]
    return Erasure(kind=kind, items=sorted(ids), unreadable=unreadable, listings=listings)


def within(
    store: Store,
    source: str | None,
    project: str | None,
    since: datetime | None,
    until: datetime | None,
) -> Erasure:
    """All of a source, a project or a period, or what they have in common."""
    if since and not until and since < now():
        until = now()  # "since lunch" does not mean next year's calendar
    is_period = bool(since or until)
    spared = OF_THE_PRESENT if is_period else ()
    with store.read() as db:
        project = project and projects.current_name(db, project)
        scope = Scope(project=project, since=since, until=until)
        ids = selection.ids(db, Selection(source, scope, sparing=NOTES, sparing_kinds=spared))
        series = events.series_beyond(db, source, scope) if is_period else {}
        declared = [] if source else with_earlier_values(db, contents.declared(db, scope))
        roots = projects.roots_of(db, project) if project and not (source or is_period) else []
        unreadable = [ref for root in roots for ref in sources.problems_at(db, root)]
        notes = [] if source else selection.ids(db, Selection(NOTES, scope))
    remarks = {f"{len(notes):,} note(s) stay. Forget each by its id.": notes, STILL_READ: roots}
    return Erasure(
        kind="period" if is_period else "project" if project else "source",
        items=[id for id in ids if id not in series],
        assertions=declared,
        unreadable=unreadable,
        series=[id for id, is_within_too in series.items() if is_within_too],
        source=source,
        project=project,
        since=since,
        until=until,
        remarks=[remark for remark, holds in remarks.items() if holds],
    )
