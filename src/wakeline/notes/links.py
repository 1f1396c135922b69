"""Links between notes: by id, by relative path, or by name in double brackets.

A link is aimed once, at the note that it names then, and stays with that note wherever it moves.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

import apsw

from wakeline.core.patterns import lazy_regex
from wakeline.store import notes
from wakeline.store.notes import Note

BY_ID = lazy_regex(r"(?:wakeline://note|oc://doc)/([\w-]+)")
BY_PATH = lazy_regex(
    r"\](?:\(|: )<?((?:[^()<>:#\n]|\([^()\n]{0,80}\)){1,900}?\.(?:md|markdown))(?![^#>)\s])",
    re.IGNORECASE,
)
BY_NAME = lazy_regex(r"\[\[([^\[\]|#\n]{1,900})[^\[\]\n]{0,900}\]\]")


def links_in(text: str) -> set[str]:
    """Each as `id:…`, `path:…` or `name:…`. A relative path keeps its spelling."""
    return {
        *(f"id:{id}" for id in BY_ID.findall(text)),
        *(f"path:{unquote(link)}" for link in BY_PATH.findall(text)),
        *(f"name:{_name(name.strip())}" for name in BY_NAME.findall(text)),
    }


def resolve_dangling(db: apsw.Connection, only_from: Sequence[str] | None) -> None:
    """Aim the links that lead to no note, or to a deleted one."""
    if dangling := notes.dangling_links(db, only_from):
        targets = _Targets(notes.everything(db))
        for id, written in dangling:
            if target := targets.named_by(id, written):
                notes.aim_link(db, id, written, target)


def follow(db: apsw.Connection, id: str, link: str) -> str | None:
    """The id of the note that `[[a name]]` or `a/path.md` leads to from this note."""
    written = next(iter(links_in(link)), f"path:{link}")
    aimed = notes.target_of(db, id, written)
    return aimed or _Targets(notes.everything(db)).named_by(id, written)


class _Targets:
    def __init__(self, known: Sequence[Note]) -> None:
        self._paths = {note.id: note.path for note in known}
        self._live = {note.path: note.id for note in known if not note.deleted}
        self._called: dict[str, list[str]] = defaultdict(list)  # by each ending of their paths
        for path in self._live:
            parts = _name(path).split("/")
            for depth in range(len(parts)):
                self._called["/".join(parts[depth:])].append(path)

    def named_by(self, source: str, written: str) -> str | None:
        """Of two with one name, the one beside the source wins, or else that nearer the top."""
        form, _, link = written.partition(":")
        folder = posixpath.dirname(self._paths[source])
        if form == "id":
            return link if link in self._paths else None
        if form == "path":
            return self._live.get(posixpath.normpath(posixpath.join(folder, link)).lstrip("/"))
        beside = _name(posixpath.join(folder, link))
        nearest = min(
            self._called.get(link, ()),
            key=lambda path: (_name(path) != beside, path.count("/")),
            default="",
        )
        return self._live.get(nearest)


def _name(path: str) -> str:
    return path.casefold().removesuffix(".md").removesuffix(".markdown")
