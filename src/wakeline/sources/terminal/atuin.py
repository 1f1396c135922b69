"""Atuin's database. Times are in nanoseconds, and -1 stands for "not known"."""

import time
from collections.abc import Iterator
from pathlib import Path

from wakeline.sources.foreign import columns_of, query
from wakeline.sources.terminal.commands import Command, Reporter

LONGEST_RUN_SECONDS = 86_400

# Atuin writes a row as a command begins and completes it later, so the position stays before it.
_POSITION = """
    SELECT coalesce(min(rowid) FILTER (WHERE exit = -1 AND timestamp > ?2) - 1, max(rowid), ?1)
    FROM history WHERE rowid > ?1
"""
_ROWS = """
    SELECT rowid, timestamp / 1e9, nullif(duration, -1) / 1e9, nullif(exit, -1), command,
           nullif(cwd, 'unknown')
    FROM history WHERE rowid > ? AND {kept} ORDER BY rowid LIMIT 5000
"""


def read(path: Path, position: int | None) -> tuple[Iterator[Command], int]:
    still_running_since = time.time_ns() - LONGEST_RUN_SECONDS * 10**9
    [(reached,)] = query(path, _POSITION, [position or 0, still_running_since])
    return _commands(path, position or 0), reached


def _commands(path: Path, after: int) -> Iterator[Command]:
    kept = "deleted_at IS NULL" if "deleted_at" in columns_of(path, "history") else "TRUE"
    while rows := query(path, _ROWS.format(kept=kept), [after]):
        for _, began, seconds, exit_code, line, cwd in rows:
            yield Command(
                line, Reporter.ATUIN, began, cwd=cwd, exit_code=exit_code, seconds=seconds
            )
        after = rows[-1][0]
