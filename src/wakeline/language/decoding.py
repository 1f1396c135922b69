"""Bytes to text."""

import codecs

from wakeline.core.errors import Unreadable
from wakeline.core.patterns import lazy_regex

MOST_CONTROLS = 0.05  # as a share. A log's colours, bells and a stray zero do not make it binary.
LOOKED_AT = 65_536
LETTERS_PER_STRAY_BYTE = 3  # other encodings seldom pass for UTF-8 even as often as they fail

_CONTROL = lazy_regex(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")


def decode(content: bytes, declared: str | None = None) -> str:
    """The text in whichever encoding it was saved, with no BOM and with `\\n` line ends.

    An encoding that a header has `declared` comes first, unless the bytes belie it.
    """
    from bs4.dammit import UnicodeDammit  # slow to import

    if not content:  # the library would log that it could not decode it
        return ""
    if declared == "iso-8859-1":
        declared = "cp1252"  # as browsers and Outlook mean it
    is_wide = content.count(0) > MOST_CONTROLS * len(content)  # UTF-16 can pass for UTF-8
    likely = [each for each in (declared, None if is_wide else "utf-8") if each]
    if set(likely) == {"utf-8"}:
        content = _mended(content)
    text = UnicodeDammit(content, user_encodings=likely).unicode_markup or ""
    if len(_CONTROL.findall(opening := text[:LOOKED_AT])) > MOST_CONTROLS * len(opening):
        raise Unreadable("This is not text in any known encoding; save it as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _mended(content: bytes) -> bytes:
    """UTF-8 that was cut within a letter, or has a few stray bytes, loses only those."""
    text, end = codecs.utf_8_decode(content, "replace", False)
    if end == len(content) and "\ufffd" not in text:
        return content
    stray = text.count("\ufffd") - content.count("\ufffd".encode())
    letters = len(text) - len(text.encode("ascii", "ignore")) - stray
    is_utf8 = letters > LETTERS_PER_STRAY_BYTE * stray
    return content.decode(errors="replace").encode() if is_utf8 else content
