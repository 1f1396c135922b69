"""The user's own recent work, for the briefing."""

import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from math import inf
from typing import Any, NamedTuple

import apsw

from wakeline.core.clock import EPOCH, from_epoch
from wakeline.core.records import MAIL, ME, Item, Kind
from wakeline.core.scope import Scope
from wakeline.store import item_parts, items
from wakeline.store.item_parts import Stretch
from wakeline.store.totals import LONGEST_STRETCH

OPENING = 1_500  # the characters that are read of a message, which may have long attachments
MOST_REPLIES = 2_000

_IS_MAIL = f"data ->> 'service' = '{MAIL}'"
_CONDITIONS = {
    "items_own_work": """kind IN ('commit', 'file', 'note', 'document')
        AND coalesce(author, 'me') = 'me'
        AND coalesce(data ->> 'edited', kind != 'document' OR author = 'me')""",
    "items_left_open": "data ->> 'open' IS NOT NULL",
    "items_with_agents": "pool = 'agents'",
    "items_sent": "author = 'me' AND kind = 'message' AND +pool = 'messages'",
    "items_received": """kind = 'message' AND pool IN ('messages', 'commits')
        AND author IS NOT 'me'
        AND NOT coalesce(data ->> 'automated', 0) AND NOT coalesce(data ->> 'quoted', 0)
        AND NOT coalesce(data ->> 'assistant', 0)
        AND iif(data ->> 'service' = 'mail', instr(json_extract(data, '$.to', '$.cc'), '"me"'),
            data ->> 'direct' IS NOT 0 OR data ->> 'mentions_user')""",
}


class Touch(NamedTuple):
    """A commit or release of the user's, their last edit of a file, or a journal's entry."""

    seq: int
    at: float
    project: str | None
    pool: str
    kind: str
    entry: Stretch | None = None


class Reply(NamedTuple):
    at: datetime
    thread: str | None
    title: str


def touches(db: apsw.Connection, scope: Scope, limit: int) -> list[Touch]:
    """Newest first, from indexes alone. An entry stands for its file's edit on the same day."""
    rows = _newest(db, "items_own_work", "seq, at, project, pool, kind", scope, limit)
    edits = [Touch(*row) for row in rows]
    reach = scope.within(since=from_epoch(edits[-1].at)) if len(edits) == limit else scope
    dated = [Touch(*it[:5], it) for it in item_parts.entries(db, reach, limit, own=True)]
    told = {(each.seq, from_epoch(each.at).date()) for each in dated}
    seqs = {seq for seq, _ in told}
    edits = [
        it for it in edits if it.seq not in seqs or (it.seq, from_epoch(it.at).date()) not in told
    ]
    return sorted([*edits, *dated], key=lambda each: each.at, reverse=True)[:limit]


def releases(db: apsw.Connection, scope: Scope, limit: int) -> list[Item]:
    """The user's tags that name a version, newest first."""
    condition = "kind = 'release' AND +author = ? AND data ->> 'version' != ''"
    return items.where(db, condition, (ME,), scope, order="at DESC", limit=limit, with_text=False)


def applied(db: apsw.Connection, scope: Scope, limit: int) -> list[Item]:
    """Others' commits that the user applied in the period, each at that time, newest first."""
    condition = """seq IN (SELECT seq FROM items INDEXED BY items_applied
        WHERE kind = 'commit' AND data ->> 'applied' >= ? AND data ->> 'applied' < ?)"""
    period = ((scope.since or EPOCH).timestamp(), scope.until.timestamp() if scope.until else inf)
    order = "data ->> 'applied' DESC"
    found = items.where(
        db, condition, period, scope.timeless, order=order, limit=limit, with_text=False
    )
    return [replace(it, at=from_epoch(it.as_commit.applied or 0)) for it in found]


def titles(db: apsw.Connection, seqs: Iterable[int]) -> dict[int, str]:
    query = f"SELECT seq, title FROM items WHERE seq {items.IN_LIST}"
    return dict(db.execute(query, (json.dumps(list(seqs)),)))


