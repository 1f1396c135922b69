"""Transcripts of coding agents: the user's prompts and the conclusions, without tool noise."""

import re
from collections.abc import Iterator
from pathlib import Path

from wakeline.core.collecting import Event, Run, SourceKind, Suggestion
from wakeline.core.collecting import Keeping as Keeping
from wakeline.core.options import Caption
from wakeline.core.patterns import lazy_regex
from wakeline.sources.following import Follower, Reader, Reading
from wakeline.sources.foreign import existing, is_database
from wakeline.sources.transcripts import claude_code, codex, cursor, cursor_editor, opencode
from wakeline.sources.transcripts.logs import COMPRESSED, opened

AGENTS = (claude_code, codex, cursor, cursor_editor, opencode)
HEAD_BYTES = 100_000

_TELLING_KEY = lazy_regex(
    rb'"(?:parentUuid|isSidechain)":|"type": ?"session_meta"'
    rb'|^(?=.*"cwd":)(?=.*"message":).*"type": ?"user"',
    re.MULTILINE,
)


def locate(location: str) -> str:
    return str(existing(location)) if location else ""


def suggest() -> Iterator[Suggestion]:
    if names := dict.fromkeys(agent.NAME for agent in AGENTS if any(agent.transcripts(None))):
        yield Suggestion("agents", "", f"Conversations with {', '.join(names)}")


def recognises(path: Path) -> bool:
    if is_database(path):
        return bool(opencode.layouts_in(path)) or cursor_editor.holds(path)
    if not path.name.lower().removesuffix(COMPRESSED).endswith(".jsonl"):
        return False
    with opened(path) as file:
        return bool(_TELLING_KEY.search(file.read(HEAD_BYTES)))


def collect(run: Run) -> Iterator[Event]:
    place = existing(run.location) if run.location else None
    yield from Follower(run.state).catch_up(_transcripts(place))


def _transcripts(place: Path | None) -> dict[Path, Reader]:
    """Those in the usual places of a home folder, or else all at or below the place."""
    usual = {path: agent.read for agent in AGENTS for path in agent.transcripts(place)}
    if usual or not place:
        return usual
    patterns = ("*.jsonl", f"*.jsonl{COMPRESSED}", opencode.DATABASES, cursor_editor.DATABASE)
    below = (path for names in patterns for path in place.rglob(names))
    return dict.fromkeys([place] if place.is_file() else below, _read_any)


def _read_any(path: Path, position: int | None) -> Reading:
    if is_database(path):
        is_cursors = path.name == cursor_editor.DATABASE or cursor_editor.holds(path)
        return (cursor_editor.read if is_cursors else opencode.read)(path, position)
    if cursor.holds(path):
        return cursor.read(path, position)
    read = claude_code.read if codex.session_of(path) is None else codex.read
    return read(path, position)


SOURCE = SourceKind(
    label=Caption("Agent sessions", "Сеансы агентов"),
    about=Caption(
        "Claude Code, Codex, Cursor and OpenCode", "Claude Code, Codex, Cursor и OpenCode"
    ),
    collect=collect,
    every=10,
    location=Caption("A folder or a file of transcripts", "Папка или файл с записями сеансов"),
    locate=locate,
    suggest=suggest,
)
