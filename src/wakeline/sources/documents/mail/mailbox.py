"""An mbox file, one message at a time, so that its size does not matter."""

import hashlib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from wakeline.core import faults
from wakeline.core.collecting import LeftOut, Omission, Problem, Progress
from wakeline.core.errors import Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Observation
from wakeline.sources.documents import limits
from wakeline.sources.documents.formats import MAILBOX_SEPARATOR
from wakeline.sources.documents.mail.message import is_unwanted, parse, read_message
from wakeline.sources.documents.mail.stores import folder_of, is_sent_folder

PROGRESS_BYTES = 200_000
_SEAM_BYTES = 4096

_ESCAPED_FROM = lazy_regex(rb"\n>(>*From )")
_END_OF_HEADERS = lazy_regex(rb"\n\r?\n")
_MESSAGE_ID = lazy_regex(rb"(?i)\nmessage-id:\s*(<[^>]+>)")
_NEXT_MESSAGE = lazy_regex(rb"\n(?=%s)" % MAILBOX_SEPARATOR.pattern.replace(b".*", b".{0,200}"))


@dataclass(frozen=True, slots=True)
class Unchanged:
    """Messages that are still there, and were not read again."""

    refs: list[str]


def read_mailbox(
    path: Path, me: Sequence[str], start: int, known: Mapping[str, int]
) -> Iterator[Observation | Problem | Progress | LeftOut | Unchanged]:
    """`known` has the size that the file had when each was read: one may have been half written."""
    size, reported, unchanged = path.stat().st_size, start, list[str]()
    with path.open("rb") as file:
        file.seek(start)
        for content, end in _messages(file):
            headers = _END_OF_HEADERS.split(content, 1)[0]
            # The key holds when other messages come and go, or this one is flagged.
            id = _MESSAGE_ID.search(headers)
            key = key_from(id[1] if id else content.replace(b"\r", b"").strip())
            ref = f"{path}#{key}"
            try:
                if is_new := end > known.get(ref, 0):
                    limits.check_size(len(content), limits.MOST_MAIL_BYTES)
                message = parse(_ESCAPED_FROM.sub(rb"\n\1", content) if is_new else headers)
                if is_unwanted(message):
                    yield LeftOut({Omission.DISCARDED: 1})
                elif is_new:
                    yield from read_message(
                        message, ref, me, is_sent=is_sent_folder(folder_of(path))
                    )
                else:
                    unchanged.append(ref)
            except Exception as error:  # noqa: BLE001 - one message fails alone
                yield Problem(ref, faults.describe(error))
            if end - reported >= PROGRESS_BYTES or end >= size:
                yield from [Unchanged(unchanged)] if unchanged else []
                reported, unchanged = end, []
                yield Progress(end, size)
        yield from [Unchanged(unchanged)] if unchanged else []


def discarded_in_mailbox(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        for number, (content, _) in enumerate(_messages(file), 1):
            with suppress(Unreadable):
                if is_unwanted(parse(_END_OF_HEADERS.split(content, 1)[0])):
                    yield f"message {number}"


def key_from(identity: bytes) -> str:
    return hashlib.sha256(identity).hexdigest()[:16]


def seam_at(path: Path, offset: int) -> int | None:
    """A checksum of what comes before, if a message begins here or the file ends."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(max(offset - _SEAM_BYTES, 0))
        before, after = file.read(min(offset, _SEAM_BYTES)), file.read(_SEAM_BYTES).lstrip()
        if not after or MAILBOX_SEPARATOR.match(after):
            return zlib.crc32(before)
    return None


def _messages(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Each message, cut off just past the limit, with the offset at which the next begins."""
    message, offset, is_first = bytearray(), file.tell(), True
    while block := file.read(limits.MB) + file.readline(limits.MB):
        if b"\n" not in block:  # as the old Mac OS ended lines
            block = block.replace(b"\r", b"\n")
        if is_first and block.strip() and not MAILBOX_SEPARATOR.match(block.lstrip()[:1000]):
            raise Unreadable("This is not an mbox file: it does not begin with a From line.")
        taken, is_first = 0, False
        for found in _NEXT_MESSAGE.finditer(b"\n" + block):
            message += block[taken : (taken := found.start())]
            if message.strip():
                yield bytes(message), offset + taken
            message = bytearray()
        if len(message) <= limits.MOST_MAIL_BYTES:
            message += block[taken:]
        offset += len(block)
    if message.strip():
        yield bytes(message), offset
