"""OpenCode keeps every session in one database. That also holds credentials, which stay unread."""

from collections.abc import Iterator
from pathlib import Path

from wakeline.domain.clock import from_epoch
from wakeline.sources.following import Reading
from wakeline.sources.foreign import columns_of, data_folder, query
from wakeline.sources.transcripts.turns import Role, Step, observations

NAME = "OpenCode"

_SESSIONS = """
    SELECT session.id, directory, max(message.time_created)
    FROM session JOIN message ON message.session_id = session.id
    WHERE {by_the_user} GROUP BY session.id HAVING max(message.time_created) >= ?
"""
_PARTS = """
    SELECT message.id, message.time_created, message.data ->> 'role', part.data ->> 'type',
           part.data ->> 'text'
    FROM message JOIN part ON part.message_id = message.id
    WHERE message.session_id = ? AND json_valid(message.data) AND json_valid(part.data)
      AND part.data ->> 'type' IN ('text', 'tool')
      AND part.data ->> 'synthetic' IS NOT TRUE AND message.data ->> 'summary' IS NOT 1
    ORDER BY message.time_created, message.id, part.rowid
"""
# A message is dated when it begins, and its text may follow long after.
LONGEST_MESSAGE_MILLISECONDS = 3_600_000


def transcripts(home: Path | None) -> Iterator[Path]:
    return (home / ".local/share" if home else data_folder()).glob("opencode/opencode.db")


def read(path: Path, position: int | None) -> Reading:
    """The position is the time of the newest message."""
    newest = position or 0
    by_the_user = "parent_id IS NULL" if "parent_id" in columns_of(path, "session") else "TRUE"
    since = newest - LONGEST_MESSAGE_MILLISECONDS
    for session, cwd, last in query(path, _SESSIONS.format(by_the_user=by_the_user), [since]):
        yield from observations(NAME, _steps(path, session, cwd or ""))
        newest = max(newest, last)
    return newest


def _steps(path: Path, session: str, cwd: str) -> Iterator[Step]:
    prompts: dict[str, str] = {}  # a prompt may have several parts
    rows = query(path, _PARTS, [session])
    for id, _, role, _, text in rows:
        if role == "user" and text:
            prompts[id] = f"{prompts.get(id, '')}\n\n{text}"
    for id, created, role, kind, text in rows:
        at = from_epoch(created / 1000)
        if id in prompts:
            yield Step(Role.USER, id, prompts.pop(id), at, session, cwd)
        elif role == "assistant":
            yield Step(
                Role.TOOL if kind == "tool" else Role.AGENT, id, text or "", at, session, cwd
            )
