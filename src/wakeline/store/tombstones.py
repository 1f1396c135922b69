"""Tombstones: keyed hashes of what was forgotten. They never expire."""

import json
from collections.abc import Sequence

import apsw

from wakeline.store.items import IN_LIST


def exist(db: apsw.Connection) -> bool:
    return bool(db.execute("SELECT EXISTS (SELECT 1 FROM tombstones)").get)


def has(db: apsw.Connection, digest: bytes) -> bool:
    return bool(db.execute("SELECT 1 FROM tombstones WHERE digest = ?", (digest,)).get)


def add(
    db: apsw.Connection, digest: bytes, sketch: bytes | None = None, bands: Sequence[int] = ()
) -> None:
    id = db.execute(
        "INSERT OR IGNORE INTO tombstones VALUES (NULL, ?, ?) RETURNING id", (digest, sketch)
    ).get
    if id is not None:
        query = "INSERT OR IGNORE INTO tombstone_bands VALUES (?, ?)"
        db.executemany(query, [(band, id) for band in bands])


def sketches_sharing(db: apsw.Connection, bands: Sequence[int], limit: int = 200) -> list[bytes]:
    rows = db.execute(
        f"""SELECT sketch FROM tombstone_bands JOIN tombstones ON id = tombstone
            WHERE band {IN_LIST} LIMIT ?""",
        (json.dumps(bands), limit),
    )
    return [sketch for (sketch,) in rows]
