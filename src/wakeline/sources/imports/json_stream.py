"""JSON of any size, read a piece at a time."""

import contextlib
import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

import ijson

from wakeline.domain.errors import Unreadable

# Each token carries its whole path, so deep nesting takes memory with the square of its depth.
_LONGEST_PATH, _OUTLINE_STEP_BYTES = 5_000, 2_048
_LONGEST_ESCAPE = len(r"\ud83d\ude00")
_SURROGATES = re.compile(r"(?i)\\(?:\\|ud[89ab]..\\ud[c-f]..|(?P<lone>ud[89a-f]..))")


class _Utf8:
    """Without the halves of emoji that cut-off messages end in, which the parser trips over."""

    def __init__(self, file: IO[bytes]) -> None:
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        self._text = io.TextIOWrapper(file, encoding)

    def read(self, size: int) -> bytes:
        pieces = [self._text.read(size)]
        while "\\" in pieces[-1][-_LONGEST_ESCAPE:]:
            pieces.append(self._text.read(io.DEFAULT_BUFFER_SIZE))
        text = "".join(pieces)
        if "\\ud" in text or "\\uD" in text:
            text = _SURROGATES.sub(lambda found: "\ufffd" if found["lone"] else found[0], text)
        return text.encode()


@contextlib.contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise Unreadable("The JSON is not in Unicode; save it as UTF-8.") from None
    except ijson.JSONError:
        raise Unreadable("The JSON is damaged or cut short; export it again.") from None


def values(file: IO[bytes], path: str) -> Iterator[Any]:
    """Each value at a dotted path, in which `item` stands for the elements of a list."""
    with _parsing():
        yield from ijson.items(_Utf8(file), path)


def tokens(file: IO[bytes], step: int = 2**16) -> Iterator[tuple[str, str, Any]]:
    """The path, kind and value of each token."""
    with _parsing():
        yield from ijson.parse(_Utf8(file), buf_size=step)


def outline(head: bytes) -> set[str]:
    """The paths in the first bytes of a file; none unless it is JSON."""
    paths = set()
    with contextlib.suppress(Unreadable):
        for path, _, _ in tokens(io.BytesIO(head), _OUTLINE_STEP_BYTES):
            if len(path) > _LONGEST_PATH:
                break
            paths.add(path)
    return paths
