"""The shell hooks, and the named pipe that they write to.

A pipe keeps nothing on disk, so no command is stored before it is redacted. The hooks open it
for reading as well as writing, which never waits, and write from a background process.
"""

import contextlib
import os
import select
import shlex
import time
from collections.abc import Iterator
from pathlib import Path

from wakeline.core.errors import Unavailable
from wakeline.core.patterns import lazy_regex
from wakeline.language.packaged import packaged_text
from wakeline.sources.terminal.commands import Command, Reporter

PIPE_NAME = "terminal.pipe"
PIPE_BYTES = 65_536

_RECORD = lazy_regex(
    r"\x1e(?P<ended>\d{1,11}(?:[.,]\d+)?)?(?:\.N)?\x1f(?P<milliseconds>\d{0,12})\x1f"
    r"(?P<code>\d{1,3})\x1f(?P<folder>[^\x1e\x1f\0]*)\x1f(?P<line>[^\x1e\0]*)\0"
)


def script(shell: str, home: Path) -> str:
    path = str(home / PIPE_NAME)
    # Only fish reads backslashes inside single quotes.
    quoted = shlex.quote(path.replace("\\", "\\\\") if shell == "fish" else path)
    template = packaged_text(__package__, f"hooks/hook.{shell}")
    return template.replace("@PIPE@", quoted)


class Pipe:
    def __init__(self, home: Path) -> None:
        # It is never removed: a hook that lost the race would create a plain file in its place.
        path = home / PIPE_NAME
        with contextlib.suppress(FileExistsError):
            os.mkfifo(path, 0o600)
        if not path.is_fifo():
            raise Unavailable(f"{path} should be a named pipe; delete it.")
        self._descriptor = os.open(path, os.O_RDWR | os.O_NONBLOCK)
        self._unfinished = b""

    def close(self) -> None:
        os.close(self._descriptor)

    def receive(self, seconds: float) -> Iterator[Command]:
        """The commands that have arrived, waiting this long for the first."""
        if not select.select([self._descriptor], [], [], seconds)[0]:
            return
        received = self._unfinished + os.read(self._descriptor, PIPE_BYTES)
        whole, end, self._unfinished = received.rpartition(b"\0")
        for record in _RECORD.finditer((whole + end).decode(errors="replace")):
            ended = float(record["ended"].replace(",", ".")) if record["ended"] else time.time()
            took = int(record["milliseconds"]) / 1000 if record["milliseconds"] else None
            yield Command(
                record["line"],
                Reporter.HOOK,
                at=ended - (took or 0),
                cwd=record["folder"],
                exit_code=int(record["code"]),
                seconds=took,
            )
