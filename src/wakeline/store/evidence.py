"""The quotes that Assertions rest on."""

import json
from collections.abc import Collection
from datetime import datetime
from typing import Any

from apsw import Connection

from wakeline.core.assertions import Claim, Evidence, Role
from wakeline.core.clock import from_epoch
from wakeline.core.pools import PRIVATE
from wakeline.core.records import Item
from wakeline.core.scope import Scope
from wakeline.store.items import IN_LIST, scope_sql

SEQ_OF = "(SELECT seq FROM assertions WHERE id = ?)"
_SHOWN = 10
_QUOTE_LENGTH = 400
_NEWEST = f"assertion = {SEQ_OF} ORDER BY until IS NULL DESC, at DESC, seq DESC LIMIT {_SHOWN}"
_LEFT_OVER = "(kept OR until IS NOT NULL)"
_KEPT = f"evidence INDEXED BY evidence_left_over WHERE {_LEFT_OVER} AND kept"
_COPIED = """item, item_seq, source, ref, title, pool, place, project, at, until, kept, agent, role,
    quote"""


def add(db: Connection, assertion_id: str, item: Item, claim: Claim, agent: str | None) -> None:
    """Record that the Item says this. If an earlier version did too, its time is kept."""
    seen = (claim.said or said_at(item)).timestamp()
    quote = (claim.quote or claim.text)[:_QUOTE_LENGTH]
    since, earlier_quote, earlier_reading = db.execute(
        "DELETE FROM evidence INDEXED BY evidence_by_item"
        f" WHERE item = ? AND assertion = {SEQ_OF} AND role = ? AND until IS NULL"
        " RETURNING at, quote, reading",
        (item.id, assertion_id, claim.role),
    ).get or (seen, None, "{}")
    reading = {
        "text": claim.text,
        "subject": claim.subject,
        "value": claim.value,
        "terms": sorted(claim.terms),
        "data": dict(claim.data),
        "confidence": claim.confidence,
        "at": (claim.at or claim.said or item.at).timestamp(),
        "seen": seen,
    }
    if quote == earlier_quote and since < seen:  # "tomorrow" does not move when a note is saved
        reading = json.loads(earlier_reading) | {"seen": seen}
    db.execute(
        f"INSERT INTO evidence (assertion, {_COPIED}, reading)"
        f" VALUES ({SEQ_OF}, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, 0, ?, ?, ?, ?)",
        (
            *(assertion_id, item.id, item.seq, item.source, item.ref, item.title, item.pool),
            *(item.place, item.project or "", min(since, seen), agent, claim.role),
            *(quote, json.dumps(reading, ensure_ascii=False)),
        ),
    )


def said_at(item: Item) -> datetime:
    """When the words were written. An event's own time may lie ahead."""
    return min(item.at, item.recorded_at)


def newest(db: Connection, scope: Scope, assertion_id: str) -> tuple[Evidence, ...]:
    """An agent gets no words that a note has dropped."""
    shown = "(until IS NULL OR pool != 'notes')" if scope.is_for_agent else "1"
    rows: Any = db.execute(
        "SELECT item, ref, title, at, pool, quote, role, until IS NULL AND NOT kept,"
        f" (SELECT author FROM items WHERE id = item) FROM evidence WHERE {shown} AND {_NEWEST}",
        (assertion_id,),
    )
    return tuple(
        Evidence(item, ref, title, from_epoch(at), pool, quote, Role(role), bool(current), author)
        for item, ref, title, at, pool, quote, role, current, author in rows
    )


def readings(db: Connection, assertion_id: str) -> list[dict[str, Any]]:
    """How the newest evidence was read, with its `role` and `until`. What stands comes first."""
    query = f"SELECT reading, role, until FROM evidence WHERE {_NEWEST}"
    rows: Any = db.execute(query, (assertion_id,))
    return [json.loads(reading) | {"role": role, "until": until} for reading, role, until in rows]


def first_said(db: Connection, assertion_id: str) -> float:
    """The index has what stands apart from what has ended, so it takes a look at each."""
    first = f"SELECT min(at) FROM evidence WHERE assertion = {SEQ_OF} AND (until IS NULL) = value"
    query = f"SELECT min(({first})) FROM json_each('[0, 1]')"
    return float(db.execute(query, (assertion_id,)).get)


def lies_in_its_project(db: Connection, assertion_id: str) -> bool:
    query = """SELECT 1 FROM assertions a JOIN evidence_counts c ON c.assertion = a.seq
               WHERE a.id = ? AND c.project = a.project LIMIT 1"""
    return bool(db.execute(query, (assertion_id,)).get)


def wordings(db: Connection, assertion_id: str) -> list[list[str]]:
    """The terms of each way in which its sources put it."""
    rows: Any = db.execute(
        f"SELECT DISTINCT reading -> 'terms' FROM evidence"
        f" WHERE assertion = {SEQ_OF} AND role = 'supports'",
        (assertion_id,),
    )
    return [json.loads(terms) for (terms,) in rows]


