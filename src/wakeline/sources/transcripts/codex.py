"""Codex keeps a rollout for each session, whose first row says where it ran."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.request import url2pathname

from wakeline.core.patterns import lazy_regex
from wakeline.sources.following import Reading
from wakeline.sources.foreign import MALFORMED, moment_of
from wakeline.sources.transcripts.logs import COMPRESSED, MOST_LINE_BYTES, opened, read_log, text_of
from wakeline.sources.transcripts.turns import Role, Step

NAME = "Codex"

_ROLLOUTS = "*sessions/**/rollout-*.jsonl"  # archiving moves one to `archived_sessions`
_ROLES = {
    "UserMessage": Role.USER,
    "AgentMessage": Role.AGENT,
    "user_message": Role.USER,  # older versions
    "agent_message": Role.AGENT,
}
_COMMANDS = ("CommandExecution", "exec_command_end")
# An editor puts its open tabs and selected code before what the user typed.
_EDITOR_CONTEXT = lazy_regex(r"\A.*^## My request(?: for Codex)?:\s*", re.DOTALL | re.MULTILINE)


def transcripts(home: Path | None) -> Iterator[Path]:
    chosen = None if home else os.environ.get("CODEX_HOME")
    folder = Path(chosen or (home or Path.home()) / ".codex")
    yield from folder.glob(_ROLLOUTS)
    yield from folder.glob(_ROLLOUTS + COMPRESSED)  # Codex compresses the old ones


def read(path: Path, position: int | None) -> Reading:
    about = session_of(path) or {}
    if "subagent" in str(about.get("source")):  # its prompts were written by another agent
        return None
    rollout = _Rollout(
        about.get("id") or path.stem, about.get("cwd") or "", about.get("source") in ("exec", "mcp")
    )
    return (yield from read_log(NAME, rollout.steps, path, position))


def session_of(path: Path) -> dict[str, Any] | None:
    """What a rollout says about its session; None for any other file."""
    with opened(path) as file:
        try:
            row = json.loads(file.readline(MOST_LINE_BYTES))
            return dict(row["payload"]) if row["type"] == "session_meta" else None
        except MALFORMED:
            return None


class _Rollout:
    def __init__(self, session: str, cwd: str, is_scripted: bool) -> None:
        self._session, self._cwd, self._is_scripted = session, cwd, is_scripted
        self._last: tuple[Role, str] | None = None

    def steps(self, row: Any, offset: int) -> Iterator[Step]:
        # `response_item` rows repeat the events, with boilerplate posing as the user.
        payload = row["payload"]
        item = payload["item"] if payload["type"] == "item_completed" else payload
        if row["type"] == "event_msg" and (role := _ROLES.get(item["type"])):
            text = text_of(item.get("content") or item.get("message") or item["text"])
            text = _EDITOR_CONTEXT.sub("", text) if role is Role.USER else text
            if (role, text) != self._last:  # some versions write both forms
                self._last = role, text
                id, at = f"{self._session}:{offset}", moment_of(row.get("timestamp"))
                yield Step(
                    role, id, text, at, self._session, self._cwd, is_scripted=self._is_scripted
                )
        elif item["type"] in _COMMANDS and (command := item.get("command")):
            id, at = f"{self._session}:{offset}", moment_of(row.get("timestamp"))
            cwd = url2pathname(it[7:]) if (it := item.get("cwd") or "")[:7] == "file://" else it
            if isinstance(command, list):  # a shell and its script, or a program and its words
                command = command[-1] if command[1:-1] in (["-c"], ["-lc"]) else shlex.join(command)
            code = item.get("exit_code")
            yield Step(Role.TOOL, id, command, at, self._session, cwd or self._cwd, exit_code=code)
        elif item is not payload or item["type"].endswith("_call"):
            yield Step(Role.TOOL)
