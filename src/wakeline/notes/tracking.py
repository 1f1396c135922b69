"""Brings the store into line with the files in `notes/`."""

import base64
import contextlib
import os
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta

import apsw

from wakeline.core import clock
from wakeline.core.errors import TooLarge, Unreadable
from wakeline.core.payloads import FileData
from wakeline.core.records import NOTES, Kind, Observation, Removal
from wakeline.lifecycle.intake import Intake
from wakeline.notes import links
from wakeline.notes.files import NoteFile, NotesFolder
from wakeline.notes.outline import outline
from wakeline.notes.pairing import pair
from wakeline.store import access, items, notes, projects
from wakeline.store.database import Store
from wakeline.store.notes import Note, Revision

SAVING = timedelta(seconds=1)


def new_note(path: str) -> Note:
    return Note(base64.b32encode(os.urandom(10))[:12].decode().lower(), path)


def project_names(db: apsw.Connection) -> dict[str, str]:
    """Each project by its names, old ones too, casefolded. Of two that are alike, a hidden one."""
    current = {name: name for name in projects.names(db)}
    with_folder = {it.project: it.project for it in projects.folders(db) if it.project in current}
    named = (projects.other_names(db), current, with_folder, access.every_hidden_name(db))
    return {name.casefold(): project for each in named for name, project in each.items()}


def _is_mid_save(file: NoteFile, looked_at: datetime) -> bool:
    """A file is empty for an instant when it is made or saved in place, which is no revision."""
    return not file.text and looked_at - SAVING < file.modified < clock.now() + SAVING


class Tracker:
    def __init__(self, folder: NotesFolder, store: Store, intake: Intake) -> None:
        self._folder, self._store, self._intake = folder, store, intake
        self.must_look_again = False

    def sync(self) -> None:
        looked_at, stamps = clock.now(), self._folder.stamps()
        with self._store.read() as db:
            known = notes.everything(db)
        live = {note.path: note for note in known if not note.deleted}
        files = []
        for path, stamp in stamps.items():
            if path not in live or live[path].stamp != stamp:
                with contextlib.suppress(OSError, TooLarge, Unreadable):  # it stays as last read
                    files.append(self._folder.read(path))
        saving = {file.path for file in files if _is_mid_save(file, looked_at)}
        files = [file for file in files if file.path not in saving]
        self.must_look_again = bool(saving)
        changed = [live[file.path] for file in files if file.path in live]
        missing = [note for note in known if note.deleted or note.path not in stamps]
        if not files and all(note.deleted for note in missing):
            return
        with self._store.write() as db:
            paired = pair(files, changed, missing, lambda note: self.latest(db, note).text)
            kept = {note.id for note in paired.values()}
            lost = [note for note in (*changed, *missing) if not (note.id in kept or note.deleted)]
            for note in lost:
                self.record_deletion(note)
            self.record([(paired.get(file.path) or new_note(file.path), file) for file in files])
            if lost:
                links.resolve_dangling(db, None)

    def record(self, changes: list[tuple[Note, NoteFile]], agent: str | None = None) -> list[Note]:
        """Note where each is and what it says now, with a new revision if that has changed."""
        with self._store.write() as db:
            saved, staying = [], self._staying_hidden(db, changes)
            for old, file in changes:
                is_edit = file.hash != old.hash
                note = replace(old, path=file.path, hash=file.hash, stamp=file.stamp, deleted=False)
                notes.save(db, note := replace(note, revision=old.revision + is_edit))
                if is_edit:
                    revision = Revision(note.revision, file.modified, agent, file.text)
                    notes.add_revision(db, note.id, revision)
                    notes.set_links(db, note.id, links.links_in(file.text))
                saved.append(note)
            # Other notes' links can only find a target that is new to its path.
            stay = all(it.revision and not it.deleted and it.path == f.path for it, f in changes)
            links.resolve_dangling(db, [note.id for note in saved] if stay else None)
            return self.index(saved, staying)

    def _staying_hidden(
        self, db: apsw.Connection, changes: list[tuple[Note, NoteFile]]
    ) -> set[str]:
        """The name that filed a note may be another project's by now. A mere save opens nothing."""
        hidden = access.hidden_names(db)
        filed = [(note, file) for note, file in changes if note.project in hidden]
        names = project_names(db) if filed else {}
        return {
            note.id
            for note, file in filed
            if outline(note.path, self.latest(db, note).text, names).project
            == outline(file.path, file.text, names).project
        }

    def record_deletion(self, note: Note) -> None:
        with self._store.write() as db:
            notes.save(db, replace(note, deleted=True))
            self._intake.remove(list(items.by_ids(db, [note.id]).values()), Removal.GONE)

    def index(self, changed: list[Note], staying: Collection[str] = ()) -> list[Note]:
        """Make notes findable, each as the Item with its own id. `staying` keep their project."""
        with self._store.write() as db:
            known_projects, observations, saved = project_names(db), [], []
            for old in changed:
                latest = self.latest(db, old)
                about = outline(old.path, latest.text, known_projects)
                project = old.project if old.id in staying else about.project
                saved.append(note := replace(old, summary=about.summary, project=project))
                notes.save(db, note)
                observations.append(self._observe(note, latest, about.title))
            self._intake.take(NOTES, observations)
            return saved

    def _observe(self, note: Note, latest: Revision, title: str) -> Observation:
        return Observation(
            id=note.id,
            ref=str(self._folder.root / note.path),
            kind=Kind.NOTE,
            pool="notes",
            title=title,
            text=latest.text,
            at=latest.at,
            author=latest.agent and f"agent:{latest.agent}",
            project=note.project,
            data=FileData(path=note.path, revision=note.revision),
        )

    @staticmethod
    def latest(db: apsw.Connection, note: Note) -> Revision:
        revision = notes.revision(db, note.id, note.revision)
        assert revision
        return revision
