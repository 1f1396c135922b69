"""Bytes to text."""

import chardet

from wakeline.domain.errors import Unreadable


def decode(content: bytes) -> str:
    """The text in whichever encoding it was saved, with no BOM and with `\\n` line ends."""
    encoding = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise Unreadable("This is not text in any known encoding; save it as UTF-8.")
    text = content.decode(encoding, errors="replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
