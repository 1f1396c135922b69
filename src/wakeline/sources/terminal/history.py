"""The history files of bash, zsh, fish and PowerShell."""

import os
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from wakeline.core.errors import TooLarge, Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.sources.terminal.commands import Command, Reporter

MOST_BYTES = 100_000_000
SAMPLE_BYTES = 4096
# A shell may write its history long after the commands ran, but hardly later than this.
LATEST_WRITE_SECONDS = 30 * 86_400

HistoryLine = tuple[str, int | None]  # a command line and when it began

_USUAL_NAME = lazy_regex(r"(?:ba|z|fi)sh_history|zhistory|histfile|Host_history\.txt")
_DATED_START = lazy_regex(rb"#\d{10}\r?\n|: \d{10}:\d+;|- cmd: .*\n +when: ")
_BASH_TIME = lazy_regex(r"^#(\d{9,10})\n", re.MULTILINE)
_ZSH_ENTRY = lazy_regex(r"(?:: *(\d{1,10}):\d+;)?((?:.*\\\n)*.*)\n")
_ZSH_ESCAPED_BYTE = lazy_regex(rb"\x83(.)", re.DOTALL)
_FISH_ENTRY = lazy_regex(r"^- cmd: (.*)\n(?: +when: (\d{1,10})$)?", re.MULTILINE)
_POWERSHELL_ENTRY = lazy_regex(r"((?:.*`\n)*.*)\n")
_FISH_ESCAPE = lazy_regex(r"\\([\\n])")


def recognises(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_USUAL_NAME.search(path.name) or _DATED_START.match(file.read(SAMPLE_BYTES)))


def read(path: Path, position: Any) -> tuple[Iterator[Command], Any]:
    """What was appended since `position`, or all that is recent if the shell rewrote the file."""
    with path.open("rb") as file:
        stat = os.fstat(file.fileno())
        if stat.st_size > MOST_BYTES:
            raise TooLarge(f"A history file may have up to {MOST_BYTES // 10**6} MB.")
        parse = _parser(path, file.read(SAMPLE_BYTES))
        offset, checksum, written = position or (0, 0, 0)
        start = offset if _checksum(file, offset) == checksum else 0
        file.seek(start)
        content = file.read()
        position = (file.tell(), _checksum(file, file.tell()), stat.st_mtime)
    oldest = 0 if start else written - LATEST_WRITE_SECONDS
    return _commands(list(parse(content)), oldest, stat.st_mtime), position


def _commands(entries: list[HistoryLine], oldest: float, written: float) -> Iterator[Command]:
    for index, (line, began) in enumerate(entries):
        if not began:
            latest = written - (len(entries) - index) / 1000  # keeps their order
            yield Command(line, Reporter.HISTORY, latest, is_dated=False)
        elif began > oldest:
            yield Command(line, Reporter.HISTORY, began)


def _checksum(file: IO[bytes], end: int) -> int:
    start = file.seek(max(0, end - SAMPLE_BYTES))
    return zlib.crc32(file.read(end - start))


def _parser(path: Path, sample: bytes) -> Callable[[bytes], Iterator[HistoryLine]]:
    if b"\0" in sample.strip(b"\0"):
        raise Unreadable("This is not a shell's history.")
    if path.name.endswith("_history.txt"):
        return _powershell
    if re.search(rb"(?m)^(?:\xef\xbb\xbf)?- cmd: ", sample):
        return _fish
    is_zsh = re.search(r"zsh|zhist|histfile", path.name) or re.search(rb": \d+:\d+;", sample)
    return _zsh if is_zsh else _bash


def _text(content: bytes) -> str:
    """Shells store the bytes that were typed, so one stray byte must spoil only its own line."""
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\0", "")
    return text + "\n"


def _bash(content: bytes) -> Iterator[HistoryLine]:
    undated, *dated = _BASH_TIME.split(_text(content))
    yield from ((line, None) for line in undated.split("\n"))
    for began, lines in zip(dated[::2], dated[1::2], strict=True):
        # bash joins a command's lines with semicolons, except inside quotes and here-documents.
        first, *rest = lines.split("\n")
        if "<<" in first or first.count('"') % 2 or first.count("'") % 2 or first.endswith("\\"):
            first, rest = lines.rstrip("\n"), []
        yield first, int(began)
        yield from ((line, None) for line in rest)


def _zsh(content: bytes) -> Iterator[HistoryLine]:
    plain = _ZSH_ESCAPED_BYTE.sub(lambda escape: bytes([escape[1][0] ^ 0x20]), content)
    for began, line in _ZSH_ENTRY.findall(_text(plain)):
        yield line.replace("\\\n", "\n"), int(began) if began else None


def _powershell(content: bytes) -> Iterator[HistoryLine]:
    return ((line.replace("`\n", "\n"), None) for line in _POWERSHELL_ENTRY.findall(_text(content)))


def _fish(content: bytes) -> Iterator[HistoryLine]:
    for line, began in _FISH_ENTRY.findall(_text(content)):
        plain = _FISH_ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else "\\", line)
        yield plain, int(began) if began else None
