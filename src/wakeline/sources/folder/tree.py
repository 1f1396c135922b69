"""The files below a connected folder, kept current one folder at a time."""

import os
import stat
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wakeline.core.collecting import Omission, Run
from wakeline.sources.documents.formats import may_be_mail
from wakeline.sources.exclusions import ICLOUD_STUB, is_placeholder
from wakeline.sources.folder.ignoring import IGNORE_FILES, OWN_IGNORE_FILE
from wakeline.sources.folder.places import Place
from wakeline.sources.folder.selection import (
    Form,
    belongs_to_a_tool,
    form_at,
    shapes_its_folder,
    why_skipped,
)
from wakeline.sources.folder.vaults import SETTINGS_FOLDER
from wakeline.sources.projects import content_of, node_of

RULES_VERSION = 3  # raising it has every file read again, as when one may belong in another pool
MANY_FILES = 200  # one more or less among so many does not change what their folder is


class File(NamedTuple):
    path: str
    form: Form
    place: Place
    modified: float
    version: str

    @property
    def size(self) -> int:
        return int(self.version.split()[2], 16)

    @property
    def rules(self) -> list[str]:
        """The part of its version that changes with how it is to be read."""
        return self.version.split()[3:]

    @property
    def relative(self) -> str:
        return self.path[len(self.place.top) :].replace(os.sep, "/").lstrip("/")


@dataclass(slots=True)
class Listing:
    place: Place
    names: set[str] = field(default_factory=set)
    files: dict[str, File] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    left_out: dict[str, Omission] = field(default_factory=dict)
    me: Sequence[str] = ()  # whose messages are the user's, so they are read anew when it changes

    @property
    def held(self) -> set[str]:
        """What may have Items: a file that was read keeps them when it moves to the cloud."""
        return {*self.files, *(it for it, why in self.left_out.items() if why is Omission.CLOUD)}

    def add(self, path: str) -> None:
        """Anything but a folder."""
        place, name = self.place, os.path.basename(path)  # noqa: PTH119
        try:
            found = os.lstat(path)
        except OSError:
            self.names.discard(name)
            return
        self.names.add(name)
        if place.ignores.excludes(path, is_folder=False):
            self.left_out[path] = Omission.IGNORED
        elif is_placeholder(name, found):
            self.left_out[path] = Omission.CLOUD
        elif not stat.S_ISREG(found.st_mode):
            self.left_out[path] = Omission.LINK
        elif isinstance(form := form_at(path, name, self.names, place), Omission):
            self.left_out[path] = form
        else:
            rules = f"{RULES_VERSION} {place.project} {place.in_code} {place.in_notebook}"
            if form is Form.LOG or (form is Form.DOCUMENT and may_be_mail(name)):
                rules = " ".join([rules, *self.me])
            setting = zlib.crc32(os.fsencode(rules))
            version = f"{found.st_mtime_ns:x} {found.st_ctime_ns:x} {found.st_size:x} {setting:x}"
            version += " private" * place.keeps_from_agents(path)
            self.files[path] = File(path, form, place, found.st_mtime, version)


@dataclass(slots=True)
class Scan:
    files: list[File] = field(default_factory=list)  # changed or not
    lost: set[str] = field(default_factory=set)
    checkouts: set[str] = field(default_factory=set)
    under_new_rules: set[str] = field(default_factory=set)  # checkouts
    has_new_rules: bool = False  # in any folder, or one was listed for the first time
    projects: set[str] = field(default_factory=set)  # the folder of each that was looked into
    new_projects: set[str] = field(default_factory=set)
    unreadable: dict[str, str] = field(default_factory=dict)  # folders, each with the cause


