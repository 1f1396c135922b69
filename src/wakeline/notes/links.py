"""Links between notes: by id, by relative path, or by name in double brackets."""

import posixpath
import re
from collections.abc import Sequence
from urllib.parse import unquote

import apsw

from wakeline.store import notes
from wakeline.store.notes import Note

BY_ID = re.compile(r"(?:wakeline://note|oc://doc)/([\w-]+)")
BY_PATH = re.compile(r"\]\(<?([^()<>:#\n]{1,900}\.(?:md|markdown))[#>)]", re.IGNORECASE)
BY_NAME = re.compile(r"\[\[([^\[\]|#\n]{1,900})[^\[\]\n]{0,900}\]\]")


def links_in(text: str) -> set[str]:
    """Each as `id:…`, `path:…` or `name:…`. A relative path keeps its spelling."""
    return {
        *(f"id:{id}" for id in BY_ID.findall(text)),
        *(f"path:{unquote(link)}" for link in BY_PATH.findall(text)),
        *(f"name:{_name(name.strip())}" for name in BY_NAME.findall(text)),
    }


def resolve_dangling(db: apsw.Connection) -> None:
    if not (dangling := notes.dangling_links(db)):
        return
    known = notes.everything(db)
    targets, paths = _targets(known), {note.id: note.path for note in known}
    for id, written in dangling:
        form, _, link = written.partition(":")
        if form == "path":
            link = posixpath.normpath(posixpath.join(posixpath.dirname(paths[id]), link))
        if target := targets.get(f"{form}:{link}"):
            notes.aim_link(db, id, written, target)


def _targets(known: Sequence[Note]) -> dict[str, str]:
    targets = {f"id:{note.id}": note.id for note in known}
    # Of two with one name, the one nearer the top wins.
    for note in sorted(known, key=lambda note: -note.path.count("/")):
        if not note.deleted:
            name = _name(note.path)
            spellings = f"path:{note.path}", f"name:{name}", f"name:{posixpath.basename(name)}"
            targets |= dict.fromkeys(spellings, note.id)
    return targets


def _name(path: str) -> str:
    return path.casefold().removesuffix(".md").removesuffix(".markdown")
