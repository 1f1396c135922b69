"""One file as an Observation: what it holds, and when and by whom it was really worked on."""

import os
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from wakeline.core.clock import from_epoch
from wakeline.core.collecting import Omission
from wakeline.core.errors import TooLarge, Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import ME, Kind, Observation
from wakeline.language.decoding import decode
from wakeline.language.languages import DATA, language_of
from wakeline.language.open_lines import open_lines
from wakeline.language.parts import latest_time
from wakeline.sources.documents import markdown
from wakeline.sources.documents.chat_logs import is_chat_log
from wakeline.sources.documents.conversations import is_conversation
from wakeline.sources.documents.formats import is_binary
from wakeline.sources.exclusions import refuse_own_export
from wakeline.sources.folder.selection import Form, is_a_note
from wakeline.sources.folder.stored import Stamp
from wakeline.sources.folder.tree import File
from wakeline.sources.git.reader import Authorship, GitReader
from wakeline.sources.projects import node_of

MOST_PROSE_BYTES = 8_000_000
MOST_CODE_BYTES = 1_000_000
MOST_DATA_BYTES = 200_000
LOG_HEAD_BYTES = 10_000
MINIFIED_LINE = 400
_GENERATED = lazy_regex(r"(?im)^\W{1,6}(?:@generated\b|.{0,80}generated.{0,120}do not edit)")
COPIED_FILES = 50  # so many, each within a moment of the last, were not saved by hand
COPIED_GAP_SECONDS = 2
INSTALLED_FILES, INSTALL_SECONDS = 500, 120  # an installer writes its last few files later


def dated(
    files: list[File], checkout: str | None, git: GitReader
) -> Iterator[tuple[File, Authorship]]:
    """Each of the files of one working tree, or of none, with its Authorship."""
    known: dict[str, Authorship] = {}
    if checkout:
        with suppress(Unreadable):  # the working tree's own task reports it
            known = git.authorships(checkout, [file.relative for file in files])
    authorships = [(file, known.get(file.relative, Authorship())) for file in files]
    copied = _copied([file for file, authorship in authorships if authorship.committed_at is None])
    for file, authorship in authorships:
        yield file, replace(authorship, copied=True) if file.path in copied else authorship


def _copied(files: list[File]) -> set[str]:
    runs: list[list[File]] = []
    for file in sorted(files, key=lambda file: file.modified):
        if not runs or file.modified - runs[-1][-1].modified > COPIED_GAP_SECONDS:
            runs.append([])
        runs[-1].append(file)
    floods = [run for run in runs if len(run) >= COPIED_FILES]
    copied = {file.path for run in floods for file in run}
    for run in (run for run in floods if len(run) >= INSTALLED_FILES):
        first, last = run[0].modified - INSTALL_SECONDS, run[-1].modified + INSTALL_SECONDS
        copied.update(file.path for file in files if first <= file.modified <= last)
    return copied


def observe(file: File, text: str, authorship: Authorship, git: GitReader) -> Observation | None:
    """None for an empty file."""
    if file.form is Form.LOCK:
        data: dict[str, Any] = {"edited": False}
        return Observation(
            ref=file.path, kind=Kind.FILE, pool="code", text=file.relative, data=data
        )
    if file.form is Form.LOG:
        raise Omitted(Omission.LOG)
    if not text.strip():
        return None
    if is_conversation(file.path, text):  # other people's words, so neither a note nor work
        data = {"edited": False, "language": language_of(file.path)}
        return Observation(ref=file.path, kind=Kind.FILE, pool="messages", text=text, data=data)
    return _text_file(file, text, authorship, git)


def is_where_it_was(file: File) -> bool:
    """False if a link has taken its place, or a folder's above it, since it was listed."""
    return os.path.realpath(file.path) == file.path


def time_of(file: File, authorship: Authorship) -> float:
    return min(file.modified, authorship.committed_at or file.modified, time.time())


