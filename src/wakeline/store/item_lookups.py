"""Look-ups of particular Items and their sources, each bounded however large the store is."""

import json
import math
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Literal

from apsw import Connection

from wakeline.core.answer import SourceUsed
from wakeline.core.records import ME, Item
from wakeline.core.scope import Scope
from wakeline.store import items

_MOST_COMMENTS = 100
_MOST_FILES, _FEW_FILES = 30, 5

_MOST_OF_A_KIND = 100
_NEWEST_SENT, _FEW_MAILS = 1000, 5
_NEAREST_MESSAGES = 200
# A quotation from a zone further east has the time of the mail that quotes it, yet came first.
_RISE = "-coalesce(data ->> 'depth', 0)"
_IN_THREAD = f"""seq IN (SELECT seq FROM items INDEXED BY items_by_thread
    WHERE kind = 'message' AND thread = ? AND at BETWEEN ? AND ?
      AND (at, {_RISE}, seq) {{}} (?, ?, ?)
    ORDER BY {{}} LIMIT ?)"""


def thread_before(db: Connection, message: Item, within: timedelta, limit: int) -> list[Item]:
    """The messages of its thread that lead up to it, the nearest first."""
    return _in_thread(db, message, -within, limit)


def thread_after(db: Connection, message: Item, within: timedelta, limit: int) -> list[Item]:
    return _in_thread(db, message, within, limit)


def _in_thread(db: Connection, message: Item, reach: timedelta, limit: int) -> list[Item]:
    at, seconds = message.at.timestamp(), reach.total_seconds()
    side, way = (">", "ASC") if seconds > 0 else ("<", "DESC")
    order = f"at {way}, {_RISE} {way}, seq {way}"
    place = (at, -message.as_message.depth, message.seq)
    bindings = (message.thread, *sorted((at, at + seconds)), *place, limit)
    return items.where(db, _IN_THREAD.format(side, order), bindings, order=order)


def mail_naming(db: Connection, mail: Item, reach: timedelta, words: Collection[str]) -> list[Item]:
    """The nearest of other threads whose author, or the user's reader, has one of the words."""
    at, seconds = mail.at.timestamp(), reach.total_seconds()
    order = "at" if seconds > 0 else "at DESC"
    condition = f"""seq IN (SELECT seq FROM items INDEXED BY items_by_kind
            WHERE kind = 'message' AND at > ? AND at < ? ORDER BY {order} LIMIT ?)
        AND coalesce(+thread != ?, 1) AND EXISTS (SELECT 1 FROM json_each(?)
            WHERE instr(lower(iif(author = 'me', data ->> 'to', author)), json_each.value))"""
    bindings = (*sorted((at, at + seconds)), _NEAREST_MESSAGES, mail.thread, json.dumps([*words]))
    return items.where(db, condition, bindings, order=order, limit=_FEW_MAILS)


def has_written_to(db: Connection, address: str, before_seq: float = math.inf) -> bool:
    """Whether it is in one of the user's latest messages."""
    query = """SELECT 1 FROM (SELECT seq, data FROM items INDEXED BY items_sent
                              WHERE author = 'me' AND kind = 'message' ORDER BY at DESC LIMIT ?)
               WHERE seq < ? AND instr(data, ?) LIMIT 1"""
    return bool(db.execute(query, (_NEWEST_SENT, before_seq, json.dumps(address))).get)


def mail_before_first_to(db: Connection, address: str, sent: Item, within: timedelta) -> list[Item]:
    """What had come from an address in other threads, if the user had not written to it yet."""
    condition = """seq IN (SELECT seq FROM items INDEXED BY items_by_author
            WHERE author = ? AND at > ? ORDER BY at DESC LIMIT ?)
        AND +seq < ? AND data ->> 'sender' = ? AND +thread IS NOT ?"""
    name, since = sent.as_message.addresses[address], (sent.at - within).timestamp()
    found = items.where(db, condition, (name, since, _FEW_MAILS, sent.seq, address, sent.thread))
    return [] if found and has_written_to(db, address, sent.seq) else found


