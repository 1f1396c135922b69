"""Notice of changes from the operating system."""

import errno
import os
import selectors
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Protocol

QUIET_MS = 40  # an atomic save is several events, which must be judged together
LONGEST_MS = 300
LINGER_SECONDS = 10


class Watcher(Protocol):
    complete: bool  # whether every folder is watched

    def add(self, folder: str) -> None: ...

    def changes(self, timeout_ms: int) -> set[str] | None:
        """The paths that changed, or None when notices were lost and anything may have."""

    def close(self) -> None: ...


def watcher_for(root: Path, stop: threading.Event) -> Watcher:
    """`stop` cuts any wait for changes short."""
    try:
        return FolderWatcher(stop) if sys.platform == "linux" else TreeWatcher(root, stop)
    except (OSError, RuntimeError):  # the system's limit on watchers
        return NoWatcher(stop)


def _readable_once(stop: threading.Event) -> socket.socket:
    """An Event cannot be polled beside a file, but the far end of a socket can be closed."""
    near, far = socket.socketpair()

    def wait() -> None:
        with far:
            while near.fileno() != -1 and not stop.wait(LINGER_SECONDS):
                pass

    threading.Thread(target=wait, name="stop", daemon=True).start()
    return near


class FolderWatcher:
    """Linux watches single folders, so `node_modules` and linked trees cost nothing."""

    def __init__(self, stop: threading.Event) -> None:
        from inotify_simple import INotify, flags

        self.complete = True
        self._inotify = INotify()
        self._stopped = _readable_once(stop)
        self._folders: dict[int, str] = {}
        self._mask = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
        self._mask |= flags.MODIFY | flags.ATTRIB | flags.DONT_FOLLOW | flags.ONLYDIR

    def add(self, folder: str) -> None:
        try:
            self._folders[self._inotify.add_watch(folder, self._mask)] = folder
        except OSError as error:
            self.complete &= error.errno != errno.ENOSPC

    def changes(self, timeout_ms: int) -> set[str] | None:
        from inotify_simple import flags

        with selectors.DefaultSelector() as either:
            for file in (self._inotify, self._stopped):
                either.register(file, selectors.EVENT_READ)
            either.select(timeout_ms / 1000)
        events = self._inotify.read(0)
        deadline = time.monotonic() + LONGEST_MS / 1000
        while events and time.monotonic() < deadline and (more := self._inotify.read(QUIET_MS)):
            events += more
        paths = set()
        for watch, mask, name in {(event.wd, event.mask, event.name) for event in events}:
            if mask & (flags.Q_OVERFLOW | flags.UNMOUNT):
                return None
            if name and watch in self._folders:
                paths.add(f"{self._folders[watch].rstrip(os.sep)}{os.sep}{name}")
        for event in events:
            if event.mask & flags.IGNORED:
                self._folders.pop(event.wd, None)
        return paths

    def close(self) -> None:
        self._inotify.close()
        self._stopped.close()


class TreeWatcher:
    """macOS and Windows watch a whole tree at once."""

    complete = True

    def __init__(self, root: Path, stop: threading.Event) -> None:
        from watchfiles._rust_notify import RustNotify

        self._notify = RustNotify([str(root)], False, False, 0, True, True)
        self._stop = stop

    def add(self, folder: str) -> None:
        """It is watched already."""

    def changes(self, timeout_ms: int) -> set[str] | None:
        with suppress(RuntimeError):
            step = QUIET_MS if timeout_ms else 1
            changes = self._notify.watch(LONGEST_MS, step, max(timeout_ms, 1), self._stop)
            return set() if isinstance(changes, str) else {path for _, path in changes}
        return None

    def close(self) -> None:
        self._notify.close()


class NoWatcher:
    """Leaves it to the periodic scan."""

    complete = False

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop

    def add(self, folder: str) -> None:
        """There is nothing to add it to."""

    def changes(self, timeout_ms: int) -> set[str] | None:
        self._stop.wait(timeout_ms / 1000)
        return set()

    def close(self) -> None:
        """There is nothing to release."""