def end_unrepeated(db: Connection, item: Item, repeated: Collection[str]) -> set[str]:
    """Close what this Item no longer says, and return the Assertions that it concerns."""
    rows: Any = db.execute(
        """UPDATE evidence INDEXED BY evidence_by_item
        SET until = CASE WHEN ?1 > at THEN ?1 ELSE max(at, ?2) END
        WHERE item = ?3 AND until IS NULL AND (item_seq < ?4 OR agent IS NULL AND
            (SELECT id FROM assertions WHERE seq = assertion)
            NOT IN (SELECT value FROM json_each(?5)))
        RETURNING (SELECT id FROM assertions WHERE seq = assertion)""",
        (
            *(said_at(item).timestamp(), item.recorded_at.timestamp()),
            *(item.id, item.seq, json.dumps(list(repeated))),
        ),
    )
    return {assertion_id for (assertion_id,) in rows}


def of_items(
    db: Connection, item_ids: Collection[str], *, only_left_over: bool = False
) -> set[int]:
    """The seqs of these Items' quotes. One is left over once its Item no longer holds it."""
    rows: Any = db.execute(
        f"SELECT seq FROM evidence WHERE item {IN_LIST} AND (NOT ? OR {_LEFT_OVER})",
        (json.dumps(list(item_ids)), only_left_over),
    )
    return {seq for (seq,) in rows}


def left_behind_by(db: Connection, item_ids: Collection[str]) -> set[int]:
    """Quotes that outlived an Item with the same title and words, as when a file was moved."""
    rows: Any = db.execute(
        f"""SELECT seq FROM {_KEPT} AND title != ''
            AND (title, quote) IN (SELECT title, quote FROM evidence WHERE item {IN_LIST})""",
        (json.dumps(list(item_ids)),),
    )
    return {seq for (seq,) in rows}


def words_left_over(db: Connection, item_ids: Collection[str]) -> list[str]:
    """What these Items once said, as far as it is still quoted."""
    query = f"SELECT quote FROM evidence WHERE item {IN_LIST} AND {_LEFT_OVER}"
    return [quote for (quote,) in db.execute(query, (json.dumps(list(item_ids)),))]


def by_owner(db: Connection, quotes: Collection[int]) -> dict[str, set[int]]:
    """These quotes, by the id of the Assertion that each is evidence for."""
    rows: Any = db.execute(
        "SELECT a.id, json_group_array(e.seq) FROM evidence e CROSS JOIN assertions a"
        f" ON a.seq = e.assertion WHERE e.seq {IN_LIST} GROUP BY a.id",
        (json.dumps(list(quotes)),),
    )
    return {assertion_id: set(json.loads(seqs)) for assertion_id, seqs in rows}


def left_bare(db: Connection, quotes: Collection[int]) -> list[str]:
    """The ids of the Assertions that have some of these quotes, and that no other supports."""
    rows: Any = db.execute(
        """WITH going AS MATERIALIZED (SELECT value FROM json_each(?))
            SELECT id FROM assertions a
            WHERE seq IN (SELECT assertion FROM evidence WHERE seq IN going) AND NOT EXISTS (
                SELECT 1 FROM evidence
                WHERE assertion = a.seq AND role = 'supports' AND seq NOT IN going)""",
        (json.dumps(list(quotes)),),
    )
    return [id for (id,) in rows]


def keep(db: Connection, quotes: Collection[int]) -> None:
    """Let these outlive their Items."""
    db.execute(f"UPDATE evidence SET kept = 1 WHERE seq {IN_LIST}", (json.dumps(list(quotes)),))


def outliving(db: Connection) -> list[tuple[str, str]]:
    """The id and ref of each Item that has left, and whose quotes stayed and are not private."""
    query = f"SELECT DISTINCT item, ref FROM {_KEPT} AND place != ?"
    return list(db.execute(query, (PRIVATE,)))


def make_private(db: Connection, item_ids: Collection[str]) -> None:
    """What is left of these Items' quotes, and of those that they took the place of."""
    if item_ids:
        db.execute(
            f"""WITH RECURSIVE trail(id) AS (SELECT value FROM json_each(?)
                    UNION SELECT forwards.id FROM trail JOIN forwards ON target = trail.id)
                UPDATE evidence SET place = ? WHERE item IN trail AND {_LEFT_OVER}""",
            (json.dumps(list(item_ids)), PRIVATE),
        )


def delete(db: Connection, quotes: Collection[int]) -> None:
    db.execute(f"DELETE FROM evidence WHERE seq {IN_LIST}", (json.dumps(list(quotes)),))


def copy(db: Connection, from_id: str, to_id: str) -> None:
    """Rest one Assertion on another's evidence, which also makes it as hidden."""
    db.execute(
        f"INSERT INTO evidence (assertion, {_COPIED}, reading)"
        f" SELECT {SEQ_OF}, {_COPIED}, reading FROM evidence WHERE assertion = {SEQ_OF}",
        (to_id, from_id),
    )


def left_over(db: Connection, source: str | None, scope: Scope) -> dict[int, str]:
    """The quotes from versions that were edited, deleted or evicted: the Item's id by seq."""
    scoped, bindings = scope_sql(scope, "evidence")
    query = f"""SELECT seq, item FROM evidence
                WHERE {_LEFT_OVER} AND coalesce(source = ?, 1) AND {scoped}"""
    return dict(db.execute(query, (source, *bindings)))
