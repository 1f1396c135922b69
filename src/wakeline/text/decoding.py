"""Bytes to text."""

from charset_normalizer import from_bytes

from wakeline.domain.errors import Unreadable


def decode(content: bytes) -> str:
    """The text in whichever encoding it was saved, with no BOM and with `\\n` line ends."""
    best = from_bytes(content, preemptive_behaviour=False).best()
    if best is None:
        raise Unreadable("This is not text in any known encoding; save it as UTF-8.")
    return str(best).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
