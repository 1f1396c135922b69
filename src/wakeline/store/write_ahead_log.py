"""Moves pages from the write-ahead log into the store's file. No other connection may."""

import contextlib
from pathlib import Path

import apsw

from wakeline.store import slack
from wakeline.store.connection import connect

PAGES_BETWEEN_MOVES = 1_000
BYTES_KEPT = 16 * 2**20
READER_WAIT_MILLISECONDS = 300  # every writer waits as long, and an export may read for minutes


class WriteAheadLog:
    def __init__(self, writer: apsw.Connection, path: Path, key: str) -> None:
        self._db = connect(path, key)
        self._db.pragma("query_only", "ON")
        self._db.set_busy_timeout(READER_WAIT_MILLISECONDS)
        slack.wipe_on_write(self._db)
        writer.pragma("journal_size_limit", BYTES_KEPT)
        writer.set_wal_hook(self._committed)

    def _committed(self, writer: apsw.Connection, schema: str, pages: int) -> int:
        if pages >= PAGES_BETWEEN_MOVES:
            with contextlib.suppress(apsw.Error):  # the commit stands, even if the disk is now full
                self._db.wal_checkpoint()
        return apsw.SQLITE_OK

    def empty(self) -> bool:
        """False means that a long read still needs the log."""
        return not self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").get[0]

    def close(self) -> None:
        """As the last connection to close, it moves what is left and deletes the log."""
        self._db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, False)
        self._db.close()
