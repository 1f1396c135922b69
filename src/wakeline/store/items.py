"""Reading Items."""

import contextlib
import json
import os
import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any

import apsw

from wakeline.core.caches import forgettable
from wakeline.core.clock import from_epoch, zone
from wakeline.core.pools import BY_PROJECT
from wakeline.core.records import Item, Kind
from wakeline.core.scope import EVERYTHING, AgentAccess, Scope

COLUMNS = """items.id, items.seq, items.source, items.ref, items.kind, items.pool, items.title,
    {text}, items.at, items.until, items.author, items.thread, items.project, items.sections,
    items.data, items.recorded_at, items.last_seen, items.times_seen, items.place"""
IN_LIST = "IN (SELECT value FROM json_each(?))"
_ITEMS_KEPT, _LONGEST_KEPT = 2_048, 2_000  # characters of text and data
_TEXT, _DATA = 7, 14  # their places among the COLUMNS


def scope_sql(scope: Scope, table: str = "items") -> tuple[str, list[Any]]:
    """A condition, with its bindings, on a table that has `pool`, `project`, `place` and `at`."""
    clauses: list[tuple[str, Any]] = []
    if scope.pools is not None:
        clauses.append((f"{table}.pool {IN_LIST}", json.dumps(sorted(scope.pools))))
    if scope.project is not None:
        general = f" OR {table}.project IS NULL" if scope.with_general else ""
        clauses.append((f"({table}.project = ?{general})", scope.project))
    if scope.since:
        clauses.append((f"{table}.at >= ?", scope.since.timestamp()))
    if scope.until:
        clauses.append((f"{table}.at < ?", scope.until.timestamp()))
    access, bindings = access_sql(scope.agent, table) if scope.agent else ("1", [])
    conditions = [*(sql for sql, _ in clauses), access]
    return " AND ".join(conditions), [*(value for _, value in clauses), *bindings]


def access_sql(access: AgentAccess, table: str) -> tuple[str, list[Any]]:
    project = f"coalesce({table}.project, '')"
    condition = f"""({project} NOT {IN_LIST} AND iif({table}.place = '{BY_PROJECT}',
        {project} {IN_LIST}, {table}.place {IN_LIST}))"""
    lists = (access.hidden_projects, access.projects, access.places)
    return condition, [json.dumps(list(each)) for each in lists]


def where(
    db: apsw.Connection,
    condition: str,
    bindings: Sequence[Any] = (),
    scope: Scope = EVERYTHING,
    *,
    order: str = "items.seq",
    limit: int = -1,
    with_text: bool = True,
    characters: int | None = None,
) -> list[Item]:
    """For other modules of the store. Without text, a large file costs no more than a message."""
    scoped, scope_bindings = scope_sql(scope)
    text = f"substr(items.text, 1, {characters})" if characters else "items.text"
    columns = COLUMNS.format(text=text if with_text else "''")
    rows: Any = db.execute(
        f"SELECT {columns} FROM items WHERE ({condition}) AND {scoped} ORDER BY {order} LIMIT ?",
        (*bindings, *scope_bindings, limit),
    )
    if with_text and order == "items.seq":  # a Job's pass over the store comes only once
        return [_item(*row) for row in rows]
    here = zone()
    return [
        _item(*row) if len(row[_TEXT]) + len(row[_DATA]) > _LONGEST_KEPT else _kept(row, here)
        for row in rows
    ]


@forgettable(_ITEMS_KEPT)
def _kept(row: tuple[Any, ...], _zone: Hashable) -> Item:
    """Every briefing, report and prompt reads much the same newest Items. The key is the whole
    row, so none is ever stale."""
    return _item(*row)


def get(db: apsw.Connection, id: str, scope: Scope = EVERYTHING) -> Item | None:
    return next(iter(where(db, "id = ?", (id,), scope)), None)


def cited(db: apsw.Connection, id: str, scope: Scope = EVERYTHING) -> Item | None:
    """The Item with this id, or else the one that took its place, as an amended commit does."""
    found = db.execute(
        """WITH RECURSIVE trail(id) AS (
               SELECT ? UNION SELECT target FROM trail JOIN forwards USING (id))
           SELECT id FROM trail CROSS JOIN items USING (id) LIMIT 1""",
        (id,),
    ).get
    return get(db, found, scope) if found else None


def with_refs(db: apsw.Connection, refs: Iterable[str], source: str | None = None) -> list[Item]:
    """Several may share a `ref`, as imports of one path do."""
    found = where(db, f"ref {IN_LIST}", (json.dumps(list(refs)),))
    return [item for item in found if source in (None, item.source)]


def read_from(
    db: apsw.Connection, folder: str, scope: Scope = EVERYTHING, source: str | None = None
) -> list[Item]:
    """The files below a folder, and the commits and states of the repositories there."""
    below = """instr(ref, ?1) = 1 OR kind IN ('commit', 'release', 'project', 'worktree')
               AND (instr(ref || ?2, '@' || ?1) OR instr(ref || ?2, ':' || ?1))"""
    condition = f"({below}) AND {'source = ?3' if source else '?3 IS NULL'}"
    return where(db, condition, (folder + os.sep, os.sep, source), scope)


