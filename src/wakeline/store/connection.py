"""Opening the encrypted file, and naming what can go wrong with it."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

import apsw

from wakeline.core.errors import StoreError
from wakeline.store import pages

CIPHER = "chacha20"
STATEMENTS_KEPT = 256  # a briefing and an agent's context between them use over 100
BUSY_MILLISECONDS = 10_000
CACHE_KIBIBYTES = 8_000
CLOSED = "The store was closed for a restore or a stop. Try again."
DAMAGED = "The store is damaged. `wakeline salvage` copies all that can be read into a new one."
FULL = "The disk is full, so the store takes nothing new. Free some space, or `wakeline forget`."


def unlock(path: Path, key: str, vfs: str | None = None) -> apsw.Connection:
    """A connection that has its key and has read nothing yet. It never makes a file."""
    # SQLite takes an empty or malformed key without complaint, and may then write plaintext.
    if not re.fullmatch(r"[0-9a-f]{64}", key):
        raise StoreError(f"The key to {path} is damaged: it is not 64 hex digits.")
    require_in_place(path)
    db = apsw.Connection(str(path), apsw.SQLITE_OPEN_READWRITE, vfs, STATEMENTS_KEPT)
    db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, True)  # that is the WriteAheadLog's job
    db.set_busy_timeout(BUSY_MILLISECONDS)
    db.pragma("cipher", CIPHER)
    if db.pragma("key", f"raw:{key}") != "ok":
        raise StoreError("This SQLite cannot encrypt. Uninstall apsw and install apsw-sqlite3mc.")
    return db


def require_in_place(path: Path) -> None:
    if not path.exists():
        raise StoreError(f"{path} was moved or removed while Wakeline ran.")


def connect(path: Path, key: str, vfs: str | None = None) -> apsw.Connection:
    db = unlock(path, key, vfs)
    try:
        db.pragma("schema_version")
    except (apsw.NotADBError, apsw.CorruptError):
        db.close()
        raise StoreError(
            f"{path} does not open: the key is wrong, or the file is damaged. It is untouched; "
            "`wakeline salvage` copies all that can be read into a new store."
        ) from None
    for name, value in {
        "synchronous": "FULL",
        "fullfsync": "ON",  # on macOS a plain fsync stops at the drive's cache
        "secure_delete": "ON",
        "max_page_count": pages.MOST_PAGES,
        "temp_store": "MEMORY",  # temporary files are not encrypted
        "foreign_keys": "ON",
        "cache_size": -CACHE_KIBIBYTES,
    }.items():
        db.pragma(name, value)
    return db


def create(path: Path, key: str) -> None:
    """A store appears with its first page, so an empty file is always a damaged one."""
    draft = path.with_suffix(".new")
    for leftover in path.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    draft.touch(mode=0o600)
    with contextlib.closing(connect(draft, key)) as db:
        db.pragma("auto_vacuum", "INCREMENTAL")
        db.pragma("journal_mode", "WAL")
    draft.replace(path)


@contextlib.contextmanager
def savepoint(db: apsw.Connection) -> Iterator[None]:
    """apsw's own `with db` hides damage or a full disk behind its failure to roll back again."""
    db.execute("SAVEPOINT part")
    try:
        yield
    except BaseException:
        if db.in_transaction:
            db.execute("ROLLBACK TO part; RELEASE part")
        raise
    db.execute("RELEASE part")


@contextlib.contextmanager
def named_failures() -> Iterator[None]:
    try:
        yield
    except apsw.FullError:
        raise StoreError(FULL) from None
    except (apsw.CorruptError, apsw.NotADBError):
        raise StoreError(DAMAGED) from None
    except apsw.ConnectionClosedError:
        raise StoreError(CLOSED) from None
    except (apsw.IOError, apsw.ReadOnlyError, apsw.CantOpenError) as error:
        raise StoreError(f"The disk refused the store ({error}); it may be full.") from None
