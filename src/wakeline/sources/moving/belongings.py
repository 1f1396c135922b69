"""What a reader of another memory tool's store gives, and what such readers share."""

import contextlib
import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from wakeline.domain.collecting import Problem
from wakeline.domain.errors import WakelineError
from wakeline.domain.records import Observation
from wakeline.sources.foreign import columns_of, is_database, query
from wakeline.text.decoding import decode


@dataclass(frozen=True, slots=True, kw_only=True)
class ForeignNote:
    id: str  # the same at every import
    path: str
    text: str
    modified: datetime | None = None
    description: str | None = None
    agent: str | None = None  # set if a model wrote some of it


@dataclass(slots=True)
class Belongings:
    notes: list[ForeignNote] = field(default_factory=list)
    folders: dict[str, str] = field(default_factory=dict)  # paths with their descriptions
    observations: list[Observation] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def database_with(candidates: Iterable[Path], table: str, column: str) -> Path | None:
    """The first SQLite file that has this column."""
    for path in candidates:
        with contextlib.suppress(OSError, WakelineError):
            if path.is_file() and is_database(path) and column in columns_of(path, table):
                return path
    return None


def records(database: Path, table: str) -> list[dict[str, Any]]:
    """A table's rows with whichever columns it has, since those differ between versions."""
    names = sorted(name for name in columns_of(database, table) if name.isidentifier())
    listed = ", ".join(f'"{name}"' for name in names)
    rows = query(database, f"SELECT {listed} FROM {table} ORDER BY rowid") if names else []
    return [defaultdict(lambda: None, zip(names, row, strict=True)) for row in rows]


def text_in(value: object) -> str:
    return decode(value) if isinstance(value, bytes) else str(value or "")


def id_from(*parts: object) -> str:
    """For a note that has no stable id of its own."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]
