"""One message in the Internet's format (RFC 5322), as an `.eml` file or a mail server holds it."""

import codecs
import email
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from pathlib import Path

from wakeline.core import faults
from wakeline.core.collecting import Problem
from wakeline.core.errors import Unreadable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Observation
from wakeline.language.decoding import decode
from wakeline.language.mail.addresses import ADDRESS, Person, natural_name
from wakeline.sources.documents.formats import HEAD_BYTES, format_of, is_binary
from wakeline.sources.documents.mail import stores
from wakeline.sources.documents.mail.letters import Letter, observation_of
from wakeline.sources.documents.mail.mime import bytes_of, leaves_of, message_in, text_of
from wakeline.sources.documents.parts import Part, parts_of

# Pictures in mail are mostly logos, and each would cost a second of OCR.
_ATTACHMENTS_READ = {"pdf", "prose", "slides", "sheets", "csv", "text", "html", "notebook"}
# Thunderbird only marks a deleted message, until the folder is compacted.
_EXPUNGED = lazy_regex(r"(?i)[\da-f]{3}[89a-f]")
_APPLES_LENGTH = lazy_regex(rb"\d{1,10} *\r?\n(?=[\w-]+: )")
_ID = lazy_regex(r"<([^<>\s]+)>")
_OF_A_MAILING = lazy_regex(r"(?i)list-(?:id|unsubscribe)|feedback-id|x-(?:campaign|mailchimp).*")
_KNOWN_HEADERS = ("From", "To", "Subject", "Date", "Message-ID", "Content-Type")


def read_mail(
    content: bytes, ref: str, me: Sequence[str] = (), *, is_sent: bool = False
) -> Iterator[Observation | Problem]:
    """One mail from its bytes, with a Problem for each attachment that cannot be read.

    `me` are the user's names and addresses; a mail that `is_sent` is theirs whatever its sender.
    Spam and deleted mail give nothing.
    """
    return read_message(parse(content), ref, me, is_sent=is_sent)


def read_message(
    message: Message, ref: str, me: Sequence[str], *, is_sent: bool = False
) -> Iterator[Observation | Problem]:
    if not is_unwanted(message):
        problems: list[Problem] = []
        letter = _letter(message, ref, problems)
        letter.is_sent = is_sent or any(map(stores.is_sent_folder, _labels(message)))
        yield from problems
        yield observation_of(letter, ref, me)


def read_mail_file(path: Path, me: Sequence[str]) -> Iterator[Observation | Problem]:
    """Apple Mail puts the length of the message before it, and its own notes after."""
    content = path.read_bytes()
    if length := _APPLES_LENGTH.match(content):
        content = content[length.end() :][: int(length[0])]
    is_sent = stores.is_sent_folder(stores.folder_of(path))
    return read_message(parse(content), str(path), me, is_sent=is_sent)


def is_unwanted(message: Message) -> bool:
    is_expunged = _EXPUNGED.fullmatch(_header(message, "X-Mozilla-Status"))
    return bool(is_expunged) or any(map(stores.is_discarded_folder, _labels(message)))


def parse(content: bytes) -> Message:
    content = content.removeprefix(codecs.BOM_UTF8).lstrip()
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = decode(content).encode()
    # The default policy parses headers ten times faster than the modern one.
    message = email.message_from_bytes(content)
    if any(name in message for name in _KNOWN_HEADERS):
        return message
    envelope = message.get_unixfrom()
    body = content.partition(b"\n")[2] if envelope else content
    if is_binary(body) or not body.strip():
        raise Unreadable("This is not a mail message: it has neither headers nor text.")
    message = email.message_from_bytes(b"\n" + body)
    message.set_unixfrom(envelope or "")
    return message


