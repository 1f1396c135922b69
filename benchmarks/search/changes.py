"""Source files, with the messages of the commits that changed them."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.search.data import Collection, Question

SUFFIXES = {".c", ".py", ".go", ".rs", ".js", ".ts", ".java", ".rb", ".cc", ".cpp", ".pm"}
MOST_FILES_CHANGED = 3
FEWEST_WORDS = 4
_FILE_LINE = re.compile(r"^\s*\* ([^:(]+)", re.MULTILINE)


def changes(folder: Path, most: int) -> Collection:
    """The latest commits to `folder`, from the git log or GNU ChangeLog at or above it."""
    root = next(
        parent
        for parent in (folder, *folder.parents)
        if (parent / ".git").exists() or (parent / "ChangeLog").exists()
    )
    files = {
        path.relative_to(root).as_posix(): text
        for path in sorted(folder.rglob("*"))
        if path.suffix in SUFFIXES and (text := path.read_text(errors="replace")).strip()
    }
    questions = [
        Question(message, refs)
        for message, changed in (_git_log if (root / ".git").exists() else _change_log)(root)
        if 0 < len(refs := frozenset(changed & files.keys())) <= MOST_FILES_CHANGED
        and len(message.split()) >= FEWEST_WORDS
    ]
    items = [
        {"ref": ref, "title": ref, "text": text, "pool": "code"} for ref, text in files.items()
    ]
    return Collection(items, questions[:most])


def _git_log(root: Path) -> Iterator[tuple[str, set[str]]]:
    command = ["git", "log", "--no-merges", "--name-only", "--format=%x00%B%x01"]
    for commit in subprocess.check_output(command, cwd=root, text=True).split("\0")[1:]:
        message, _, names = commit.partition("\1")
        yield " ".join(message.split()), set(names.splitlines())


def _change_log(root: Path) -> Iterator[tuple[str, set[str]]]:
    """The message is the prose above the `* file: what` lines, which would give the answer away."""
    text = (root / "ChangeLog").read_text(errors="replace")
    text = re.sub(r"^\t\+ commit \w+\n", "", text, flags=re.MULTILINE)
    for day in re.split(r"^\d{4}-.*$", text, flags=re.MULTILINE):
        for prose, listing in re.findall(r"(?s)(.*?)(\n\s*\* .*?)(?=\n\n\s*[^\s*]|\Z)", day):
            names = re.findall(r"[\w./-]+", " ".join(_FILE_LINE.findall(listing)))
            yield " ".join(prose.split()), set(names)
