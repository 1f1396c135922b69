"""The files that a commit changed.

libgit2's own diff visits every file of both trees. Passing over equal folders makes the cost
follow the size of the change, and not that of the repository.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pygit2

from wakeline.core.patterns import lazy_regex
from wakeline.sources.git.repository import text_of

_ENTRY = lazy_regex(rb"\d+ [^\0]+\0.{20}", re.DOTALL)  # a mode, a name and an object's ID
_FOLDER, _SUBMODULE = b"40000", b"160000"


class Change(NamedTuple):
    path: str
    old: pygit2.Oid | None
    new: pygit2.Oid | None


def has_own_changes(repository: pygit2.Repository, commit: pygit2.Commit) -> bool:
    """A merge repeats other commits, and a shallow clone's oldest commit seems to add all files."""
    return len(commit.parent_ids) == 1 or not (commit.parent_ids or repository.is_shallow)


def changes_in(repository: pygit2.Repository, commit: pygit2.Commit) -> list[Change]:
    """A file that kept its content or its name as it moved is one change, under the new path."""
    before = commit.parents[0].tree_id if commit.parent_ids else None
    changes = list(_between(repository, before, commit.tree_id, ""))
    deleted = {change.path: change for change in changes if change.new is None}
    by_content = {change.old: path for path, change in deleted.items()}
    by_name = {path.rpartition("/")[2]: path for path in deleted}
    kept = []
    for path, old, new in changes:
        source = by_content.get(new) or by_name.get(path.rpartition("/")[2])
        if new is not None:
            moved = old is None and source in deleted
            kept.append(Change(path, deleted.pop(source).old if moved and source else old, new))
    return [*kept, *deleted.values()]


def content_of(repository: pygit2.Repository, blob: pygit2.Oid | None) -> bytes:
    return b"" if blob is None else repository[blob].read_raw()


def _between(
    repository: pygit2.Repository, old: pygit2.Oid | None, new: pygit2.Oid | None, folder: str
) -> Iterator[Change]:
    before, after = (set(_ENTRY.findall(content_of(repository, tree))) for tree in (old, new))
    removed, added = dict(map(_parsed, before - after)), dict(map(_parsed, after - before))
    for key in sorted(removed.keys() | added.keys()):
        name, mode = key
        if mode == _FOLDER:
            yield from _between(repository, removed.get(key), added.get(key), f"{folder}{name}/")
        elif mode != _SUBMODULE:
            yield Change(folder + name, removed.get(key), added.get(key))


def _parsed(entry: bytes) -> tuple[tuple[str, bytes], pygit2.Oid]:
    mode, name = entry[:-21].split(b" ", 1)
    kind = mode if mode in (_FOLDER, _SUBMODULE) else b""
    return (text_of(name), kind), pygit2.Oid(raw=entry[-20:])
