"""Cursor keeps a file for each conversation, with no times and no folder in it."""

import contextlib
import re
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from wakeline.core.clock import from_epoch
from wakeline.core.patterns import lazy_regex
from wakeline.sources.following import Reading
from wakeline.sources.transcripts.logs import read_log, text_of
from wakeline.sources.transcripts.turns import Role, Step

NAME = "Cursor"

_FOLDER = "agent-transcripts"
_ROLES = {"user": Role.USER, "assistant": Role.AGENT}
_TYPED = lazy_regex(r"<user_query>(.*)</user_query>", re.DOTALL)  # the rest is Cursor's context


def transcripts(home: Path | None) -> Iterator[Path]:
    """A subagent's lie deeper."""
    return (home or Path.home()).glob(f".cursor/projects/*/{_FOLDER}/*/*.jsonl")


def holds(path: Path) -> bool:
    return path.parent.parent.name == _FOLDER


def read(path: Path, position: int | None) -> Reading:
    stat, cwd = path.stat(), _workspace(path.parents[2].name, Path(path.anchor))

    def steps(row: Any, offset: int) -> Iterator[Step]:
        role, content = _ROLES[row["role"]], row["message"]["content"]
        text = text_of(content)
        if role is Role.USER and (typed := _TYPED.search(text)):
            text = typed[1]
        # The file's time, set back just enough to keep the turns in order.
        at = from_epoch(stat.st_mtime) - timedelta(microseconds=stat.st_size - offset)
        yield Step(role, f"{path.stem}:{offset}", text, at, path.stem, cwd)
        if isinstance(content, list) and any(block["type"] == "tool_use" for block in content):
            yield Step(Role.TOOL)

    return read_log(NAME, steps, path, position)


def _workspace(name: str, top: Path) -> str:
    """Cursor names it by its path, with a hyphen for every mark, so only the disk can tell."""
    found = list(_named(name, top))
    return str(found[0]) if len(found) == 1 else ""


def _named(name: str, folder: Path) -> Iterator[Path]:
    with contextlib.suppress(OSError):
        for inner in folder.iterdir():
            part = re.sub(r"[\W_]+", "-", inner.name).strip("-")
            if part == name and inner.is_dir():
                yield inner
            elif name.startswith(f"{part}-"):
                yield from _named(name[len(part) + 1 :], inner)
