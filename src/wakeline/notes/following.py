"""Notices edits made with other programs, and projects that appear after their notes."""

import threading
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

import watchfiles

from wakeline.notes.tracking import Tracker, project_names
from wakeline.store import notes
from wakeline.store.database import Store
from wakeline.store.notes import Note

SETTLE_MILLISECONDS = 100  # long enough for the two halves of a move to arrive together
LONGEST_BURST_MILLISECONDS = 500
RETRY_SECONDS = 2


def _is_misfiled(note: Note, names: dict[str, str], new: set[str]) -> bool:
    if note.project:
        return names.get(note.project.casefold(), note.project) != note.project
    return not new.isdisjoint(PurePosixPath(note.path.casefold()).parent.parts)


class Following:
    name = "notes"

    def __init__(self, root: Path, store: Store, tracker: Tracker, lock: threading.RLock) -> None:
        self._root, self._store, self._tracker, self._lock = root, store, tracker, lock
        self._noticed, self._handled = 1, 0
        self._projects: dict[str, str] = {}
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None

    def pending(self) -> int:
        return int(self._noticed != self._handled)

    def step(self) -> bool:
        noticed = self._noticed
        with self._lock:
            if noticed != self._handled:
                self._tracker.sync()
            self._refile()
        worked, self._handled = noticed != self._handled, noticed
        return worked

    def _refile(self) -> None:
        with self._store.read() as db:
            names = project_names(db)
            new = {name for name, project in names.items() if self._projects.get(name) != project}
            unfiled = [
                note
                for note in (notes.everything(db) if new else ())
                if not note.deleted and _is_misfiled(note, names, new)
            ]
        if unfiled:
            self._tracker.index(unfiled)
        self._projects = names

    def watch(self, wake: Callable[[], None]) -> None:
        self._thread = threading.Thread(target=self._watch, args=(wake,), name="notes", daemon=True)
        self._thread.start()

    def _watch(self, wake: Callable[[], None]) -> None:
        while not self._closed.is_set():
            try:
                for _ in self._changes():
                    self._noticed += 1
                    wake()
            except (OSError, RuntimeError):  # no watches are left, so look now and then
                self._noticed += 1
                wake()
                self._closed.wait(RETRY_SECONDS)

    def _changes(self) -> Iterator[None]:
        """Ends when the folder itself is replaced, which leaves the watch deaf."""
        self._root.mkdir(exist_ok=True)
        inode = self._root.stat().st_ino
        bursts = watchfiles.watch(
            self._root,
            watch_filter=None,
            debounce=LONGEST_BURST_MILLISECONDS,
            step=SETTLE_MILLISECONDS,
            rust_timeout=LONGEST_BURST_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=self._closed,
        )
        for count, burst in enumerate(bursts):
            # The first look covers the time before the watch began.
            if burst or not count or self._tracker.must_look_again:
                yield
            if self._root.stat().st_ino != inode:
                return

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join()
