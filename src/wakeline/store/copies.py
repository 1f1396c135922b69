"""Copies of a whole store, page by page. No copy is ever in the clear."""

from pathlib import Path

import apsw

from wakeline.store import slack
from wakeline.store.connection import connect, named_failures

PAGES_A_STEP = 2_000


def copy(db: apsw.Connection, path: Path, key: str) -> None:
    """Inside a read, the copy is of that one moment, however much is written meanwhile."""
    with named_failures():
        target = connect(path, key)
        try:
            slack.wipe_on_write(target)  # a new file has no write-ahead log yet
            copy_pages(db, target)
        finally:
            target.close()


def copy_pages(db: apsw.Connection, target: apsw.Connection) -> None:
    """In one transaction of the target."""
    db.pragma("schema_version")  # begins the read
    with target.backup("main", db, "main") as backup:
        while not backup.done:
            backup.step(PAGES_A_STEP)