def _letter(message: Message, ref: str, problems: list[Problem]) -> Letter:
    texts, names, files, attached = list[str](), list[str](), list[Part](), list[Letter]()
    for leaf in leaves_of(message):
        name = _words(leaf.get_filename(""))
        names += [name] if name else []
        try:
            if inner := _attached_message(name, leaf):
                attached.append(_letter(inner, ref, problems))
            elif name:
                files += _attachment(name, leaf)
            else:
                texts.append(text_of(leaf))
        except Exception as error:  # noqa: BLE001 - an attachment fails alone
            problems.append(Problem(f"{ref}#{name}", faults.describe(error)))
    ids = _ID.findall(_raw(message, "Message-ID"))
    precedence = _header(message, "Precedence").lower()
    return Letter(
        sender=next(iter(_people(message, "From")), Person()),
        to=_people(message, "To"),
        cc=_people(message, "Cc"),
        subject=_header(message, "Subject"),
        at=next(_times(message), None),
        body="\n\n".join(texts),
        id=next(iter(ids), ""),
        references=_ID.findall(f"{_raw(message, 'References')} {_raw(message, 'In-Reply-To')}"),
        file_names=names,
        files=files,
        attached=attached,
        delivered_to=_header(message, "Delivered-To").lower(),
        is_bulk=precedence in ("bulk", "list", "junk")
        or any(map(_OF_A_MAILING.fullmatch, message.keys())),
        is_automated=_header(message, "Auto-Submitted").lower() not in ("", "no")
        or _raw(message, "Return-Path").strip() == "<>",
    )


def _attached_message(name: str, leaf: Message) -> Message | None:
    if name.lower().endswith(".eml") and not leaf.is_multipart():
        return parse(bytes_of(leaf))
    if name.lower().endswith(".msg") and format_of(name, bytes_of(leaf)[:HEAD_BYTES]) == "msg":
        from wakeline.sources.documents.mail.outlook import message_in_msg

        return message_in_msg(bytes_of(leaf))
    return message_in(leaf)


def _attachment(name: str, leaf: Message) -> list[Part]:
    content = bytes_of(leaf)
    format = format_of(name, content[:HEAD_BYTES])
    if not content or format not in _ATTACHMENTS_READ:
        return []
    parts = parts_of(content, format)
    return [Part(part.text, f"{name}, {part.label}" if part.label else name) for part in parts]


def _labels(message: Message) -> set[str]:
    return set(_header(message, "X-Gmail-Labels").split(","))


def _raw(message: Message, name: str) -> str:
    """A header with its encoded words left as they are, since they may hide commas."""
    value = message.get(name, "")
    return value if isinstance(value, str) else decode(decode_header(value)[0][0], "utf-8")


def _header(message: Message, name: str) -> str:
    return _words(_raw(message, name))


def _words(value: str) -> str:
    value = " ".join(value.split())
    if "=?" not in value:
        return value
    with suppress(HeaderParseError, Unreadable):
        return "".join(
            piece if isinstance(piece, str) else decode(piece, charset or "raw-unicode-escape")
            for piece, charset in decode_header(value)
        )
    return value


def _people(message: Message, header: str) -> list[Person]:
    return list(_joined(getaddresses([_raw(message, header)])))


def _joined(pairs: Iterable[tuple[str, str]]) -> Iterator[Person]:
    """`Lee, Ann <ann@example.com>` without quotes is read as two, of which one has no address."""
    loose = ""
    for name, address in pairs:
        if loose and not name:
            yield Person(_words(loose))
        if name or ADDRESS.search(address):
            name = natural_name(_words(f"{loose}, {name}" if loose and name else name))
            yield Person("" if name.lower() == address.lower() else name, address.lower())
        loose = "" if name or ADDRESS.search(address) else address
    if loose:
        yield Person(_words(loose))


def _times(message: Message) -> Iterator[datetime]:
    received = _raw(message, "Received").rpartition(";")[2]
    envelope = (message.get_unixfrom() or "").split(maxsplit=2)[-1:]
    for value in (_raw(message, "Date"), received, *envelope):
        with suppress(ValueError, OverflowError):
            moment = parsedate_to_datetime(value)
            if moment.year > 1970:
                yield moment if moment.tzinfo else moment.replace(tzinfo=UTC)
