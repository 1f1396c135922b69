"""Pairs of Assertions that cannot both be true."""

import json
from collections.abc import Collection

from apsw import Connection

from wakeline.store.evidence import SEQ_OF
from wakeline.store.items import IN_LIST

_NEWEST_PAIRS = 2000


def add(db: Connection, one: str, other: str) -> None:
    db.execute(
        "INSERT OR IGNORE INTO rivals (older, newer) SELECT min(a, b), max(a, b)"
        f" FROM (SELECT {SEQ_OF} AS a, {SEQ_OF} AS b) WHERE a != b",
        (one, other),
    )


def open_pairs(db: Connection) -> list[tuple[str, str]]:
    """Those where both sides are believed now."""
    return list(
        db.execute(
            """SELECT a.id, b.id FROM rivals
            CROSS JOIN assertions a ON a.seq = older CROSS JOIN assertions b ON b.seq = newer
            WHERE NOT dismissed AND 'rejected' NOT IN (a.trust, b.trust)
            AND coalesce(a.valid_until, b.valid_until) IS NULL ORDER BY newer DESC LIMIT ?""",
            (_NEWEST_PAIRS,),
        )
    )


def dismiss(db: Connection, ids: Collection[str], dismissed: bool = True) -> None:
    db.execute(
        f"WITH sides AS (SELECT seq FROM assertions WHERE id {IN_LIST})"
        " UPDATE rivals SET dismissed = ? WHERE older IN sides AND newer IN sides",
        (json.dumps(list(ids)), dismissed),
    )
