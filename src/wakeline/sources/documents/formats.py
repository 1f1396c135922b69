"""Which reader a file needs."""

import importlib.util
import re
from pathlib import Path, PurePath

from wakeline.core.patterns import lazy_regex
from wakeline.language.languages import language_of
from wakeline.sources.exclusions import is_private

_SUFFIXES_BY_FORMAT = {
    "pdf": "pdf",
    "prose": "docx docm doc odt odp rtf epub",
    "slides": "pptx pptm ppsx ppt pps",
    "sheets": "xlsx xlsm xlsb xls ods",
    "html": "html htm xhtml",
    "mht": "mht mhtml",
    "csv": "csv tsv",
    "jsonl": "jsonl ndjson",
    "parquet": "parquet",
    "notebook": "ipynb",
    "image": "png jpg jpeg webp tif tiff bmp",
    "eml": "eml emlx",
    "mbox": "mbox",
    "ics": "ics",
    "text": "md markdown txt text rst org",
}
_FORMATS = {
    f".{suffix}": name for name, words in _SUFFIXES_BY_FORMAT.items() for suffix in words.split()
}
# A folder reads plain text by itself, and a calendar is a source of its own.
SUFFIXES = frozenset(suffix for suffix, name in _FORMATS.items() if name not in ("text", "ics"))

HEAD_BYTES = 2048
# Thunderbird may leave out the sender and the time, or give the year first.
MAILBOX_SEPARATOR = lazy_regex(
    rb"(?:\xef\xbb\xbf)?From (?:\S+ .*\d\d:\d\d.*\d{4}|- .*\d\d:\d\d|(?:- )?\r?\n)"
)
MAIL_FORMATS = ("eml", "mbox", "msg", "pst")
# The time of delivery, a unique part and the host; or anything with a Maildir's flags.
MAILDIR_NAME = lazy_regex(r"^\d{9,10}[._][^.]+\.|[:;!]2,[A-Za-z]*$")
_HEADER = lazy_regex(rb"(?:\xef\xbb\xbf)?[A-Za-z][\w-]*: ")
_SIGNATURES = {
    "pst": rb"(?s)!BDN....S[MO]",
    "pdf": rb"%PDF-",
    "parquet": rb"PAR1\x15",
    "image": rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|RIFF....WEBP",
    "prose": rb"\{\\rtf",
    "mbox": MAILBOX_SEPARATOR.pattern,
    "ics": rb"(?i)(?:\xef\xbb\xbf)?\s*BEGIN:VCALENDAR",
    "html": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)",
    "eml": rb"(?:Return-Path|Received|Delivered-To|MIME-Version|Message-I[Dd]): ",
}
# What programs write when they "export to Word" or "to Excel", since Office opens it all.
_AS_A_PAGE = {
    "mht": rb"(?is)[\w-]+: .*multipart/related",
    "html": rb"(?:\xef\xbb\xbf|\xff\xfe)?\s*<",
}
_DISGUISES = {".doc": _AS_A_PAGE, ".xls": _AS_A_PAGE | {"csv": rb"\xff\xfe|[^\0\n]*[\t;,][^\0]*\Z"}}
_WIDE_BOMS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
_CONTAINERS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


def format_of(name: str, head: bytes) -> str | None:
    """Content outranks the name: many an `.xls` is HTML, and many a `.doc` is RTF."""
    suffix = PurePath(name).suffix.lower()
    named = _FORMATS.get(suffix)
    if named in ("text", "mht"):
        return named
    if suffix == ".msg" and head.startswith(_CONTAINERS):
        return "msg"
    if (suffix == ".msg" or MAILDIR_NAME.search(name)) and not named and _HEADER.match(head):
        return "eml"
    if suffix in _DISGUISES and (found := _first_match(_DISGUISES[suffix], head)):
        return found
    return _first_match(_SIGNATURES, head) or named or _plain_format(name, head)


def _plain_format(name: str, head: bytes) -> str | None:
    """For source code, data, a log, or text under a name with no suffix, but no secrets."""
    language = language_of(name)
    is_named_so = language or (name and PurePath(name).suffix.lower() in ("", ".log"))
    if is_named_so and not (is_binary(head) or is_private(name)):
        return "jsonl" if language == "JSON" else "text"
    return None


def may_be_mail(name: str) -> bool:
    """Mail programs give their files any name, but not that of another format."""
    return _FORMATS.get(Path(name).suffix.lower(), "eml") in MAIL_FORMATS


def is_binary(content: bytes) -> bool:
    return b"\0" in content and not content.startswith(_WIDE_BOMS)


def _first_match(signatures: dict[str, bytes], head: bytes) -> str | None:
    return next((each for each, start in signatures.items() if re.match(start, head)), None)


def office_format_of(content: bytes) -> str | None:
    """What a Zip or OLE container holds."""
    if not (content.startswith(_CONTAINERS) and importlib.util.find_spec("anydoc")):
        return None
    import anydoc

    return _FORMATS.get(f".{anydoc.format_from_bytes(content)}")


def recognises(path: Path) -> bool:
    """Whether this is a document, judged without parsing it."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    is_office = head.startswith(_CONTAINERS) and re.search(
        rb"^\xd0|\[Content_Types]|mimetype", head
    )
    return bool(format_of(path.name, head) or is_office)
