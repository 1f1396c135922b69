"""JSON of any size, read a piece at a time."""

import contextlib
import io
import itertools
import json
from collections.abc import Iterator
from typing import IO, Any

import ijson

from wakeline.core.errors import TooLarge, Unreadable
from wakeline.core.patterns import lazy_regex

MOST_DEPTH = 200
MOST_STRING_BYTES = 20_000_000  # the parser scans an unfinished string anew with each piece

# Each token carries its whole path, so deep nesting takes memory with the square of its depth.
_LONGEST_PATH, _OUTLINE_STEP_BYTES = 5_000, 2_048
_LONGEST_ESCAPE = len(r"\ud83d\ude00")
_MOST_PIECES = 2 * MOST_STRING_BYTES // io.DEFAULT_BUFFER_SIZE
_SURROGATES = lazy_regex(r"(?i)\\(?:\\|ud[89ab]..\\ud[c-f]..|(?P<lone>ud[89a-f]..))")
_STEPS = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_ALL_BUT_STRUCTURE = bytes(set(range(256)) - {*_STEPS, ord('"')})


class _Bounds:
    """Refuses what is past a limit before the parser sees it. No piece ends within an escape."""

    def __init__(self) -> None:
        self._depth = self._bytes_since_quote = 0
        self._is_in_string = False

    def check(self, piece: bytes) -> None:
        plain = piece.replace(b"\\\\", b"").replace(b'\\"', b"")
        stretches = plain.translate(None, _ALL_BUT_STRUCTURE).split(b'"')
        brackets = b"".join(stretches[self._is_in_string :: 2])
        depths = list(itertools.accumulate(map(_STEPS.__getitem__, brackets), initial=self._depth))
        self._depth = depths[-1]
        self._is_in_string ^= len(stretches) % 2 == 0
        self._bytes_since_quote = self._bytes_since_quote + len(piece) if len(stretches) == 1 else 0
        if max(depths) > MOST_DEPTH:
            raise TooLarge(f"The JSON is nested over {MOST_DEPTH} levels deep.")
        if self._bytes_since_quote > MOST_STRING_BYTES:
            raise TooLarge(f"The JSON holds a value of over {MOST_STRING_BYTES // 10**6} MB.")


class _Utf8:
    """Without the halves of emoji that cut-off messages end in, which the parser trips over."""

    def __init__(self, file: IO[bytes]) -> None:
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        self._text = io.TextIOWrapper(file, encoding)
        self._bounds = _Bounds()

    def read(self, size: int) -> bytes:
        pieces = [self._text.read(size)]
        while "\\" in pieces[-1][-_LONGEST_ESCAPE:] and len(pieces) < _MOST_PIECES:
            pieces.append(self._text.read(io.DEFAULT_BUFFER_SIZE))
        text = "".join(pieces)
        if "\\ud" in text or "\\uD" in text:
            text = _SURROGATES.sub(lambda found: "\ufffd" if found["lone"] else found[0], text)
        self._bounds.check(piece := text.encode())
        return piece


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
    with contextlib.suppress(Unreadable, TooLarge):
        for path, _, _ in tokens(io.BytesIO(head), _OUTLINE_STEP_BYTES):
            if len(path) > _LONGEST_PATH:
                break
            paths.add(path)
    return paths
