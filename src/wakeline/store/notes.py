"""Notes, their revisions and their links."""

import json
from collections.abc import Collection
from dataclasses import astuple, dataclass
from datetime import datetime
from itertools import accumulate
from typing import Any

import apsw

from wakeline.core.clock import from_epoch
from wakeline.core.patterns import lazy_regex
from wakeline.core.pools import BY_POOL
from wakeline.store.items import IN_LIST

WHOLE_EVERY = 100  # revisions, so that an old one is never far from a whole text
SHORTEST_SPAN = 16  # characters; fewer are cheaper to repeat than to point at
_PIECE = lazy_regex(r"[^\n.,]+[\n.,]*|[\n.,]+")


@dataclass(frozen=True, slots=True)
class Note:
    id: str
    path: str
    revision: int = 0
    hash: str = ""
    stamp: str = ""
    summary: str = ""  # taken from the text; it stands in for a description
    description: str | None = None
    project: str | None = None
    deleted: bool = False
    place: str = BY_POOL  # its Item's


@dataclass(frozen=True, slots=True)
class Revision:
    revision: int
    at: datetime
    agent: str | None  # None is the user
    text: str


def everything(db: apsw.Connection) -> list[Note]:
    return _notes(db, "ORDER BY path")


def get(db: apsw.Connection, id: str) -> Note | None:
    return next(iter(_notes(db, "WHERE id = ?", id)), None)


def by_ids(db: apsw.Connection, ids: Collection[str]) -> list[Note]:
    return _notes(db, f"WHERE id {IN_LIST}", json.dumps(list(ids)))


def at_path(db: apsw.Connection, path: str) -> Note | None:
    """The note that is there, or else the last one that was."""
    return next(iter(_notes(db, "WHERE path = ? ORDER BY deleted, rowid DESC", path)), None)


def save(db: apsw.Connection, note: Note) -> None:
    db.execute(
        """INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
           SET (path, revision, hash, stamp, summary, description, project, deleted)
             = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)""",
        astuple(note)[:-1],
    )


def adopt(db: apsw.Connection, digest: bytes) -> bool:
    """Whether a note from another tool comes for the first time."""
    db.execute("INSERT OR IGNORE INTO adopted_notes VALUES (?)", (digest,))
    return db.changes() > 0


def erase(db: apsw.Connection, id: str) -> None:
    db.execute("DELETE FROM notes WHERE id = ?", (id,))


def add_revision(db: apsw.Connection, id: str, it: Revision) -> None:
    """The newest is kept whole. Of the one before, only what differs from it stays."""
    if (it.revision - 1) % WHOLE_EVERY and (last := revision(db, id, it.revision - 1)):
        recipe = json.dumps(_recipe(last.text, it.text), ensure_ascii=False)
        if len(recipe) < len(last.text):
            db.execute(
                """UPDATE note_revisions SET size = octet_length(text), text = ?
                   WHERE note = ? AND revision = ?""",
                (recipe, id, last.revision),
            )
    row = (id, it.revision, it.at.timestamp(), it.agent, it.text)
    db.execute("INSERT INTO note_revisions VALUES (?, ?, ?, ?, ?, NULL)", row)


def revision(db: apsw.Connection, id: str, number: int) -> Revision | None:
    query = "SELECT at, agent, text, size FROM note_revisions WHERE note = ? AND revision = ?"
    if not (row := db.execute(query, (id, number)).fetchone()):
        return None
    at, agent, text, size = row
    if size is not None:
        if not (later := revision(db, id, number + 1)):  # lost from a damaged store
            return None
        parts = json.loads(text)
        text = "".join(it if isinstance(it, str) else later.text[slice(*it)] for it in parts)
    return Revision(number, from_epoch(at), agent, text)


def _recipe(text: str, base: str) -> list[str | tuple[int, int]]:
    """The text as spans of the base, with its own words between them. It takes linear time."""
    pieces = _PIECE.findall(base)
    starts = dict(zip(pieces, accumulate(map(len, pieces), initial=0), strict=False))
    parts: list[str | tuple[int, int]] = []
    start = end = 0
    for piece in _PIECE.findall(text):
        if not base.startswith(piece, end):
            parts += [(start, end)] * (start < end)
            if len(piece) < SHORTEST_SPAN or piece not in starts:
                parts.append(piece)
                start = end
                continue
            start = end = starts[piece]
        end += len(piece)
    return [*parts, (start, end)]


def history(db: apsw.Connection, id: str) -> list[tuple[int, datetime, str | None, int]]:
    """Each revision's number, time, agent and size in bytes, newest first."""
    rows = db.execute(
        """SELECT revision, at, agent, coalesce(size, octet_length(text)) FROM note_revisions
           WHERE note = ? ORDER BY revision DESC""",
        (id,),
    )
    return [(number, from_epoch(at), agent, size) for number, at, agent, size in rows]


def set_links(db: apsw.Connection, id: str, written: Collection[str]) -> None:
    query = f"DELETE FROM note_links WHERE note = ? AND written NOT {IN_LIST}"
    db.execute(query, (id, json.dumps(list(written))))
    query = "INSERT OR IGNORE INTO note_links VALUES (?, ?, NULL)"
    db.executemany(query, [(id, each) for each in written])


def dangling_links(db: apsw.Connection, only_from: Collection[str] | None) -> list[tuple[str, str]]:
    query = """SELECT note, written FROM note_links
               WHERE (target IS NULL OR (SELECT deleted FROM notes WHERE id = target))"""
    if only_from is None:
        return list(db.execute(query))
    return list(db.execute(f"{query} AND note {IN_LIST}", (json.dumps(list(only_from)),)))


def target_of(db: apsw.Connection, id: str, written: str) -> str | None:
    query = "SELECT target FROM note_links WHERE note = ? AND written = ?"
    target: str | None = db.execute(query, (id, written)).get
    return target


def aim_link(db: apsw.Connection, id: str, written: str, target: str) -> None:
    query = "UPDATE note_links SET target = ? WHERE note = ? AND written = ?"
    db.execute(query, (target, id, written))


def links_from(db: apsw.Connection, id: str) -> list[Note]:
    return _notes(db, "WHERE id IN (SELECT target FROM note_links WHERE note = ?)", id)


def links_to(db: apsw.Connection, id: str) -> list[Note]:
    clause = "WHERE NOT deleted AND id IN (SELECT note FROM note_links WHERE target = ?)"
    return _notes(db, clause, id)


def folder_descriptions(db: apsw.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT path, description FROM note_folders"))


def describe_folder(db: apsw.Connection, path: str, description: str) -> None:
    db.execute("INSERT OR REPLACE INTO note_folders VALUES (?, ?)", (path, description))


def _notes(db: apsw.Connection, clause: str, *bindings: str) -> list[Note]:
    place = f"coalesce((SELECT place FROM items WHERE items.id = notes.id), '{BY_POOL}')"
    found: Any = db.execute(f"SELECT *, {place} FROM notes {clause}", bindings)
    rows: Any = ((*row, bool(deleted), place) for *row, deleted, place in found)
    return [Note(*row) for row in rows]
