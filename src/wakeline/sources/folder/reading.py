"""Turns what changed in a folder into tasks."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from wakeline.domain.collecting import Event, Run
from wakeline.domain.errors import Unreadable, WakelineError
from wakeline.home.paths import config_folder, models_folder
from wakeline.sources.folder import files
from wakeline.sources.folder.backlog import Backlog, Turn
from wakeline.sources.folder.ledger import Ledger, printable
from wakeline.sources.folder.repositories import Repositories, last_used
from wakeline.sources.folder.tree import File, Scan, Tree, parent_of
from wakeline.sources.folder.watching import Watcher
from wakeline.sources.git.reader import GitReader
from wakeline.sources.git.records import Origin, root_named_by, worktree_ref
from wakeline.workers import Worker

COPIED_FILES = 50  # so many, each within a moment of the last, were not saved by hand
COPIED_GAP_SECONDS = 2
MAX_JUST_SAVED = 200


class Reading:
    def __init__(self, run: Run, root: Path, watcher: Watcher, worker: Worker) -> None:
        self.backlog, self.ledger = Backlog(), Ledger(run)
        self._root, self._worker, self._git = str(root), worker, GitReader(worker)
        barred = {run.home, str(config_folder().resolve()), str(models_folder().resolve())}
        self._tree = Tree(root, barred, watcher.add, run.stop)
        self._repositories = Repositories(self._git, self.backlog, self.ledger, watcher, run.home)
        self._passed_over: dict[str, str] = {}  # files that gave nothing, with their versions

    def look_everywhere(self) -> None:
        scan = self._tree.scan([self._root], deep=True)
        self._plan(scan, scan.checkouts, live=False)
        self._plan_removals([*self.ledger.versions, *self.ledger.problems], scan, Turn.REMOVED)

    def look_at(self, paths: Collection[str]) -> None:
        folders, moved, lost = set(), set(), set()
        for path in paths:
            folder = parent_of(path)
            place = self._tree.place(folder)
            if place and not (
                place.ignores.excludes(path, is_folder=False) and self._is_idle(path)
            ):
                folders.add(folder)
                lost |= self._tree.forget(path)
            elif Path(folder).name == ".git" and not self._repositories.watching(folder):
                folders.add(parent_of(folder))  # it is only now becoming a repository
            elif not path.endswith(".lock"):
                moved.update(self._repositories.watching(folder))
        scan = self._tree.scan(folders)
        scan.lost |= lost
        self._plan(scan, moved, live=True)

    def _is_idle(self, path: str) -> bool:
        """Whether an ignored path can change nothing; a rule file may well ignore itself."""
        return not path.endswith("ignore") and self._tree.place(path) is None

    def _plan(self, scan: Scan, moved: set[str], *, live: bool) -> None:
        changed = [file for file in scan.files if not self._is_current(file)]
        live = live and len(changed) <= MAX_JUST_SAVED
        repositories = self._repositories
        vanished = [path for path in repositories.roots if self._root_of(path) is None]
        for checkout in vanished:
            del repositories.roots[checkout]
        moved = (moved | (scan.checkouts - repositories.roots.keys())).difference(vanished)
        for checkout in moved | (scan.checkouts - set(vanished)):
            at = time.time() if live else last_used(checkout)
            task = partial(repositories.read_worktree, checkout)
            self.backlog.put(worktree_ref(checkout), Turn.OWN_WORK, at, task)
            if checkout in moved and (root := self._root_of(checkout)):
                repositories.add(checkout, root)
                task = partial(repositories.read_history, root)
                self.backlog.put(("history", root), Turn.OWN_WORK, at, task)
        self._plan_files(changed, live)
        doubtful = [*scan.lost, *(self.ledger.versions if vanished else ())]
        self._plan_removals(doubtful, scan, Turn.JUST_REMOVED if live else Turn.REMOVED)
        for folder, cause in scan.unreadable.items():
            if printable(folder) not in self.ledger.problems:
                self.backlog.put(
                    folder, Turn.REMOVED, 0, partial(self.ledger.failed, folder, cause)
                )

    def _root_of(self, checkout: str) -> str | None:
        place = self._tree.place(checkout)
        return place.project if place and place.checkout == checkout else None

    def _is_current(self, file: File) -> bool:
        stored = self.ledger.versions.get(file.path) or ""
        return files.is_unchanged(file, stored) or self._passed_over.get(file.path) == file.version

    def _plan_files(self, changed: list[File], live: bool) -> None:
        by_checkout = defaultdict(list)
        for file in changed:
            by_checkout[file.place.checkout].append(file)
        for checkout, group in by_checkout.items():
            newest = max(file.modified for file in group)
            turn = Turn.JUST_SAVED if live else Turn.OWN_WORK
            self.backlog.put(object(), turn, newest, partial(self._date, checkout, group, live))

    def _date(self, checkout: str | None, group: list[File], live: bool) -> Iterator[Event]:
        """Learn when each file was really worked on, and give it its turn."""
        origins: dict[str, Origin] = {}
        if checkout:
            with suppress(Unreadable):  # the working tree's own task reports it
                origins = self._git.origins(checkout, [file.relative for file in group])
        dated = [(file, origins.get(file.relative, Origin())) for file in group]
        copied = _copied([file for file, origin in dated if origin.committed_at is None])
        for file, origin in dated:
            origin = replace(origin, copied=True) if file.path in copied else origin
            turn = Turn.JUST_SAVED if live else Turn.OWN_WORK if origin.edited else Turn.THE_REST
            task = partial(self._read, file, origin)
            self.backlog.put(
                (file.path, file.version), turn, origin.committed_at or file.modified, task
            )
        yield from ()

    def _read(self, file: File, origin: Origin) -> Iterator[Event]:
        if self._tree.file(file.path) != file or self._is_current(file):
            return  # it changed again, and has another turn
        try:
            if printable(file.path) != file.path:
                raise Unreadable("Its name is not valid text; rename it.")
            stored = self.ledger.versions.get(file.path, "")
            observation = files.observe(file, origin, self._worker, stored)
        except FileNotFoundError:
            return
        except (WakelineError, OSError) as error:
            self._passed_over[file.path] = file.version
            yield from self.ledger.failed(file.path, getattr(error, "strerror", "") or str(error))
            return
        if observation:
            yield from self.ledger.observed(observation)
        else:
            self._passed_over[file.path] = file.version
            yield from self.ledger.gone(file.path)

    def _plan_removals(self, refs: Collection[str], scan: Scan, turn: Turn) -> None:
        lost = [ref for ref in refs if self._is_lost(ref, scan.unreadable)]
        if lost:
            self.backlog.put(object(), turn, 0, partial(self._remove, lost))

    def _remove(self, refs: list[str]) -> Iterator[Event]:
        for ref in refs:
            if self._is_lost(ref, ()):
                self._passed_over.pop(ref, None)
                yield from self.ledger.gone(ref)

    def _is_lost(self, ref: str, unreadable: Collection[str]) -> bool:
        if self._tree.file(ref) or self._repositories.owns(ref):
            return False
        return not any(Path(root_named_by(ref) or ref).is_relative_to(u) for u in unreadable)


def _copied(group: list[File]) -> set[str]:
    runs: list[list[File]] = []
    for file in sorted(group, key=lambda file: file.modified):
        if not runs or file.modified - runs[-1][-1].modified > COPIED_GAP_SECONDS:
            runs.append([])
        runs[-1].append(file)
    return {file.path for run in runs if len(run) >= COPIED_FILES for file in run}
