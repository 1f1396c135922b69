"""Changing notes on the user's or an agent's behalf."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from apsw import Connection

from wakeline.core.errors import Conflict, Forbidden, NotFound
from wakeline.core.scope import EVERYTHING, Scope
from wakeline.lifecycle.forgetting.holders import Erasure, Holder, Loss
from wakeline.lifecycle.intake import Intake
from wakeline.notes import links
from wakeline.notes.files import NoteFile, NotesFolder
from wakeline.notes.following import Following
from wakeline.notes.hidden import with_secrets
from wakeline.notes.tracking import Tracker, new_note
from wakeline.sources.other_tools import ImportedNote
from wakeline.store import items, notes
from wakeline.store.database import Store
from wakeline.store.notes import Note


def is_visible(note: Note, scope: Scope) -> bool:
    return scope.admits_filed("notes", note.project, note.place)


def _unchanged(note: Note, base: int | None) -> int:
    """Its revision, which is 0 while it is not there, if that is the one that was edited."""
    current = 0 if note.deleted else note.revision
    if base is None or base == current:
        return current
    if not base:
        raise Conflict("There is a note of that name already. Nothing was written.")
    raise Conflict("The note has changed since it was read. Nothing was written: read it again.")


class Notes(Holder):
    """Each method first catches up with the files, so an outside edit is never overwritten."""

    tables = ("notes", "note_revisions", "note_links", "note_folders")

    def __init__(self, root: Path, store: Store, intake: Intake) -> None:
        super().__init__(store)
        self._lock = threading.RLock()
        self.folder = NotesFolder(root)
        self._tracker = Tracker(self.folder, store, intake)
        self.job = Following(self.folder.root, store, self._tracker, self._lock)

    def watch(self, wake: Callable[[], None]) -> None:
        self.job.watch(wake)

    def close(self) -> None:
        self.job.close()

    def everything(self) -> list[Note]:
        with self._lock:
            self._tracker.sync()
        with self._store.read() as db:
            return notes.everything(db)

    def get(self, id_or_path: str, scope: Scope = EVERYTHING) -> Note:
        with self._lock:
            note = self._known(id_or_path)
            if not self._is_current(note) if note else self._is_file(id_or_path):
                self._tracker.sync()
                note = self._known(id_or_path)
        if note is None or not is_visible(note, scope):
            raise NotFound("There is no such note. `wakeline note list` shows the ids.")
        return note

    def write(
        self,
        path: str,
        text: str,
        *,
        base: int | None = None,
        description: str | None = None,
        agent: str | None = None,
        scope: Scope = EVERYTHING,
    ) -> Note:
        """`base` is the revision that was edited, 0 for a new note."""
        path = self.folder.check(path)
        with self._lock:
            old = self._at(path)
            note = old or new_note(path)
            if not is_visible(note, scope):
                raise Forbidden("That note is not open to agents.")
            current = _unchanged(note, base)
            before = self.revision(note, None).text if current else ""
            text = with_secrets(text, before, by_agent=bool(agent))
            if description is not None:
                description = with_secrets(
                    description, note.description or "", by_agent=bool(agent)
                )
                note = replace(note, description=description)
            return self._record(note, self.folder.write(path, text), agent)

    def edit(self, id: str, text: str, base: int | None) -> Note:
        """Wherever it lies by now. A deleted one comes back, beside whatever took its place."""
        with self._lock:
            note = self.get(id)
            _unchanged(note, base)
            path = (self.folder.free_path if note.deleted else self.folder.check)(note.path)
            text = with_secrets(text, self.revision(note, None).text, by_agent=False)
            return self._record(note, self.folder.write(path, text))

    def linked(self, id: str, link: str) -> Note:
        source = self.get(id)
        with self._store.read() as db:
            target = links.follow(db, source.id, link)
        if target is None:
            raise NotFound("That link leads to no note yet.")
        return self.get(target)

    def adopt(self, foreign: Sequence[ImportedNote]) -> int:
        """Write and count those that never came before. None takes the place of another."""
        with self._lock, self._store.write() as db:
            by_agent: dict[str | None, list[tuple[Note, NoteFile]]] = {}
            for each in foreign:
                if notes.adopt(db, self._store.digest(each.id.encode())):
                    file = self.folder.write(
                        self.folder.free_path(each.path), each.text, each.modified
                    )
                    is_taken = items.get(db, each.id) or notes.get(db, each.id)
                    note = new_note(file.path) if is_taken else Note(each.id, file.path)
                    note = replace(note, description=each.description)
                    by_agent.setdefault(each.agent, []).append((note, file))
            return sum(len(self._tracker.record(new, agent)) for agent, new in by_agent.items())

    def restore(self, id: str, number: int | None) -> Note:
        """Bring back a revision, or a deleted note, as the newest revision."""
        with self._lock:
            note = self.get(id)
            revision = self.revision(note, number)
            if note.deleted:
                self._require_free(note.path)
            file = self.folder.write(self.folder.check(note.path), revision.text)
            return self._record(note, file, revision.agent)

    def revision(self, note: Note, number: int | None) -> notes.Revision:
        with self._store.read() as db:
            found = notes.revision(db, note.id, note.revision if number is None else number)
        if found is None:
            raise NotFound(f"That note has revisions 1 to {note.revision}.")
        return found

    def move(self, id: str, path: str, scope: Scope = EVERYTHING) -> Note:
        path = self.folder.check(path, renames=True)
        with self._lock:
            note = self._live(id, scope)
            if path != note.path:
                if self.folder.stamp_of(path) != note.stamp:  # not merely a change of case
                    self._require_free(path)
                self.folder.move(note.path, path)
            return self._record(note, self.folder.read(path))

    def delete(self, id: str) -> Note:
        with self._lock, self._store.reserve.lent():
            note = self._live(id, EVERYTHING)
            self.folder.delete(note.path)
            with self._store.write() as db:
                self._tracker.record_deletion(note)
                links.resolve_dangling(db, None)
            return note

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        for note in notes.by_ids(db, erasure.items):
            yield Loss(partial(self._erase, note), file=str(self.folder.root / note.path))

    def preview(self, erasure: Erasure) -> list[Loss]:
        with self._lock:
            if super().preview(erasure):
                self._tracker.sync()  # its file may have moved
            return super().preview(erasure)

    @contextmanager
    def held_still(self, erasure: Erasure) -> Iterator[None]:
        with self._lock:
            self.preview(erasure)  # which catches up with the files
            yield

    def _erase(self, note: Note, db: Connection) -> None:
        if not note.deleted:
            self.folder.delete(note.path)
        notes.erase(db, note.id)
        links.resolve_dangling(db, None)

    def _record(self, note: Note, file: NoteFile, agent: str | None = None) -> Note:
        """The file has changed by now, so a full disk must not make that read as a failure."""
        with self._store.reserve.lent():
            return self._tracker.record([(note, file)], agent)[0]

    def _known(self, id_or_path: str) -> Note | None:
        with self._store.read() as db:
            by_path = notes.at_path(db, id_or_path) or notes.at_path(db, f"{id_or_path}.md")
            return notes.get(db, id_or_path) or by_path

    def _is_file(self, path: str) -> bool:
        return any(os.path.lexists(f"{self.folder.root}/{path}{end}") for end in ("", ".md"))

    def _is_current(self, note: Note) -> bool:
        return not note.deleted and self.folder.stamp_of(note.path) == note.stamp

    def _at(self, path: str) -> Note | None:
        note, stamp = self._known(path), self.folder.stamp_of(path)
        if stamp != (note.stamp if note and not note.deleted else None):
            self._tracker.sync()
            note = self._known(path)
            if stamp and not (note and self._is_current(note)):
                raise Conflict("Something that is not a readable note is at that path.")
        return note

    def _live(self, id: str, scope: Scope) -> Note:
        note = self.get(id, scope)
        if note.deleted:
            raise NotFound("That note is deleted. `wakeline note restore` brings it back.")
        return note

    def _require_free(self, path: str) -> None:
        if self.folder.stamp_of(path):
            raise Conflict("Another note is at that path. Move that one first.")
