"""The quotes that Assertions rest on."""

import json
from collections.abc import Collection
from datetime import datetime
from typing import Any

from apsw import Connection

from wakeline.domain.assertions import Claim, Evidence, Role
from wakeline.domain.clock import from_epoch
from wakeline.domain.records import Item

SEQ_OF = "(SELECT seq FROM assertions WHERE id = ?)"
_SHOWN = 10
_QUOTE_LENGTH = 400
_NEWEST = (
    f"WHERE assertion = {SEQ_OF} ORDER BY until IS NULL DESC, at DESC, seq DESC LIMIT {_SHOWN}"
)
_OF_ITEMS = "item IN (SELECT value FROM json_each(?))"
_COPIED = "item, item_seq, source, ref, title, pool, project, at, until, kept, agent, role, quote"


def add(db: Connection, assertion_id: str, item: Item, claim: Claim, agent: str | None) -> None:
    """Record that the Item says this. If an earlier version did too, its time is kept."""
    seen = said_at(item).timestamp()
    quote = (claim.quote or claim.text)[:_QUOTE_LENGTH]
    since, earlier_quote, earlier_reading = db.execute(
        "DELETE FROM evidence INDEXED BY evidence_by_item"
        f" WHERE item = ? AND assertion = {SEQ_OF} AND role = ? AND until IS NULL"
        " RETURNING at, quote, reading",
        (item.id, assertion_id, claim.role),
    ).get or (seen, None, None)
    reading = {
        "text": claim.text,
        "subject": claim.subject,
        "value": claim.value,
        "terms": sorted(claim.terms),
        "data": dict(claim.data),
        "confidence": claim.confidence,
        "at": (claim.at or item.at).timestamp(),
        "seen": seen,
    }
    if quote == earlier_quote and since < seen:  # "tomorrow" does not move when a note is saved
        reading = json.loads(earlier_reading) | {"seen": seen}
    db.execute(
        f"INSERT INTO evidence (assertion, {_COPIED}, reading)"
        f" VALUES ({SEQ_OF}, ?, ?, ?, ?, ?, ?, ?, ?, NULL, 0, ?, ?, ?, ?)",
        (
            *(assertion_id, item.id, item.seq, item.source, item.ref, item.title, item.pool),
            *(item.project or "", min(since, seen), agent, claim.role),
            *(quote, json.dumps(reading, ensure_ascii=False)),
        ),
    )


def said_at(item: Item) -> datetime:
    """When the words were written. An event's own time may lie ahead."""
    return min(item.at, item.recorded_at)


def newest(db: Connection, assertion_id: str) -> tuple[Evidence, ...]:
    rows: Any = db.execute(
        "SELECT item, ref, title, at, pool, quote, role, until IS NULL AND NOT kept"
        f" FROM evidence {_NEWEST}",
        (assertion_id,),
    )
    return tuple(
        Evidence(item, ref, title, from_epoch(at), pool, quote, Role(role), bool(current))
        for item, ref, title, at, pool, quote, role, current in rows
    )


def readings(db: Connection, assertion_id: str) -> list[dict[str, Any]]:
    """How the newest evidence was read, with its `role` and `until`. What stands comes first."""
    rows: Any = db.execute(f"SELECT reading, role, until FROM evidence {_NEWEST}", (assertion_id,))
    return [json.loads(reading) | {"role": role, "until": until} for reading, role, until in rows]


def end_unrepeated(db: Connection, item: Item, repeated: Collection[str]) -> set[str]:
    """Close what this Item no longer says, and return the Assertions that it concerns."""
    return _owners(
        db,
        "UPDATE evidence INDEXED BY evidence_by_item"
        " SET until = CASE WHEN ?1 > at THEN ?1 ELSE max(at, ?2) END"
        " WHERE item = ?3 AND until IS NULL AND (item_seq < ?4 OR agent IS NULL AND"
        " (SELECT id FROM assertions WHERE seq = assertion)"
        " NOT IN (SELECT value FROM json_each(?5)))",
        said_at(item).timestamp(),
        item.recorded_at.timestamp(),
        item.id,
        item.seq,
        json.dumps(list(repeated)),
    )


def owners(db: Connection, item_ids: Collection[str]) -> set[str]:
    """The Assertions that these Items are evidence for."""
    rows: Any = db.execute(
        "SELECT DISTINCT a.id FROM evidence e JOIN assertions a ON a.seq = e.assertion"
        f" WHERE {_OF_ITEMS}",
        (json.dumps(list(item_ids)),),
    )
    return {assertion_id for (assertion_id,) in rows}


def rests_elsewhere(db: Connection, assertion_id: str, item_ids: Collection[str]) -> bool:
    return bool(
        db.execute(
            f"SELECT 1 FROM evidence WHERE assertion = {SEQ_OF} AND role = 'supports'"
            f" AND NOT {_OF_ITEMS} LIMIT 1",
            (assertion_id, json.dumps(list(item_ids))),
        ).get
    )


def keep(db: Connection, item_ids: Collection[str], assertion_ids: Collection[str]) -> None:
    """Let these Assertions' quotes outlive the Items."""
    db.execute(
        f"UPDATE evidence INDEXED BY evidence_by_item SET kept = 1 WHERE {_OF_ITEMS} AND assertion"
        " IN (SELECT seq FROM assertions WHERE id IN (SELECT value FROM json_each(?)))",
        (json.dumps(list(item_ids)), json.dumps(list(assertion_ids))),
    )


def delete(db: Connection, item_ids: Collection[str], *, even_kept: bool) -> None:
    db.execute(
        f"DELETE FROM evidence WHERE {_OF_ITEMS} AND (? OR NOT kept)",
        (json.dumps(list(item_ids)), even_kept),
    )


def copy(db: Connection, from_id: str, to_id: str) -> None:
    """Rest one Assertion on another's evidence, which also makes it as hidden."""
    db.execute(
        f"INSERT INTO evidence (assertion, {_COPIED}, reading)"
        f" SELECT {SEQ_OF}, {_COPIED}, reading FROM evidence WHERE assertion = {SEQ_OF}",
        (to_id, from_id),
    )


def kept_items(
    db: Connection,
    source: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> set[str]:
    """The ids of Items that have left the store but are still quoted."""
    rows: Any = db.execute(
        "SELECT item FROM evidence WHERE kept AND coalesce(source = ?, 1)"
        " AND coalesce(at >= ?, 1) AND coalesce(at < ?, 1)",
        (source, since and since.timestamp(), until and until.timestamp()),
    )
    return {item for (item,) in rows}


def _owners(db: Connection, change: str, *values: Any) -> set[str]:
    returning = " RETURNING (SELECT id FROM assertions WHERE seq = assertion)"
    return {str(row[0]) for row in db.execute(change + returning, values)}
