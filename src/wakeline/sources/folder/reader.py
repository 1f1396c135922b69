"""Turns what changed in a folder into tasks."""

import math
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from wakeline.core.collecting import Event, Gone, LeftOut, Omission, Progress, Run
from wakeline.core.errors import Unreadable
from wakeline.core.home.paths import config_folder, models_folder
from wakeline.core.records import holder_of
from wakeline.core.workers import Worker
from wakeline.sources.documents import left_out_of
from wakeline.sources.folder import files
from wakeline.sources.folder.backlog import Backlog, Priority
from wakeline.sources.folder.document_queue import DocumentQueue
from wakeline.sources.folder.repositories import Repositories, last_used
from wakeline.sources.folder.selection import Form
from wakeline.sources.folder.stored import StoredFiles
from wakeline.sources.folder.texts import Texts
from wakeline.sources.folder.tree import File, Scan, Tree, parent_of
from wakeline.sources.folder.vaults import SETTINGS_FILE, SETTINGS_FOLDER
from wakeline.sources.folder.watching import Watcher
from wakeline.sources.foreign import existing
from wakeline.sources.git.reader import Authorship, GitReader, root_named_by

MOST_JUST_SAVED = 200


def _barred(run: Run) -> set[str]:
    return {run.home, str(config_folder().resolve()), str(models_folder().resolve())}


def left_out(run: Run) -> dict[str, Omission]:
    """What only a file's content tells was noted when it was read."""
    tree = Tree(existing(run.location), _barred(run), lambda folder: None, run)
    tree.scan([run.location], Scan(), deep=True)
    stored = StoredFiles(run)
    judged = {file.path: why for file in tree.files() if (why := stored.omission_of(file.path))}
    with Worker() as worker:
        for path in filter(stored.discarded_in, (file.path for file in tree.files())):
            judged |= left_out_of(Path(path), worker, path)
    return tree.omissions() | judged


