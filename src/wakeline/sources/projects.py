"""Which repository a folder belongs to, read from the files of `.git` alone."""

import os
from pathlib import Path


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


def _pointed_to(pointer: Path) -> Path:
    with pointer.open("rb") as file:
        target = os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip()
    return (pointer.parent / target).resolve()
