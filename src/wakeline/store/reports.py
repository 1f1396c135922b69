"""Which reports have been written, and the journal that holds their lines."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import Any, Literal

from apsw import Connection

from wakeline.core.clock import from_epoch, now
from wakeline.core.pools import PRIVATE
from wakeline.core.records import ME, Citation, Item, Kind
from wakeline.core.scope import Scope
from wakeline.store.items import IN_LIST, scope_sql

Length = Literal["day", "week"]


class Part(StrEnum):
    COMMIT = "commit"
    APPLIED = "applied"  # somebody else's commit
    RELEASE = "release"
    FILE = "file"
    NOTE = "note"
    DIARY = "diary"  # what a journal or a daily note says of the day
    MEETING = "meeting"
    MAIL = "mail"
    MESSAGE = "message"
    PROMPT = "prompt"
    PAGE = "page"


@dataclass(frozen=True, slots=True)
class JournalEntry:
    """One thing that the user did."""

    part: Part
    text: str
    cited: Citation
    source: str
    project: str | None


@dataclass(frozen=True, slots=True)
class Written:
    period: Length
    start: date
    written_at: datetime


def mark_written(db: Connection, period: Length, start: date, seq: int, is_empty: bool) -> None:
    row = (start.isoformat(), period, now().timestamp(), seq, is_empty)
    db.execute("INSERT OR REPLACE INTO reports VALUES (?, ?, ?, ?, ?)", row)


def seen_by(db: Connection, period: Length, start: date) -> int | None:
    """The `seq` of the last Item that a report saw, if it was written."""
    query = "SELECT item_seq FROM reports WHERE start = ? AND period = ?"
    seq: int | None = db.execute(query, (start.isoformat(), period)).get
    return seq


def last_written(db: Connection) -> date | None:
    start = db.execute("SELECT max(start) FROM reports").get
    return date.fromisoformat(start) if start else None


def written(db: Connection, limit: int) -> list[Written]:
    rows: Any = db.execute(
        """SELECT period, start, written_at FROM reports WHERE NOT is_empty
           ORDER BY start DESC, period LIMIT ?""",
        (limit,),
    )
    return [Written(period, date.fromisoformat(day), from_epoch(at)) for period, day, at in rows]


def has_items(db: Connection, scope: Scope, after: int) -> bool:
    scoped, bindings = scope_sql(scope)
    query = f"SELECT 1 FROM items INDEXED BY items_by_time WHERE {scoped} AND seq > ? LIMIT 1"
    return bool(db.execute(query, (*bindings, after)).get)


def keep(db: Connection, entries: Iterable[JournalEntry]) -> None:
    query = f"""INSERT OR REPLACE INTO journal VALUES (?1, ?, ?, ?, ?, ?, ?, ?, ?,
                coalesce((SELECT place FROM items WHERE id = ?1), '{PRIVATE}'))"""
    for each in entries:
        cited = each.cited
        line = (cited.id, cited.at.timestamp(), each.part, each.text)
        db.execute(query, (*line, cited.ref, cited.title, cited.pool, each.source, each.project))


def keep_commits(db: Connection, commits: Sequence[Item]) -> None:
    """Write down those of the user's, which have just left the store."""
    unreported = left_out(db, [each.id for each in commits])
    for it in commits:
        if it.is_own_words and it.id not in unreported:
            keep(db, [JournalEntry(Part.COMMIT, it.title, it.citation, it.source, it.project)])
            db.execute("UPDATE journal SET place = ? WHERE id = ?", (it.place, it.id))


def rewritten_commit(db: Connection, id_or_ref: str, scope: Scope) -> Item | None:
    """What the journal still has of a commit that no branch leads to."""
    scoped, bindings = scope_sql(scope, "journal")
    row = db.execute(
        f"""SELECT id, at, text, ref, pool, source, project, place FROM journal
            WHERE ? IN (id, ref) AND part = '{Part.COMMIT}' AND {scoped} LIMIT 1""",
        (id_or_ref, *bindings),
    ).get
    if row is None:
        return None
    id, at, title, ref, pool, source, project, place = row
    return Item(
        id=id,
        seq=0,
        source=source,
        ref=ref,
        kind=Kind.COMMIT,
        pool=pool,
        title=title,
        text=title,
        at=from_epoch(at),
        until=None,
        author=ME,
        thread=None,
        project=project,
        sections=(),
        data={"hash": ref.partition("@")[0], "rewritten": True},
        recorded_at=from_epoch(at),
        last_seen=from_epoch(at),
        times_seen=1,
        place=place,
    )


def drop_source(db: Connection, source: str) -> None:
    db.execute("DELETE FROM journal WHERE source = ?", (source,))


def kept(db: Connection, scope: Scope) -> list[JournalEntry]:
    scoped, bindings = scope_sql(scope, "journal")
    rows: Any = db.execute(f"SELECT * FROM journal WHERE {scoped} ORDER BY at", bindings)
    return [
        JournalEntry(
            Part(part), text, Citation(id, ref, title, from_epoch(at), pool), source, project
        )
        for id, at, part, text, ref, title, pool, source, project, _ in rows
    ]


def lines_of(db: Connection, ids: Collection[str]) -> set[tuple[str, datetime]]:
    query = f"SELECT id, at FROM journal WHERE id {IN_LIST}"
    return {(id, from_epoch(at)) for id, at in db.execute(query, (json.dumps(list(ids)),))}


def drop_lines(db: Connection, lines: Iterable[tuple[str, datetime]]) -> None:
    query = "DELETE FROM journal WHERE id = ? AND abs(at - ?) < 0.001"
    db.executemany(query, [(id, at.timestamp()) for id, at in lines])


def drop(db: Connection, ids: Collection[str], sparing: Collection[Part] = ()) -> None:
    db.execute(
        f"DELETE FROM journal WHERE id {IN_LIST} AND part NOT {IN_LIST}",
        (json.dumps(list(ids)), json.dumps(list(sparing))),
    )


def leave_out(db: Connection, ids: Collection[str]) -> None:
    """Of every report, written or still to be written."""
    drop(db, ids)
    db.executemany("INSERT OR IGNORE INTO unreported VALUES (?)", ((id,) for id in ids))


def left_out(db: Connection, ids: Collection[str]) -> set[str]:
    query = f"SELECT id FROM unreported WHERE id {IN_LIST}"
    return {id for (id,) in db.execute(query, (json.dumps(list(ids)),))}