class Tree:
    """No link is followed: what one leads to is either read in its own place or not connected."""

    def __init__(
        self,
        root: Path,
        barred: Collection[str],
        watch: Callable[[str], None],
        run: Run,
    ) -> None:
        self._root, self._barred, self._watch, self._stop = str(root), barred, watch, run.stop
        self._known, self._me = run.known_projects, run.me
        self._project_marks: set[str] | None = None
        self._listings: dict[str, Listing] = {}
        self.left_out: Counter[Omission] = Counter()

    def omissions(self) -> dict[str, Omission]:
        return {k: why for each in self._listings.values() for k, why in each.left_out.items()}

    def files(self) -> Iterator[File]:
        return (file for listing in self._listings.values() for file in listing.files.values())

    def file(self, path: str) -> File | None:
        listing = self._listings.get(parent_of(path))
        return listing.files.get(path) if listing else None

    def is_in_the_cloud(self, path: str) -> bool:
        """Whether it, or a folder above it, has given way to a placeholder."""
        while (folder := parent_of(path)) != path:
            if listing := self._listings.get(folder):
                stub = f"{folder}{os.sep}.{path[len(folder) + 1 :]}{ICLOUD_STUB}"
                return Omission.CLOUD in map(listing.left_out.get, (path, stub))
            path = folder
        return False

    def place(self, folder: str) -> Place | None:
        listing = self._listings.get(folder)
        return listing.place if listing else None

    def main_repository(self, checkout: str) -> str | None:
        """None unless the folder is the top of a working tree."""
        place = self.place(checkout)
        return place.project if place and place.checkout == checkout else None

    def withholds(self, folder: str, relative: str) -> bool:
        """Whether a file, which need not exist any more, is ignored or kept from agents."""
        *folders, name = relative.split("/")
        if not (place := self.place(folder)):
            return False
        for inner in folders:
            folder += os.sep + inner
            if not (listed := self.place(folder)) and place.ignores.excludes(
                folder, is_folder=True
            ):
                return True
            place = listed or place
        path = folder + os.sep + name
        is_ignored = not self.file(path) and place.ignores.excludes(path, is_folder=False)
        return is_ignored or place.keeps_from_agents(path)

    def private_rules(self, checkout: str) -> str:
        """Changes with what the user withholds there. A `.gitignore` changes too often to count."""
        rules, waiting = set[str](), [checkout]
        while waiting:
            if listing := self._listings.get(folder := waiting.pop()):
                waiting += listing.folders
                rules.update(each for vault in listing.place.vaults for each in vault.filters)
                if any(folder == own for own, _ in listing.place.ignores.layers):
                    rules.add(os.fsdecode(content_of(Path(folder, OWN_IGNORE_FILE))))
        return f" {zlib.crc32(ascii(sorted(rules)).encode()):x}" if any(rules) else ""

    def matters(self, path: str) -> bool:
        """Whether a change here could change anything. A rule file may well ignore itself."""
        place = self.place(parent_of(path))
        ignored = place is None or place.ignores.excludes(path, is_folder=os.path.isdir(path))  # noqa: PTH112
        return (
            not ignored or path.endswith(IGNORE_FILES) or bool(self.file(path) or self.place(path))
        )

    def look_alone(self, path: str, scan: Scan) -> bool:
        """Take in a change to one file without listing its large folder. False if that won't do."""
        listing = self._listings[parent_of(path)]
        is_folder = path in listing.folders or os.path.isdir(path)  # noqa: PTH112
        is_small = len(listing.names) < MANY_FILES
        if is_folder or is_small or shapes_its_folder(Path(path).name):
            return False
        was_read = listing.files.pop(path, None)
        if before := listing.left_out.pop(path, None):
            self.left_out[before] -= 1
        listing.add(path)
        if now := listing.left_out.get(path):
            self.left_out[now] += 1
        if file := listing.files.get(path):
            scan.files.append(file)
        elif was_read or before is Omission.CLOUD:
            scan.lost.add(path)
        scan.checkouts.update(filter(None, [listing.place.checkout]))
        scan.projects.add(listing.place.project)
        return True

    def scan(self, folders: Collection[str], scan: Scan, *, deep: bool = False) -> Scan:
        """List these folders again, and those below them that are new or under new rules."""
        self._project_marks = None
        waiting = sorted(folders, reverse=True)
        while waiting and not self._stop.is_set():
            waiting += self._relist(waiting.pop(), scan, deep)
        return scan

    def _relist(self, folder: str, scan: Scan, deep: bool) -> Collection[str]:
        above = self._above(folder)
        if above is None:
            return ()
        before = self._listings.get(folder)
        try:
            listing = self._list(folder, above)
        except (FileNotFoundError, NotADirectoryError):
            scan.lost.update(self._drop(folder))
            return ()
        except OSError as error:  # what was stored stays: it may well still be there
            scan.unreadable[folder] = error.strerror or "It cannot be listed"
            return ()
        self._listings[folder] = listing
        self.left_out.update(listing.left_out.values())
        scan.files += listing.files.values()
        scan.checkouts.update(filter(None, [listing.place.checkout]))
        project = listing.place.project
        scan.projects.add(project)
        if folder in (project, listing.place.checkout, self._root) and not before:
            scan.new_projects.add(project)
        if before and before.place != listing.place and listing.place.checkout:
            scan.under_new_rules.add(listing.place.checkout)
        if before:
            self.left_out.subtract(before.left_out.values())
            scan.lost.update(before.held - listing.held)
            for vanished in before.folders - listing.folders:
                scan.lost.update(self._drop(vanished))
        has_new_rules = not before or before.place != listing.place
        scan.has_new_rules |= has_new_rules
        if deep or has_new_rules:
            return listing.folders
        return listing.folders - self._listings.keys()

    def forget(self, folder: str) -> set[str]:
        """Drop a folder that another may have replaced, so that the next scan starts it afresh."""
        return set() if folder == self._root else set(self._drop(folder))

    def _above(self, folder: str) -> Place | None:
        if folder == self._root:
            return Place.around(Path(folder))
        parent = self._listings.get(parent_of(folder))
        return parent.place if parent and folder in parent.folders else None

    def _list(self, folder: str, above: Place) -> Listing:
        self._watch(folder)  # first, so that no change falls between the listing and the watch
        with os.scandir(folder) as found:
            entries = {entry.name: entry for entry in found}
        for name in entries.keys() & {".git", SETTINGS_FOLDER}:
            self._watch(entries[name].path)
        if folder != self._root and belongs_to_a_tool(entries):
            return Listing(above, left_out={folder: Omission.GENERATED})
        place = above.entering(folder, entries, self._is_known_project)
        listing, others = Listing(place, set(entries), me=self._me), []
        for name, entry in entries.items():
            if name == ".git" or entry.path in self._barred:
                continue
            if not entry.is_dir(follow_symlinks=False):
                others.append(entry.path)
            elif place.ignores.excludes(entry.path, is_folder=True):
                listing.left_out[entry.path] = Omission.IGNORED
            elif why := why_skipped(name, entries) or _why_not_here(entry.path):
                listing.left_out[entry.path] = why
            else:
                listing.folders.add(entry.path)
        # What has been read as one project stays one, even if a repository is made in it.
        if folder == self._root and not self._known.has_subfolders(folder):
            listing.place = place.as_root(listing.folders)
        for path in others:
            listing.add(path)
        return listing

    def _is_known_project(self, folder: str) -> bool:
        """It stays one without what made it so, or its files would pass to the folder above."""
        if self._project_marks is None:
            known = self._known.folders()
            self._project_marks = {*known, *(marks.node for marks in known.values())} - {""}
        return not self._project_marks.isdisjoint((folder, node_of(folder)))

    def _drop(self, folder: str) -> Iterator[str]:
        waiting = [folder]
        while waiting:
            if listing := self._listings.pop(waiting.pop(), None):
                self.left_out.subtract(listing.left_out.values())
                yield from listing.held
                waiting += listing.folders


def _why_not_here(folder: str) -> Omission | None:
    """A repository counts as a whole, since git would download all of it."""
    with suppress(OSError):
        for inner in ("", "/.git", "/.git/HEAD"):
            if is_placeholder("", os.lstat(folder + inner)):
                return Omission.CLOUD
    return None


def parent_of(path: str) -> str:
    return os.path.dirname(path)  # noqa: PTH120  (a Path costs ten times as much, per file)