def own_work_since(db: Connection, since: datetime, item: Item) -> Iterator[Item]:
    """The newest commits and notes that were stored before this Item, in its project if any."""
    for kind, pool in (("commit", "commits"), ("note", "notes"), ("file", "notes")):
        yield from items.where(
            db,
            "kind = ? AND pool = ? AND coalesce(author, ?) = ? AND +seq < ?",
            (kind, pool, ME, ME, item.seq),
            Scope(project=item.project, since=since),
            order="at DESC",
            limit=_MOST_OF_A_KIND,
        )


def commits_to(db: Connection, scope: Scope, path: str, limit: int) -> list[Item]:
    """The newest that changed a file and few others."""
    condition = f"""kind = 'commit' AND json_array_length(data, '$.files') <= {_FEW_FILES}
        AND EXISTS (SELECT 1 FROM json_each(data, '$.files') WHERE value ->> 'path' = ?)"""
    return items.where(db, condition, (path,), scope, order="at DESC", limit=limit)


def discussion(db: Connection, scope: Scope, thread: str, project: str | None) -> list[Item]:
    """An issue's first messages. A fork's commits name the issues of its namesake upstream."""
    query = """SELECT thread FROM items INDEXED BY items_by_thread
        WHERE kind = 'message' AND thread > ?1 || ' ' AND thread < ?1 || '!'
        AND (thread = ?2 OR project = ?3) ORDER BY thread != ?2 LIMIT 1"""
    held = db.execute(query, (thread.partition(" ")[0], thread, project)).get
    condition = "seq IN (SELECT seq FROM items WHERE kind = 'message' AND thread = ?)"
    return items.where(db, condition, (held,), scope, order="at, seq", limit=_MOST_COMMENTS)


def commits_with_number(db: Connection, scope: Scope, number: str) -> list[Item]:
    condition = "kind = 'commit' AND text || ' ' GLOB '*[#/-]' || ? || '[^0-9]*'"
    return items.where(db, condition, (number,), scope, order="at DESC", limit=_MOST_COMMENTS)


def files_starting(db: Connection, scope: Scope, start: str) -> list[Item]:
    """The first few whose path starts so."""
    condition = "seq IN (SELECT seq FROM items WHERE ref >= ? AND ref < ?) AND +kind = 'file'"
    bounds = (start, start + "\U0010ffff")
    return items.where(db, condition, bounds, scope, order="ref", limit=_MOST_FILES)


def newest_own_words(db: Connection, after: int, up_to: int, scope: Scope) -> Item | None:
    """The last one stored within a range of `seq`s. Code, commits and commands are not prose."""
    condition = """seq > ? AND seq <= ? AND pool NOT IN ('code', 'commits', 'terminal', 'agents')
        AND (author = ? OR author IS NULL AND pool = 'notes')"""
    found = items.where(db, condition, (after, up_to, ME), scope, order="seq DESC", limit=1)
    return next(iter(found), None)


def file_paths(db: Connection, scope: Scope, limit: int) -> dict[str, int]:
    """The path of each of the latest files within its project, with its `seq`."""
    condition, bindings = items.scope_sql(scope)
    query = f"""SELECT coalesce(data ->> 'path', ref), seq FROM items
                WHERE kind = 'file' AND {condition} ORDER BY at DESC LIMIT ?"""
    return dict(db.execute(query, (*bindings, limit)))


def sources_of(db: Connection, ids: Sequence[str]) -> list[SourceUsed]:
    """What was added directly has no connected source, and its origin stands for the kind."""
    query = f"""SELECT used.source, coalesce(sources.kind, used.source)
                FROM (SELECT DISTINCT source FROM items WHERE id {items.IN_LIST}) AS used
                LEFT JOIN sources ON sources.id = used.source"""
    return [SourceUsed(*row) for row in db.execute(query, (json.dumps(ids),))]


def distinct_values(db: Connection, column: Literal["author", "project"]) -> list[str]:
    """In order. Hopping along the index costs a look-up for each value, not one for each Item."""
    rows = db.execute(
        f"""WITH RECURSIVE hop(name) AS (
                SELECT min({column}) FROM items WHERE {column} IS NOT NULL
                UNION ALL
                SELECT (SELECT min({column}) FROM items WHERE {column} > name) FROM hop
                WHERE name IS NOT NULL)
            SELECT name FROM hop WHERE name IS NOT NULL"""
    )
    return [name for (name,) in rows]