def placed(found: Observation, file: File, authorship: Authorship, stored: str) -> Observation:
    """With its project, time and version. `stored` is the version that it replaces."""
    at = time_of(file, authorship)
    if authorship.copied and file.form is Form.PROSE and not found.at:
        # Its own word is better than the time of copying.
        found = replace(found, at=latest_time(found.text, file.relative, from_epoch(at)))
    content = f"{zlib.crc32(found.text.encode(errors='replace')):x}"
    was = Stamp.read(stored)
    if was and was.checksum == content:  # a touch, a sync or a restore is not work
        at = min(at, was.at)
    version = str(Stamp(file.version, content, at, node_of(file.path)))
    return in_place(
        replace(found, at=found.at or from_epoch(at), version=version), file, authorship
    )


def in_place(found: Observation, file: File, authorship: Authorship) -> Observation:
    return replace(
        found,
        title=found.title or file.relative,
        root=file.place.project,
        data={**found.data, "path": file.relative}
        | ({"borrowed": True} if authorship.borrowed else {})
        | ({"private": True} if file.place.keeps_from_agents(file.path) else {}),
    )


def _text_file(file: File, text: str, authorship: Authorship, git: GitReader) -> Observation:
    prose, language = file.form is Form.PROSE, language_of(file.path)
    own_note = (
        prose and not authorship.someone_elses and is_a_note(Path(file.path).name, file.place)
    )
    data: dict[str, Any] = {
        "language": language,
        "lines": text.count("\n") + (not text.endswith("\n")),
        "edited": authorship.edited,
    }
    numbers = list(open_lines(text, prose=prose)) if own_note or authorship.edited else []
    if numbers and not own_note:
        numbers = _written_lately(file, text, numbers, git)
    if numbers:
        data["open"] = numbers
    stated = markdown.describe(text) if language == "Markdown" else None
    return Observation(
        ref=file.path,
        kind=Kind.FILE,
        pool="notes" if own_note else "documents" if prose else "code",
        title=stated.title if stated else "",
        text=text,
        author=ME if own_note else None,
        data={**stated.data, **data} if stated else data,
    )


def _written_lately(file: File, text: str, numbers: list[int], git: GitReader) -> list[int]:
    if "template" in file.relative.lower():
        return []  # its boxes are for others to tick
    if not file.place.checkout:
        return numbers
    lines = text.split("\n")
    wanted = {number: lines[number - 1].strip() for number in numbers}
    with suppress(Unreadable):
        written = git.recently_written(file.place.checkout, file.relative, [*wanted.values()])
        return [number for number, line in wanted.items() if line in written]
    return []


class Omitted(Exception):
    """A file's content shows that it is not one to read."""

    def __init__(self, why: Omission) -> None:
        self.why = why


def content_of(file: File) -> bytes:
    if file.form is Form.ARCHIVE:
        raise Unreadable("An archive is not opened here: unpack it, or `wakeline import` a zip.")
    if not is_where_it_was(file):
        raise Omitted(Omission.LINK)
    if file.form is Form.LOCK:
        return b""
    is_prose = file.form in (Form.PROSE, Form.LOG)
    is_data = not is_prose and _is_data(file)
    limit = MOST_PROSE_BYTES if is_prose else MOST_DATA_BYTES if is_data else MOST_CODE_BYTES
    with Path(file.path).open("rb") as stream:
        if file.form is Form.LOG and not is_chat_log(file.path, decode(_first_lines(stream))):
            raise Omitted(Omission.LOG)
        stream.seek(0)
        content = stream.read(min(limit, os.fstat(stream.fileno()).st_size) + 1)
    if is_binary(content):
        raise Omitted(Omission.FORMAT)
    if len(content) > limit and is_data:
        raise Omitted(Omission.BULKY)
    if len(content) > limit:
        raise TooLarge(f"It is over {limit // 10**6} MB; split it, or ignore it.")
    return content


def _first_lines(stream: BinaryIO) -> bytes:
    head = stream.read(LOG_HEAD_BYTES)
    return head if len(head) < LOG_HEAD_BYTES else head.rpartition(b"\n")[0]


def text_of(file: File, content: bytes) -> str:
    text = decode(content)
    refuse_own_export(text)
    if file.form is not Form.CODE:
        return text
    minified = not _is_data(file) and len(text) > MINIFIED_LINE * (text.count("\n") + 5)
    if minified or _GENERATED.search(text[:1000]):
        raise Omitted(Omission.GENERATED)
    return text


def _is_data(file: File) -> bool:
    return language_of(file.path) in (None, *DATA)
