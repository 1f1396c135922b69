"""Atuin's database. Times are in nanoseconds, and -1 stands for "not known"."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wakeline.sources.foreign import columns_of, query
from wakeline.sources.terminal.commands import Command, Reporter

LONGEST_RUN_SECONDS = 86_400

# A row that takes the place of a deleted one takes its number too, so it is found by its time.
_START = "SELECT min(?1, coalesce(min(+rowid) - 1, ?1)) FROM history WHERE timestamp > ?2"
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
# What the user ran and still keeps, by whichever columns this version has. Coding agents are
# marked as of kind 2, and before that only by their names, of which `pi` is as often a person's.
_KEPT = {
    "deleted_at": "deleted_at IS NULL",
    "author_kind": "author_kind IS NOT 2",
    "author": "coalesce(author, '') NOT IN ('claude-code', 'codex', 'copilot', 'opencode')",
}


def read(path: Path, position: Any) -> tuple[Iterator[Command], Any]:
    """The position is a row's number, and the time when it was reached."""
    now = time.time_ns()
    row, reached_at = position if isinstance(position, list | tuple) else (position or 0, now)
    [(start,)] = query(path, _START, [row, reached_at])
    [(reached,)] = query(path, _POSITION, [start, now - LONGEST_RUN_SECONDS * 10**9])
    return _commands(path, start), (reached, now)


def _commands(path: Path, after: int) -> Iterator[Command]:
    columns = columns_of(path, "history")
    kept = " AND ".join(test for column, test in _KEPT.items() if column in columns) or "TRUE"
    while rows := query(path, _ROWS.format(kept=kept), [after]):
        for _, began, seconds, exit_code, line, cwd in rows:
            yield Command(
                line, Reporter.ATUIN, began, cwd=cwd, exit_code=exit_code, seconds=seconds
            )
        after = rows[-1][0]
