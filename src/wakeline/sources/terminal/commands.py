"""One run of a command is one Observation, however many places report it."""

import functools
import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from wakeline.domain.clock import from_epoch
from wakeline.domain.records import ME, Kind, Observation
from wakeline.sources.projects import root_of
from wakeline.text.redaction import redact

SAME_RUN_MILLISECONDS = 2000  # history files keep whole seconds
UNDATED = 0
TITLE_CHARACTERS = 120


class Origin(IntEnum):
    """Who reports a command. A higher one knows more about it."""

    HISTORY = 0
    ATUIN = 1
    HOOK = 2


@dataclass(frozen=True, slots=True)
class Command:
    line: str
    origin: Origin
    at: float  # when it began or, if it is not dated, the latest that it can have
    is_dated: bool = True
    cwd: str | None = None
    exit_code: int | None = None
    seconds: float | None = None


class Ledger:
    def __init__(self, known: Callable[[], dict[str, str]]) -> None:
        self._known = known

    @functools.cached_property
    def _runs(self) -> defaultdict[str, dict[int, Origin]]:
        """For each command's digest, when it began and who said so."""
        runs: defaultdict[str, dict[int, Origin]] = defaultdict(dict)
        for ref, version in self._known().items():
            if ref.startswith("terminal:"):
                _, digest, began = ref.split(":")
                runs[digest][int(began)] = Origin[version]
        return runs

    def observe(self, command: Command) -> Iterator[Observation]:
        """Nothing, if the user opted out or a better report is already stored."""
        if command.line.startswith(" ") or not (line := redact(command.line.strip())):
            return
        digest = hashlib.blake2b(line.encode(), digest_size=8).hexdigest()
        runs = self._runs[digest]
        if (began := _slot(command, runs)) is not None:
            runs[began] = command.origin
            yield _observation(command, line, f"terminal:{digest}:{began}")


def _slot(command: Command, runs: dict[int, Origin]) -> int | None:
    """The start time that identifies this run, which may be that of a poorer report of it."""
    if not command.is_dated:
        return None if runs else UNDATED
    began = round(command.at * 1000)
    if runs.get(began) is command.origin:
        return began if command.exit_code is not None else None
    twins = [
        other
        for other, origin in runs.items()
        if origin is not command.origin and abs(other - began) <= SAME_RUN_MILLISECONDS
    ]
    if twins:
        twin = min(twins, key=lambda other: abs(other - began))
        return twin if runs[twin] < command.origin else None
    return UNDATED if runs.get(UNDATED, command.origin) < command.origin else began


def _observation(command: Command, line: str, ref: str) -> Observation:
    details = {"cwd": command.cwd, "exit_code": command.exit_code, "seconds": command.seconds}
    return Observation(
        ref=ref,
        kind=Kind.COMMAND,
        pool="terminal",
        text=line,
        title=line.partition("\n")[0][:TITLE_CHARACTERS],
        at=from_epoch(command.at),
        author=ME,
        root=root_of(command.cwd) if command.cwd else None,
        data={name: value for name, value in details.items() if value is not None},
        version=command.origin.name,
    )
