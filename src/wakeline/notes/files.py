"""The `notes/` folder. No path leads out of it, by dots or by a link."""

import codecs
import hashlib
import itertools
import os
import posixpath
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from wakeline.core.clock import from_epoch
from wakeline.core.errors import InvalidInput, TooLarge
from wakeline.core.home.paths import as_on_disk, caseless, replacing, when_free
from wakeline.core.patterns import lazy_regex
from wakeline.language.decoding import decode

SUFFIXES = (".md", ".markdown")
MOST_BYTES = 10_000_000
MOST_PATH_BYTES = 900
MOST_DEPTH = 32
MOST_NAME_BYTES = 255
ENCODINGS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# Windows would put `a:b.md` into a hidden stream of `a`, and `nul.md` nowhere.
NOT_ON_WINDOWS = lazy_regex(
    r'[<>:"|?*]|[. ]/|(?:^|/)(?:con|prn|aux|nul|com\d|lpt\d) *[./]', re.IGNORECASE
)
FORBIDDEN = lazy_regex(r"[\x00-\x1f\\]|^[A-Za-z]:")


@dataclass(frozen=True, slots=True)
class NoteFile:
    path: str
    stamp: str
    hash: str
    modified: datetime
    text: str


def inode_in(stamp: str) -> str:
    return stamp.partition(" ")[0]


def _stamp(stat: os.stat_result) -> str:
    return f"{stat.st_ino} {stat.st_mtime_ns} {stat.st_size}"


class NotesFolder:
    def __init__(self, root: Path) -> None:
        root.mkdir(parents=True, exist_ok=True)
        self.root = as_on_disk(root)

    def check(self, path: str, *, renames: bool = False) -> str:
        """The path in its one spelling, with `.md` added if it was left off.

        Where the disk takes `Plan.md` for `plan.md`, so does this, unless it `renames` the file.
        """
        parts = PurePosixPath(path.strip()).parts
        if not parts or FORBIDDEN.search(path) or any(part[0] in "./" for part in parts):
            raise InvalidInput("A note's path is relative to notes/, with no hidden name or `..`.")
        checked = "/".join(parts) + ("" if parts[-1].lower().endswith(SUFFIXES) else ".md")
        if sys.platform == "win32" and NOT_ON_WINDOWS.search(checked):
            raise InvalidInput('Windows allows none of <>:"|?* in a name, nor a name like NUL.')
        longest = max(len(part.encode()) for part in checked.split("/"))
        if (
            len(parts) > MOST_DEPTH
            or longest > MOST_NAME_BYTES
            or len(checked.encode()) > MOST_PATH_BYTES
        ):
            raise TooLarge(
                f"A note's path may have {MOST_DEPTH} levels of {MOST_NAME_BYTES} bytes, "
                f"and {MOST_PATH_BYTES} bytes in all."
            )
        real = as_on_disk(self.root / checked)
        spelled = real.parts[len(self.root.parts) :]
        if not real.is_relative_to(self.root) or caseless("/".join(spelled)) != caseless(checked):
            raise InvalidInput("That path goes through a link, which could lead out of notes/.")
        return "/".join([*spelled[:-1], checked.rpartition("/")[2]] if renames else spelled)

    def check_new(self, path: str, text: str) -> None:
        """Raise what writing this note under a free name would."""
        _check_size(len(text.encode()))
        if any(parent.is_file() for parent in (self.root / self.check(path)).parents):
            raise InvalidInput("A file is in the way of its folder.")

    def free_path(self, path: str) -> str:
        """This path, or `name (2).md` and so on if something is there."""
        stem, suffix = posixpath.splitext(path := self.check(path))
        others = (f"{stem} ({number}){suffix}" for number in itertools.count(2))
        return next(each for each in itertools.chain([path], others) if not self.stamp_of(each))

    def stamps(self) -> dict[str, str]:
        return dict(self._walk(str(self.root), ""))

    def _walk(self, folder: str, prefix: str) -> Iterator[tuple[str, str]]:
        try:
            entries = [entry for entry in os.scandir(folder) if entry.name.isprintable()]
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(entry.path, f"{prefix}{entry.name}/")
            elif entry.is_file(follow_symlinks=False) and entry.name.lower().endswith(SUFFIXES):
                yield prefix + entry.name, self.stamp_of(prefix + entry.name) or ""

    def stamp_of(self, path: str) -> str | None:
        try:
            return _stamp(os.lstat(f"{self.root}/{path}"))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def read(self, path: str) -> NoteFile:
        with (self.root / path).open("rb") as file:
            stat = os.fstat(file.fileno())
            _check_size(stat.st_size)
            content = file.read()
        digest = hashlib.sha256(content).hexdigest()
        return NoteFile(path, _stamp(stat), digest, from_epoch(stat.st_mtime), decode(content))

    def write(self, path: str, text: str, modified: datetime | None = None) -> NoteFile:
        content = self._encoded(path, text)
        _check_size(len(content))
        with replacing(self._with_parents(path)) as file:
            file.write(content)
        if modified:
            os.utime(self.root / path, (modified.timestamp(),) * 2)
        stat, digest = (self.root / path).stat(), hashlib.sha256(content).hexdigest()
        return NoteFile(path, _stamp(stat), digest, from_epoch(stat.st_mtime), text)

    def _encoded(self, path: str, text: str) -> bytes:
        """With the line ends and the byte order mark of the file that it replaces."""
        file, old = self.root / path, b""
        if file.is_file():
            with file.open("rb") as opened:
                old = opened.read(MOST_BYTES)
        mark = next((mark for mark in ENCODINGS if old.startswith(mark)), b"")
        encoding = ENCODINGS.get(mark, "utf-8")
        crlf, lf = (old.count(end.encode(encoding)) for end in ("\r\n", "\n"))
        if 2 * crlf > lf and "\r" not in text:
            text = text.replace("\n", "\r\n")
        return mark + (text.removeprefix("\ufeff") if mark else text).encode(encoding)

    def move(self, path: str, to: str) -> None:
        file, target = self.root / path, self._with_parents(to)
        when_free(lambda: file.rename(target), file)

    def delete(self, path: str) -> None:
        file = self.root / path
        when_free(lambda: file.unlink(missing_ok=True), file)

    def _with_parents(self, path: str) -> Path:
        file = self.root / path
        if file.is_dir() or any(parent.is_file() for parent in file.parents):
            raise InvalidInput("A file or folder of that name is in the way.")
        file.parent.mkdir(parents=True, exist_ok=True)
        return file


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise TooLarge(f"A note may hold {MOST_BYTES // 10**6} MB.")