def history_refs(db: apsw.Connection, project: str) -> list[str]:
    query = "SELECT ref FROM items WHERE project = ? AND kind IN ('commit', 'release')"
    return [ref for (ref,) in db.execute(query, (project,))]


def by_ids(
    db: apsw.Connection, ids: Iterable[str], scope: Scope = EVERYTHING, *, with_text: bool = True
) -> dict[str, Item]:
    found = where(db, f"id {IN_LIST}", (json.dumps(list(ids)),), with_text=with_text)
    return {item.id: item for item in found if scope.admits(item)}


def by_seqs(db: apsw.Connection, seqs: Iterable[int], *, with_text: bool = True) -> dict[int, Item]:
    found = where(db, f"seq {IN_LIST}", (json.dumps(list(seqs)),), with_text=with_text)
    return {item.seq: item for item in found}


def after(db: apsw.Connection, seq: int, limit: int) -> list[Item]:
    """The next Items past a watermark."""
    return where(db, "seq > ?", (seq,), limit=limit)


def matching(db: apsw.Connection, scope: Scope, pattern: re.Pattern[str]) -> list[Item]:
    """Those in whose text the pattern is found."""
    scoped, bindings = scope_sql(scope)
    rows = db.execute(f"SELECT seq, text FROM items WHERE {scoped}", bindings)
    return list(by_seqs(db, [seq for seq, text in rows if pattern.search(text)]).values())


def up_to(db: apsw.Connection, seq: int, limit: int) -> list[Item]:
    """The newest first."""
    return where(db, "seq <= ?", (seq,), order="seq DESC", limit=limit)


def imported_documents(db: apsw.Connection, seq: int, limit: int) -> list[Item]:
    """Those that were imported or dropped on a window, from `seq` down."""
    condition = """seq <= ? AND +kind = 'document'
                   AND +source IN (SELECT id FROM sources WHERE kind = 'import')"""
    return where(db, condition, (seq,), order="seq DESC", limit=limit)


def exist(db: apsw.Connection, scope: Scope) -> bool:
    scoped, bindings = scope_sql(scope)
    return bool(db.execute(f"SELECT 1 FROM items WHERE {scoped} LIMIT 1", bindings).get)


def last_seq(db: apsw.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(seq), 0) FROM items").get)


def select(
    db: apsw.Connection,
    scope: Scope = EVERYTHING,
    kinds: Collection[Kind] = (),
    *,
    author: str | None = None,
    limit: int = 100,
    oldest_first: bool = False,
    with_text: bool = True,
) -> list[Item]:
    """Items by event time, newest first."""
    conditions, bindings = ["1"], [str(kind) for kind in kinds]
    if kinds:
        conditions.append(f"kind IN ({', '.join('?' * len(kinds))})")
    if author:
        conditions.append("author = ?")
        bindings.append(author)
    order = "at" if oldest_first else "at DESC"
    condition = " AND ".join(conditions)
    return where(db, condition, bindings, scope, order=order, limit=limit, with_text=with_text)


def texts_holding(
    db: apsw.Connection, scope: Scope, letters: str, among_newest: int, limit: int
) -> Iterator[str]:
    """Each with its title, newest first. The letters are in lower case; the text may not be."""
    scoped, bindings = scope_sql(scope)
    # LIKE ignores the case of Latin letters only.
    spellings = [letters] if letters.isascii() else [letters[1:], letters.upper()]
    holds = " OR ".join(["text LIKE ? OR title LIKE ?"] * len(spellings))
    rows = db.execute(
        f"""SELECT title || ' ' || text FROM items
            WHERE seq >= coalesce((SELECT seq FROM items ORDER BY seq DESC LIMIT 1 OFFSET ?), 0)
                AND {scoped} AND ({holds}) ORDER BY seq DESC LIMIT ?""",
        (among_newest, *bindings, *(f"%{each}%" for each in spellings for _ in range(2)), limit),
    )
    with contextlib.closing(rows):
        yield from (text for (text,) in rows)


def counts_by_source(db: apsw.Connection) -> dict[str, int]:
    return dict(db.execute("SELECT source, items FROM tallies"))


def _item(
    id: str,
    seq: int,
    source: str,
    ref: str,
    kind: str,
    pool: str,
    title: str,
    text: str,
    at: float,
    until: float | None,
    author: str | None,
    thread: str | None,
    project: str | None,
    sections: str,
    data: str,
    recorded_at: float,
    last_seen: float,
    times_seen: int,
    place: str,
) -> Item:
    recorded = from_epoch(recorded_at)
    return Item(
        id=id,
        seq=seq,
        source=source,
        ref=ref,
        kind=Kind(kind),
        pool=pool,
        title=title,
        text=text,
        at=from_epoch(at),
        until=None if until is None else from_epoch(until),
        author=author,
        thread=thread,
        project=project,
        sections=() if sections == "[]" else tuple(json.loads(sections)),
        data={} if data == "{}" else json.loads(data),
        recorded_at=recorded,
        last_seen=recorded if last_seen == recorded_at else from_epoch(last_seen),
        times_seen=times_seen,
        place=place,
    )
