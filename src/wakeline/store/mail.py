"""Which Items are mail, and what each of them quotes."""

import json
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from apsw import Connection

from wakeline.core.clock import from_epoch
from wakeline.core.records import Item, Kind, Observation
from wakeline.store import items
from wakeline.store.items import IN_LIST

_NEAREST = 40
_COLUMNS = "mail, position, original, shown_as, author, at, message"


class Quotation(NamedTuple):
    mail: str
    position: int
    original: str
    shown_as: str
    message: Observation


class Near(NamedTuple):
    """On one topic within a period, or by one author at about one time."""

    topic: bytes
    author: str | None
    at: datetime
    before: timedelta
    after: timedelta


def add(db: Connection, mail: Item, topic: bytes) -> None:
    row = (mail.id, topic, mail.author, mail.at.timestamp())
    db.execute("INSERT OR REPLACE INTO mails VALUES (?, ?, ?, ?)", row)


def drop(db: Connection, ids: Iterable[str]) -> None:
    db.execute(f"DELETE FROM mails WHERE id {IN_LIST}", (json.dumps(list(ids)),))


def unmended(db: Connection, limit: int) -> list[Item]:
    return items.where(db, "id IN (SELECT id FROM mails WHERE topic IS NULL LIMIT ?)", (limit,))


def count_unmended(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM mails WHERE topic IS NULL").get)


def sent_at(db: Connection, topic: bytes, at: datetime, *, only_passive: bool) -> Iterator[Item]:
    query = """SELECT id FROM mails CROSS JOIN items USING (id)
               WHERE topic = ? AND mails.at = ? AND passive >= ? LIMIT ?"""
    for (id,) in list(db.execute(query, (topic, at.timestamp(), only_passive, _NEAREST))):
        yield from items.by_ids(db, [id]).values()


class Head(NamedTuple):
    id: str
    at: float
    title: str
    is_linked: bool  # it has, or refers to, one of the message ids that were asked about


def heads_near(db: Connection, near: Near, message_ids: Collection[str]) -> list[Head]:
    """Those on its topic, the nearest in time first."""
    linked = " OR ".join(f"instr(data, ?{n}) > 0" for n in range(7, 7 + len(message_ids))) or "0"
    columns, table = f"id, mails.at, title, {linked}", "mails CROSS JOIN items USING (id)"
    query = _walks(f"SELECT {columns} FROM {table}", "mails", ["topic = ?2"])
    return [Head(*row) for row in _nearest(db, query, near, *message_ids)]


def mails_near(db: Connection, near: Near) -> Iterator[Item]:
    """The nearest in time first. Each is read only when it is reached."""
    for id, _ in _nearest(db, _walks("SELECT id, at FROM mails", "mails"), near):
        yield from items.by_ids(db, [id]).values()


def quotations_near(db: Connection, near: Near, original: str = "") -> Iterator[Quotation]:
    """Those whose original's name begins so."""
    query = _walks("SELECT rowid, at, original FROM quotations", "quotations")
    for rowid, _, name in _nearest(db, query, near):
        if name.startswith(original):
            yield from _quotations(db, "rowid = ?", rowid)


def _walks(select: str, table: str, ways: Iterable[str] = ("topic = ?2", "author = ?5")) -> str:
    """Each index is walked outwards from the moment, so a busy topic costs no more."""
    at = f"{table}.at"
    sides = (f"BETWEEN ?3 AND ?1 ORDER BY {at} DESC", f"BETWEEN ?1 AND ?4 ORDER BY {at}")
    return " UNION ALL ".join(
        f"SELECT * FROM ({select} WHERE {same} AND {at} {side} LIMIT ?6)"
        for same in ways
        for side in sides
    )


def _nearest(db: Connection, walks: str, near: Near, *more: str) -> list[Any]:
    """Sorted here: SQLite's temporary tables cost more than the walks."""
    at, since, until = (
        it.timestamp() for it in (near.at, near.at - near.before, near.at + near.after)
    )
    rows: Any = db.execute(walks, (at, near.topic, since, until, near.author, _NEAREST, *more))
    return sorted(set(rows), key=lambda row: (abs(row[1] - at), row[0]))


def set_thread(db: Connection, topic: bytes, old: str | None, new: str, id: str) -> None:
    """Of one mail, of all that shared its thread and topic, and of what they quote."""
    db.execute(
        """WITH moving AS (SELECT ?4 AS id UNION SELECT id FROM mails CROSS JOIN items USING (id)
                           WHERE ?2 IS NOT NULL AND topic = ?1 AND thread = ?2)
           UPDATE items SET thread = ?3 WHERE id IN (
               SELECT id FROM moving UNION SELECT shown_as FROM quotations WHERE mail IN moving)""",
        (topic, old, new, id),
    )


def add_quotation(db: Connection, quotation: Quotation, topic: bytes, at: datetime) -> None:
    it = quotation.message
    message = json.dumps([it.title, it.text, it.sections, dict(it.data)], ensure_ascii=False)
    row = (*quotation[:4], topic, it.author, at.timestamp(), message)
    db.execute("INSERT OR REPLACE INTO quotations VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def quotations_of(db: Connection, original: str) -> list[Quotation]:
    return _quotations(db, "original = ?", original)


def take_out(db: Connection, column: str, ids: Iterable[str]) -> list[Quotation]:
    """Delete and return those whose `mail`, `original` or `shown_as` is one of these."""
    condition, listed = f"{column} {IN_LIST}", json.dumps(list(ids))
    taken = _quotations(db, condition, listed)
    db.execute(f"DELETE FROM quotations WHERE {condition}", (listed,))
    return taken


def originals_shown_as(db: Connection, ids: Iterable[str]) -> set[str]:
    query = f"SELECT original FROM quotations WHERE shown_as {IN_LIST}"
    return {id for (id,) in db.execute(query, (json.dumps(list(ids)),))}


def quoted_in_several_sources(db: Connection) -> list[str]:
    query = """SELECT original FROM quotations JOIN items ON items.id = mail
               GROUP BY original HAVING count(DISTINCT source) > 1"""
    return [id for (id,) in db.execute(query)]


def set_original(db: Connection, old: str, new: str, shown_as: str) -> None:
    query = "UPDATE quotations SET original = ?, shown_as = ? WHERE original = ?"
    db.execute(query, (new, shown_as, old))


def going_with(db: Connection, ids: Iterable[str]) -> list[str]:
    """The quoted Items that are of these mails, or that no other mail quotes."""
    query = """WITH going AS (SELECT value FROM json_each(?))
        SELECT DISTINCT shown_as FROM quotations AS it CROSS JOIN items ON items.id = shown_as
        WHERE original IN going OR mail IN going AND NOT EXISTS (
            SELECT 1 FROM quotations WHERE shown_as = it.shown_as AND mail NOT IN going)"""
    return [id for (id,) in db.execute(query, (json.dumps(list(ids)),))]


def _quotations(db: Connection, condition: str, value: str | int) -> list[Quotation]:
    query = f"SELECT {_COLUMNS} FROM quotations WHERE {condition} ORDER BY rowid"
    return [_quotation(*row) for row in db.execute(query, (value,))]


def _quotation(
    mail: str, position: int, original: str, shown_as: str, author: str, at: float, message: str
) -> Quotation:
    title, text, sections, data = json.loads(message)
    observation = Observation(
        ref="",
        kind=Kind.MESSAGE,
        pool="messages",
        title=title,
        text=text,
        at=from_epoch(at),
        author=author,
        sections=tuple(sections),
        data=data,
    )
    return Quotation(mail, position, original, shown_as, observation)
