"""Whether a folder is a code project, which is open to agents unless the user hides it."""

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path, PurePath

from wakeline.core.patterns import lazy_regex
from wakeline.language.languages import PROSE, language_of
from wakeline.sources import documents
from wakeline.sources.folder.places import MANIFESTS, is_source
from wakeline.sources.folder.selection import PICTURES, belongs_to_a_tool, why_skipped

MOST_FILES = 2_000
WRITINGS_PER_SOURCE = 10  # more, and a manifest only builds a book or a blog
_DOCUMENTATION = frozenset({"doc", "docs", "documentation"})
_SOURCE_FOLDERS = frozenset({"src", "lib", "app", "test", "tests"})
_OF_ANY_PROJECT = lazy_regex(
    r"(?i)(?:readme|licen[cs]e|changelog|contributing|agents|claude|todo|notes|plan|decisions"
    r"|requirements|cmakelists)(?:[-_.].*)?"
)


def is_code_project(folder: str) -> bool | None:
    """Mostly source, or with a manifest. None if the folder cannot be listed."""
    try:
        top = {path.name for path in Path(folder).iterdir()}
    except (OSError, ValueError):
        return None
    if ".obsidian" in top or Path.home().is_relative_to(folder):
        return False
    # Outside a repository, `requirements.txt` may be anybody's list.
    has_manifest = bool(top & (MANIFESTS if ".git" in top else MANIFESTS - {"requirements.txt"}))
    is_declared = has_manifest or ".git" in top or "__init__.py" in top
    sources = writings = 0
    for path in _files(folder, is_declared):
        below = path.parts[0] if len(path.parts) > 1 else None
        if is_source(path.name):
            # Code that was unpacked somewhere among documents does not make them a project.
            sources += is_declared or below is None or below in _SOURCE_FOLDERS
        elif not (is_declared and below in _DOCUMENTATION):
            writings += _is_writing(path, is_declared)
    return writings < WRITINGS_PER_SOURCE * (sources + 0.5) if has_manifest else sources > writings


def _is_writing(path: PurePath, is_declared: bool) -> bool:
    if _OF_ANY_PROJECT.fullmatch(path.name) and (is_declared or path.stem.lower() == "readme"):
        return False
    language = language_of(path.name)
    is_document = path.suffix.lower() in documents.SUFFIXES
    is_asset = is_declared and (language is not None or path.suffix.lower() in PICTURES)
    return language in PROSE or (is_document and not is_asset)


def _files(folder: str, is_declared: bool) -> Iterator[PurePath]:
    """The nearest to the top, without those of the projects that lie inside."""
    signs = {".git"} if is_declared else {".git", *MANIFESTS}
    waiting, count = deque([PurePath()]), 0
    while waiting and count < MOST_FILES:
        below = waiting.popleft()
        try:
            with os.scandir(folder / below) as found:
                entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in found}
        except OSError:
            continue
        count += len(entries) + 1
        if below.parts and (belongs_to_a_tool(entries) or not signs.isdisjoint(entries)):
            continue
        for name, is_folder in entries.items():
            if not is_folder:
                yield below / name
            elif not why_skipped(name, entries):
                waiting.append(below / name)
