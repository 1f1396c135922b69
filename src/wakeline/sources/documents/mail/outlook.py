"""Outlook's files: one message (`.msg`), or a whole store (`.pst`, `.ost`).

Both hold MAPI properties. They are turned into the message that Outlook would have sent.
"""

import io
import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.parser import HeaderParser
from email.utils import format_datetime
from pathlib import Path
from typing import Any

from wakeline.core import faults
from wakeline.core.collecting import LeftOut, Omission, Problem
from wakeline.core.errors import Unreadable
from wakeline.core.extras import needs_extra
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Observation
from wakeline.language.decoding import decode
from wakeline.sources.documents import limits
from wakeline.sources.documents.mail.mailbox import key_from
from wakeline.sources.documents.mail.message import parse, read_message
from wakeline.sources.documents.mail.stores import is_discarded_folder, is_sent_folder
from wakeline.sources.documents.parts import assemble, parts_of

# Property ids, from [MS-OXPROPS].
_CLASS, _SUBJECT, _HEADERS, _TEXT, _RTF, _HTML = 0x001A, 0x0037, 0x007D, 0x1000, 0x1009, 0x1013
_TIMES = (0x0039, 0x0E06, 0x3007)  # submitted, delivered, created
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)
_NAME, _ADDRESSES, _RECIPIENT_TYPE = 0x3001, (0x39FE, 0x3003), 0x0C15
_CONTENT, _FILE_NAMES, _MEDIA_TYPE = 0x3701, (0x3707, 0x3704), 0x370E
_ATTACH_METHOD, _EMBEDDED = 0x3705, 5
_IDS = {"Message-ID": 0x1035, "References": 0x1039, "In-Reply-To": 0x1042}
_TEXT_CODE_PAGE, _HTML_CODE_PAGE = 0x3FFD, 0x3FDE
_UNICODE = 0x001F  # the type of a property

_CHARSETS = {65001: "utf-8", 20866: "koi8-r", 28591: "latin-1", 28595: "iso-8859-5"}
_IS_MAIL = lazy_regex(r"(?i)IPM\.(?:Note|Post|Schedule\.Meeting)|REPORT\.")
_STREAM = lazy_regex(r"__substg1\.0_(\w{4})(\w{4})")
_PREAMBLE = lazy_regex(r"\AMicrosoft Mail Internet Headers.*\n")
_DAMAGED = "The Outlook file is damaged or cut short."
_ATTACHED = (
    "An attached message cannot be read here. Save its mail as a .msg file, and import that."
)


@dataclass(frozen=True)
class _Object:
    """A message, a recipient or an attachment."""

    properties: Mapping[int, bytes | str]
    recipients: Sequence["_Object"] = ()
    attachments: Sequence["_Object"] = ()
    embedded: "_Object | None" = None

    def raw(self, id: int) -> bytes:
        value = self.properties.get(id, b"")
        return value if isinstance(value, bytes) else value.encode(errors="replace")

    def number(self, id: int) -> int:
        return int.from_bytes(self.raw(id)[:4], "little")

    def text(self, *ids: int, code_page: int = _TEXT_CODE_PAGE) -> str:
        """The first of these that it has."""
        value = next(filter(None, map(self.properties.get, ids)), "")
        if isinstance(value, bytes):
            page = self.number(code_page)
            value = decode(value.rstrip(b"\0"), _CHARSETS.get(page, f"cp{page or 1252}"))
        return value.rstrip("\0")


def message_in_msg(content: bytes) -> Message:
    with needs_extra("documents"):
        import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(content)) as file:
            found = _from_storage(file, file.root, [], header_bytes=32)
    except (OSError, ValueError, struct.error):
        raise Unreadable(_DAMAGED) from None
    if not found.properties:
        raise Unreadable("This is not an Outlook message.")
    return _message(found)


def _from_storage(file: Any, storage: Any, path: list[str], header_bytes: int) -> _Object:
    """[MS-OXMSG]: short values are in one table, and each long one is a stream."""
    properties: dict[int, bytes | str] = {}
    recipients, attachments, embedded = list[_Object](), list[_Object](), None
    for entry in sorted(storage.kids, key=lambda each: each.name):
        inner = [*path, entry.name]
        if entry.name.startswith(("__recip", "__attach")):
            each = _from_storage(file, entry, inner, header_bytes=8)
            (recipients if entry.name.startswith("__recip") else attachments).append(each)
        elif entry.name == "__substg1.0_3701000D":
            embedded = _from_storage(file, entry, inner, header_bytes=24)
        elif entry.name == "__properties_version1.0":
            table = file.openstream(inner).read()[header_bytes:]
            rows = struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16])
            properties |= {id: value for kind, id, value in rows if kind in (0x0003, 0x0040)}
        elif (name := _STREAM.fullmatch(entry.name)) and not entry.kids:
            properties[int(name[1], 16)] = _value(int(name[2], 16), file.openstream(inner).read())
    return _Object(properties, recipients, attachments, embedded)


def read_store(path: Path, me: Sequence[str]) -> Iterator[Observation | Problem | LeftOut | None]:
    """Its mail, but not its contacts or its calendar. None is a sign of life."""
    with _folders_in(path) as folders:
        for folder, is_thrown_away in folders:
            if is_thrown_away:
                yield LeftOut({Omission.DISCARDED: folder.number_of_sub_messages})
                continue
            for number in range(folder.number_of_sub_messages):
                yield None
                ref = f"{path}#{key_from(f'{folder.identifier} {number}'.encode())}"
                try:
                    item = folder.get_sub_message(number)
                    if _IS_MAIL.match(_Object(_properties(item.record_sets[0])).text(_CLASS)):
                        found = _from_item(item)
                        identity = found.raw(_IDS["Message-ID"]) or b"%d" % item.identifier
                        ref = f"{path}#{key_from(identity)}"
                        yield from _read_stored(found, ref, me, is_sent_folder(folder.name or ""))
                except Exception as error:  # noqa: BLE001 - one message fails alone
                    yield Problem(ref, faults.describe(error))