class FolderReader:
    def __init__(self, run: Run, root: Path, watcher: Watcher) -> None:
        self._projects, self._edition = run.known_projects, run.known_projects.edition
        self._touched: set[str] = set()  # the projects whose marks may have changed
        self.backlog, self.stored = Backlog(), StoredFiles(run)
        self._root, self._stop, self._worker = str(root), run.stop, Worker()
        self._quoted = run.quoted
        self._git = GitReader(self._worker, run.me)
        self._tree = Tree(root, _barred(run), watcher.add, run)
        self._repositories = Repositories(
            self._git, self._tree, self.backlog, self.stored, watcher, run
        )
        self._texts = Texts(run, self.stored, self._git, self._worker)
        self.documents = DocumentQueue(run, self._tree, self.stored)

    @property
    def is_busy(self) -> bool:
        return bool(self.backlog or self.documents)

    @property
    def is_outdated(self) -> bool:
        """Whether `stored` no longer matches the store, so that reading must start afresh."""
        return self._edition != self._projects.edition

    @property
    def progress(self) -> Progress:
        text, documents = self.backlog.progress, self.documents.backlog.progress
        only_old = text.only_old and documents.only_old
        return Progress(text.done + documents.done, text.total + documents.total, only_old)

    @property
    def left_out(self) -> LeftOut:
        return LeftOut(self._tree.left_out + self.stored.left_out)

    def finish(self) -> None:
        """Nothing is left to read, and all that was read is stored."""
        self.backlog.reset()
        self.documents.backlog.reset()
        self._projects.recognise(self._touched)
        self._projects.take_over(self._root)
        self._touched = set()

    def rest(self) -> None:
        """End the worker processes. They start again when needed."""
        self._worker.close()
        self.documents.worker.close()

    def close(self) -> None:
        self.documents.close()
        self.rest()

    def look_everywhere(self) -> None:
        scan = self._tree.scan([self._root], Scan(), deep=True)
        scan.lost.update(self.stored.refs)
        self._plan(scan, scan.checkouts, live=False)
        if not (scan.unreadable or self._stop.is_set()):
            self.stored.drop_unseen()

    def follow(self, changed: set[str]) -> None:
        """Take in these changes, and what was put off until now."""
        self._repositories.plan_postponed()
        if paths := changed.union(self._texts.settle()):
            self._look_at(paths)

    def _look_at(self, paths: Collection[str]) -> None:
        folders: set[str] = set()
        moved: set[str] = set()
        scan = Scan()
        for path in paths:
            folder = parent_of(path)
            if self._tree.place(folder):
                if self._tree.matters(path) and not self._tree.look_alone(path, scan):
                    folders.add(folder)
                    scan.lost |= self._tree.forget(path)
            elif checkouts := self._repositories.watching(folder):
                moved.update(() if path.endswith(".lock") else checkouts)
            # It is only now becoming a repository, or a vault's exclusions have changed.
            elif Path(folder).name == ".git" or Path(path).parts[-2:] == (
                SETTINGS_FOLDER,
                SETTINGS_FILE,
            ):
                folders.add(parent_of(folder))
        self._tree.scan(folders, scan)
        scan.lost = {ref for path in scan.lost for ref in self.stored.held_by(path)}
        self._plan(scan, moved, live=True)

    def _plan(self, scan: Scan, moved: set[str], *, live: bool) -> None:
        """`moved` are the working trees whose history may have changed."""
        repositories = filter(None, map(self._tree.main_repository, moved))
        self._projects.recognise(scan.new_projects.union(repositories))
        self._touched |= scan.projects
        changed = [file for file in scan.files if not self.stored.is_current(file)]
        live = live and len(changed) <= MOST_JUST_SAVED
        self._plan_repositories(scan, moved, live)
        self._plan_files(changed, live)
        priority = Priority.JUST_REMOVED if live else Priority.REMOVED
        if lost := [ref for ref in scan.lost if self._is_lost(ref, scan.unreadable)]:
            follow = partial(self.stored.follow_renames, lost, changed)
            self.backlog.put(object(), Priority.JUST_SAVED, math.inf, follow)
            self.backlog.put(object(), priority, 0, partial(self._remove, lost, changed))
        if lost or scan.has_new_rules:
            self.backlog.put(object(), priority, 0, self._withhold_quotes)
        for folder in scan.unreadable.keys() - self.stored.problems:
            task = partial(self.stored.failed, folder, scan.unreadable[folder])
            self.backlog.put(folder, Priority.REMOVED, 0, task)

    def _plan_repositories(self, scan: Scan, moved: set[str], live: bool) -> None:
        moved = moved | scan.under_new_rules
        for checkout in list(self._repositories.roots):
            if self._tree.main_repository(checkout) is None:
                moved = moved.union(self._repositories.drop(checkout))
                scan.lost.update(filter(root_named_by, self.stored.refs))
        for checkout in moved | scan.checkouts:
            if root := self._tree.main_repository(checkout):
                at = time.time() if live else last_used(checkout)
                self._repositories.plan(checkout, root, at, moved=checkout in moved)

    def _plan_files(self, changed: list[File], live: bool) -> None:
        by_checkout = defaultdict(list)
        for file in changed:
            by_checkout[file.place.checkout].append(file)
        for checkout, group in by_checkout.items():
            newest = max(file.modified for file in group)
            priority = Priority.JUST_SAVED if live else Priority.OWN_WORK
            self.backlog.put(
                object(), priority, newest, partial(self._line_up, checkout, group, live)
            )

    def _line_up(self, checkout: str | None, group: list[File], live: bool) -> Iterator[Event]:
        for file, authorship in files.dated(group, checkout, self._git):
            priority = (
                Priority.JUST_SAVED
                if live
                else Priority.OWN_WORK
                if authorship.edited
                else Priority.THE_REST
            )
            at = authorship.committed_at or file.modified
            if file.path.encode(errors="replace").decode() != file.path:
                yield from self.stored.unreadable(file, Unreadable("Its name is not valid text."))
            elif file.form is Form.DOCUMENT:
                self.documents.put(file, authorship, priority, at)
            else:
                task = partial(self._read, file, authorship, live)
                self.backlog.put((file.path, file.version), priority, at, task)

    def _read(self, file: File, authorship: Authorship, live: bool) -> Iterator[Event]:
        # Otherwise it has changed again, and has another turn.
        if self._tree.file(file.path) == file and not self.stored.is_current(file):
            yield from self._texts.read(file, authorship, live=live)

    def _remove(self, refs: list[str], arrived: list[File]) -> Iterator[Event]:
        yield from self.stored.lost([ref for ref in refs if self._is_lost(ref, ())], arrived)

    def _withhold_quotes(self) -> Iterator[Event]:
        """A Fact outlives its file, which may have been ignored, even after it was deleted."""
        root = self._root
        for ref in self._quoted():
            path = Path(holder_of(ref))
            is_lost = path.is_relative_to(root) and self._is_lost(ref, ())
            if is_lost and self._tree.withholds(root, path.relative_to(root).as_posix()):
                yield Gone(ref, withheld=True)

    def _is_lost(self, ref: str, unreadable: Collection[str]) -> bool:
        if self._tree.file(holder_of(ref)) or self._repositories.owns(ref):
            return False
        path = root_named_by(ref) or holder_of(ref)
        is_out_of_reach = any(Path(path).is_relative_to(folder) for folder in unreadable)
        return not (is_out_of_reach or self._tree.is_in_the_cloud(path))
