"""Cutting text into passages along its structure."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from wakeline.core.patterns import lazy_regex
from wakeline.language.markdown import FENCED
from wakeline.language.markup import UNSEEN

Span = tuple[int, int]

MOST_PASSAGES = 100_000  # of one text; past it, neighbours are joined


class Layout(NamedTuple):
    """Seams are where text may be cut, the most natural first. The first is never crossed."""

    longest: int
    seams: Sequence[re.Pattern[str]]

    def fits(self, text: str) -> bool:
        return _length(text, 0, len(text)) <= self.longest


def _seams(*patterns: str) -> list[re.Pattern[str]]:
    return [lazy_regex(pattern, re.MULTILINE) for pattern in patterns]


_PARAGRAPH, _LINE, _WORD = r"\n[ \t\r]*\n", r"\n", r"\s"
_SENTENCE = r"""(?<!\s\d)[.!?…]["'»”)]?\s|[。！？]|\n(?=[ \t]*(?:[-*+|]|\d+[.)]) )"""
# A fenced block is matched only to be skipped, so that a comment in it is not taken for a heading.
_HEADING = rf"(?P<skip>{FENCED})|\f|\n(?=#{{1,6}} )"

PROSE = Layout(450, _seams(_HEADING, _PARAGRAPH, _SENTENCE, _LINE, _WORD))
CODE = Layout(
    1600,
    _seams(
        r"\f",
        _PARAGRAPH + r"(?=[^\s)\]}])",  # a definition at the top level
        _PARAGRAPH + r"(?=(?:\t| {1,4})[^\s)\]}])",  # a method
        _PARAGRAPH,
        _LINE,
        _WORD,
    ),
)
_BARE_HEADINGS = lazy_regex(r"(?:[ \r\n]*+#{1,6} [^\n\f]*\n){1,4}[ \r\n]*")


def passages(text: str, layout: Layout = PROSE, seams: Sequence[int] = ()) -> list[Span]:
    """Spans in order that hold all but the space between them. Empty text gives one, empty.

    None crosses one of these `seams`. What is UNSEEN takes no room, and makes no passage.
    """
    if layout.fits(text) and not seams and "\f" not in text:
        pieces: Iterator[Span] = iter([(0, len(text))])
    else:
        pieces = (
            span
            for part in pairwise([0, *seams, len(text)])
            for section in _sections(text, part, layout.seams[0])
            for span in _fit(text, section, layout.longest, layout.seams[1:])
        )
    spans = [span for piece in pieces if (span := _trim(text, *piece))] or [(0, 0)]
    if (step := math.ceil(len(spans) / MOST_PASSAGES)) == 1:
        return spans
    return [(spans[at][0], spans[at : at + step][-1][1]) for at in range(0, len(spans), step)]


def _sections(text: str, span: Span, seam: re.Pattern[str]) -> Iterator[Span]:
    """A heading with nothing under it stays with the one that follows."""
    opened = span[0]
    for _, end in _cut(text, span, seam):
        if end == span[1] or not _BARE_HEADINGS.fullmatch(text, opened, end):
            yield opened, end
            opened = end


def _fit(text: str, span: Span, longest: int, seams: Sequence[re.Pattern[str]]) -> Iterator[Span]:
    start, end = span
    if _length(text, start, end) <= longest:
        yield span
        return
    if not seams:
        stretch = re.compile(f"{UNSEEN}*+(?:[^{UNSEEN}]{UNSEEN}*+){{1,{longest}}}")
        yield from (each.span() for each in stretch.finditer(text, start, end))
        return
    opened, held = start, 0
    for piece_start, piece_end in _cut(text, span, seams[0]):
        length = _length(text, piece_start, piece_end)
        # A heading or signature stays with its body.
        if held + length > longest and held >= longest // 6:
            yield opened, piece_start
            opened, held = piece_start, 0
        held += length
        if held > longest:
            yield from _fit(text, (opened, piece_end), longest, seams[1:])
            opened, held = piece_end, 0
    yield opened, end


def _length(text: str, start: int, end: int) -> int:
    return end - start - text.count(UNSEEN, start, end)


def _cut(text: str, span: Span, seam: re.Pattern[str]) -> Iterator[Span]:
    start, end = span
    for match in seam.finditer(text, start, end):
        if match.lastgroup != "skip":
            yield start, match.end()
            start = match.end()
    yield start, end


def _trim(text: str, start: int, end: int) -> Span | None:
    piece = text[start:end].rstrip()
    if not piece.replace(UNSEEN, "").strip():
        return None
    return start + len(piece) - len(piece.lstrip()), start + len(piece)
