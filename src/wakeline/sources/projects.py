"""Which repository a folder belongs to, and how it is known again. No git library is needed."""

import ctypes
import hashlib
import os
import stat
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from wakeline.core.patterns import lazy_regex
from wakeline.core.projects import Marks

FILES_MARKED, FOLDERS_SEARCHED = 32, 8
_REMOTE = lazy_regex(
    r"(?P<web>https?)://(?:[^/]*@)?(?P<site>[^/]+)/(?P<page>[^?#]+)"
    r"|(?:[\w+]+://)?(?:[^/@]+@)?(?P<host>[\w.-]{2,})(?::\d+/|:(?!//)/?|(?<=\w)/)(?P<path>.+)"
)
_ORIGIN = lazy_regex(r'(?m)^\s*\[remote "origin"\][^\[]*?^\s*url\s*=\s*"?([^"\r\n]+)')
_REFLOG_COMMIT = lazy_regex(r"(?m)^[0-9a-f]{40,64} ([0-9a-f]{40,64}) ")


def root_of(folder: str | os.PathLike[str]) -> str | None:
    """The folder of the main repository, which all its worktrees share; None outside any."""
    checkout = checkout_of(folder)
    return None if checkout is None else str(main_folder(checkout))


def checkout_of(folder: str | os.PathLike[str]) -> Path | None:
    """The nearest working tree at or above a folder, which need not exist any more."""
    try:
        start = Path(folder)
        if not start.is_absolute():
            return None
        start = start.resolve()
    except (OSError, ValueError, RuntimeError):
        return None
    for candidate in (start, *start.parents):
        # A repository of dotfiles in the home folder does not own everything below it.
        if git_folder(candidate) and (candidate == start or candidate != Path.home()):
            return candidate
    return None


def git_folder(checkout: Path) -> Path | None:
    """Where this working tree's HEAD and index are, if the folder is a working tree."""
    marker = checkout / ".git"
    try:
        folder = _pointed_to(marker) if marker.is_file() else marker
        return folder if (folder / "HEAD").is_file() else None
    except (OSError, ValueError):
        return None


def shared_git_folder(checkout: Path) -> Path | None:
    """Where the objects and branches are, which linked worktrees share."""
    own = git_folder(checkout)
    try:
        return own and _pointed_to(own / "commondir")
    except (OSError, ValueError):
        return own


def main_folder(checkout: Path) -> Path:
    shared = shared_git_folder(checkout)
    if shared is None or shared == git_folder(checkout):
        return checkout
    return shared.parent if shared.name.startswith(".") else shared


def web_address(remote: str) -> str | None:
    """A link to a remote, without the credentials that it may hold; None for a local one."""
    match = _REMOTE.fullmatch(remote) if ":" in remote else None
    if not match:
        return None
    path = (match["page"] or match["path"]).rstrip("/").removesuffix(".git")
    return f"{match['web'] or 'https'}://{match['site'] or match['host']}/{path}"


def marks_of(root: str) -> Marks | None:
    """None if there is no such folder."""
    if not os.path.isdir(root):  # noqa: PTH112  (it never raises)
        return None
    git = _repository_of(root)
    files = sorted(islice(_file_marks(root), FILES_MARKED))
    history = _REFLOG_COMMIT.findall(os.fsdecode(content_of(git / "logs" / "HEAD")))
    history = history or ([_hashed(files)] if files else [])
    state = history[-1] if history else ""
    return Marks(node_of(root), "", _origin(git), state, files, frozenset(history))


def has_settings(root: str) -> bool:
    """Whether git's own file is there to say where the repository came from."""
    return bool(content_of(_repository_of(root) / "config"))


def _repository_of(root: str) -> Path:
    return shared_git_folder(Path(root)) or Path(root)  # a bare repository is its own


def _origin(git: Path) -> str:
    """Without its scheme, so that a clone over SSH and one over HTTPS agree."""
    found = _ORIGIN.search(os.fsdecode(content_of(git / "config")))
    if not found or (".git" in git.parts and "modules" in git.parts[git.parts.index(".git") :]):
        return ""  # a submodule is as private as the repository around it, so it is no clone
    remote = found[1].strip().removeprefix("file://")
    if address := web_address(remote):
        return address.partition("://")[2].lower()
    return os.path.realpath(git.parent / remote.replace("\0", "")).removesuffix(f"{os.sep}.git")


def _file_marks(root: str) -> Iterator[str]:
    for folder, folders, names in islice(os.walk(root), FOLDERS_SEARCHED):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            with suppress(OSError):
                found = path.lstat()
                yield _hashed((str(path)[len(root) :], found.st_size, int(found.st_mtime)))


def _hashed(value: object) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=8).hexdigest()


def node_of(path: str) -> str:
    """A file's or folder's inode and time of birth, or "" where the disk keeps no such time.

    An inode alone would not do: it is given to the next file as soon as it is free.
    """
    with suppress(OSError, AttributeError, ValueError):
        if sys.platform == "linux":
            return _linux_node(path)
        found = os.stat(path)  # noqa: PTH116
        born = found.st_ctime if sys.platform == "win32" else found.st_birthtime
        return f"{found.st_ino} {born}"
    return ""


def _linux_node(path: str) -> str:
    """Python's `stat` has no time of birth there; see statx(2)."""
    working_folder, inode_and_birth = -100, 0x100 | 0x800
    found = ctypes.create_string_buffer(256)
    failed = _libc().statx(working_folder, os.fsencode(path), 0, inode_and_birth, found)
    given, inode, seconds, nanoseconds = struct.unpack_from("=I28xQ40xqI", found)
    has_both = not failed and given & inode_and_birth == inode_and_birth and seconds
    return f"{inode} {seconds}.{nanoseconds}" if has_both else ""


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


def content_of(file: Path) -> bytes:
    """Nothing for what is missing or unreadable, or is a pipe, which would never end."""
    with suppress(OSError, ValueError):
        if stat.S_ISREG(file.stat().st_mode):
            return file.read_bytes()
    return b""


def _pointed_to(pointer: Path) -> Path:
    with pointer.open("rb") as file:
        target = os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip()
    return (pointer.parent / target).resolve()
