"""Plain text and Markdown."""

from collections.abc import Iterator

from wakeline.sources.documents.parts import Part
from wakeline.text.decoding import decode


def read(content: bytes) -> Iterator[Part]:
    yield Part(decode(content))