def sent(db: apsw.Connection, scope: Scope, limit: int, *, private_chats: bool) -> list[Item]:
    """The openings of the user's mail, and then of their other messages, each newest first."""
    chats = f"({_IS_MAIL}) IS NOT 1" + ("" if private_chats else " AND data ->> 'direct' = 0")
    mail = f"{_IS_MAIL} AND NOT coalesce(data ->> 'undated', 0)"
    return [
        item
        for sort in (mail, chats)
        for item in _items(db, "items_sent", scope, limit, sort, OPENING)
    ]


def replies(db: apsw.Connection, scope: Scope, limit: int = MOST_REPLIES) -> list[Reply]:
    """When and where the user wrote, newest first."""
    rows = _newest(db, "items_sent", "at, thread, title", scope, limit)
    return [Reply(from_epoch(at), thread, title) for at, thread, title in rows]


def received(db: apsw.Connection, scope: Scope, limit: int) -> list[Item]:
    """The openings of what people wrote to the user and to no crowd, newest first."""
    return _items(db, "items_received", scope, limit, "data ->> 'bulk' IS NOT 1", OPENING)


def reviews_awaited(db: apsw.Connection, scope: Scope, limit: int) -> list[Item]:
    condition = "kind = 'task' AND data ->> 'reason' = 'review' AND NOT data ->> 'done'"
    return items.where(db, condition, (), scope, order="at DESC", limit=limit)


def mail_openings(db: apsw.Connection, scope: Scope, limit: int) -> list[tuple[int, datetime, str]]:
    """The `seq`, time and first words of each mail from a person to the user, newest first."""
    columns = f"seq, at, substr(text, 1, {OPENING})"
    rows = _newest(db, "items_received", columns, scope, limit, _IS_MAIL)
    return [(seq, from_epoch(at), text) for seq, at, text in rows]


def successful_commands(db: apsw.Connection, scope: Scope, among: int) -> dict[str, int]:
    """Of so many runs, those that worked and the `seq` of their last success, newest first."""
    scoped, bindings = items.scope_sql(scope)
    rows: Any = db.execute(
        f"""SELECT text, seq, max(at) FROM (
                SELECT text, seq, at, data FROM items WHERE kind = 'command' AND {scoped}
                ORDER BY at DESC LIMIT ?)
            WHERE data ->> 'exit_code' = 0 GROUP BY text ORDER BY 3 DESC""",
        (*bindings, among),
    )
    return {text: seq for text, seq, _ in rows}


def left_open(db: apsw.Connection, scope: Scope, limit: int) -> list[Item]:
    """Files with unchecked boxes or TODOs of the user's."""
    return _items(db, "items_left_open", scope, limit)


def with_agents(db: apsw.Connection, scope: Scope, limit: int) -> list[Item]:
    found = _items(db, "items_with_agents", scope, limit)
    return [each for each in found if each.kind is not Kind.COMMAND]


def longest_by_app(db: apsw.Connection, scope: Scope) -> dict[str, int]:
    """The `seq` of each application's longest stretch in focus that reaches into the period."""
    since = scope.since or EPOCH
    scoped, bindings = items.scope_sql(replace(scope, since=since - LONGEST_STRETCH))
    rows = db.execute(
        f"""SELECT data ->> 'app' AS app, seq, max(until - at) FROM items
            WHERE kind = 'focus' AND until > ? AND {scoped} GROUP BY app""",
        (since.timestamp(), *bindings),
    )
    return {app: seq for app, seq, _ in rows}


def _items(
    db: apsw.Connection,
    index: str,
    scope: Scope,
    limit: int,
    also: str = "1",
    characters: int | None = None,
) -> list[Item]:
    seqs = json.dumps([seq for (seq,) in _newest(db, index, "seq", scope, limit, also)])
    order = "at DESC, seq DESC"
    return items.where(db, f"seq {items.IN_LIST}", (seqs,), order=order, characters=characters)


def _newest(
    db: apsw.Connection, index: str, columns: str, scope: Scope, limit: int, also: str = "1"
) -> apsw.Cursor:
    scoped, bindings = items.scope_sql(scope)
    return db.execute(
        f"""SELECT {columns} FROM items INDEXED BY {index}
            WHERE {_CONDITIONS[index]} AND {also} AND {scoped} ORDER BY at DESC LIMIT ?""",
        (*bindings, limit),
    )