def discarded_in_store(path: Path) -> Iterator[str]:
    with _folders_in(path) as folders:
        for folder in (each for each, is_thrown_away in folders if is_thrown_away):
            yield from (f"{folder.name}, {n + 1}" for n in range(folder.number_of_sub_messages))


def _read_stored(
    found: _Object, ref: str, me: Sequence[str], is_sent: bool
) -> Iterator[Observation | Problem]:
    """libpff's Python binding has no way to open a message that is attached to another."""
    for each in found.attachments:
        if each.number(_ATTACH_METHOD) == _EMBEDDED:
            yield Problem(f"{ref}#{each.text(_NAME) or 'attached message'}", _ATTACHED)
    yield from read_message(_message(found), ref, me, is_sent=is_sent)


@contextmanager
def _folders_in(path: Path) -> Iterator[list[tuple[Any, bool]]]:
    with needs_extra("pst"):
        import pypff

    with path.open("rb") as stream:
        store = pypff.file()
        try:
            store.open_file_object(stream)
            folders = list(_below(store.root_folder, False))
        except OSError:
            raise Unreadable(_DAMAGED) from None
        yield folders


def _below(parent: Any, is_thrown_away: bool) -> Iterator[tuple[Any, bool]]:
    for folder in parent.sub_folders:
        is_too = is_thrown_away or is_discarded_folder(folder.name or "")
        yield folder, is_too
        yield from _below(folder, is_too)


def _from_item(item: Any) -> _Object:
    files = (each for each in item.attachments if each.long_filename)
    limits.check_size(sum(each.size or 0 for each in files), limits.MOST_MAIL_BYTES)
    recipients = item.recipients.record_sets if item.recipients else ()
    return _Object(
        _properties(item.record_sets[0]),
        [_Object(_properties(each)) for each in recipients],
        [_Object(_properties(each.record_sets[0])) for each in item.attachments],
    )


def _properties(records: Any) -> dict[int, bytes | str]:
    return {it.entry_type: _value(it.value_type, it.data or b"") for it in records.entries}


def _value(kind: int, content: bytes) -> bytes | str:
    return content.decode("utf-16-le", "replace") if kind == _UNICODE else content


def _message(found: _Object) -> Message:
    message = MIMEMultipart()
    received = HeaderParser().parsestr(_PREAMBLE.sub("", found.text(_HEADERS)))
    stated = {
        "From": _mailbox(found, _SENDER_NAMES, _SENDER_ADDRESSES),
        "To": _recipients(found, 1),
        "Cc": _recipients(found, 2),
        "Subject": re.sub(r"(?s)^\x01.", "", found.text(_SUBJECT)),  # the length of its "Re: "
        "Date": next(filter(None, (_date(found.raw(id)) for id in _TIMES)), ""),
        **{name: found.text(id) for name, id in _IDS.items()},
    }
    # The headers that it arrived with have the sender's zone, and tell whether it is bulk.
    for name, value in (*received.items(), *stated.items()):
        if value and name not in message and not name.lower().startswith("content-"):
            message[name] = value
    message.attach(_body(found))
    for each in found.attachments:
        if part := _attachment(each):
            message.attach(part)
    return message


def _body(found: _Object) -> Message:
    if text := found.text(_TEXT).strip():
        return MIMEText(text, "plain", "utf-8")
    if markup := found.text(_HTML, code_page=_HTML_CODE_PAGE):
        return MIMEText(markup, "html", "utf-8")
    if packed := found.raw(_RTF):
        with needs_extra("documents"):
            from compressed_rtf import decompress

        text, _ = assemble(list(parts_of(decompress(packed), "prose")))
    return MIMEText(text, "plain", "utf-8")


def _attachment(found: _Object) -> Message | None:
    if found.embedded and found.embedded.text(_CLASS):
        return MIMEMessage(_message(found.embedded))
    if found.number(_ATTACH_METHOD) == _EMBEDDED:
        return None
    if found.text(_MEDIA_TYPE) == "multipart/signed":  # the whole of a signed message
        return parse(found.raw(_CONTENT))
    part = MIMEApplication(found.raw(_CONTENT))
    part.add_header("Content-Disposition", "attachment", filename=found.text(*_FILE_NAMES))
    return part if found.text(*_FILE_NAMES) else None


def _recipients(found: _Object, kind: int) -> str:
    chosen = (each for each in found.recipients if each.number(_RECIPIENT_TYPE) & 0xF == kind)
    return ", ".join(dict.fromkeys(_mailbox(each, [_NAME], _ADDRESSES) for each in chosen))


def _mailbox(found: _Object, names: Sequence[int], addresses: Sequence[int]) -> str:
    """Within one Exchange server, people have a path for an address."""
    name = re.sub(r'["\\]', "", found.text(*names))
    address = next((each for each in map(found.text, addresses) if "@" in each), "")
    return f'"{name}" <{address}>' if name or address else ""


def _date(ticks: bytes) -> str:
    seconds = int.from_bytes(ticks[:8], "little") // 10**7
    is_real = 0 < seconds < 2 * 10**10  # the year 4501 stands for "never"
    return (
        format_datetime(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds))
        if is_real
        else ""
    )
