"""Cuts plain text into pieces that a template can mark up. Nothing here makes HTML."""

import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from wakeline.core.patterns import lazy_regex
from wakeline.core.text import Block, Line, LineKind, Span, Text

EXCERPT_CHARACTERS, LEAD_IN = 280, 70
MOST_QUOTED_WORDS, SHORTEST_RUN = 200, 3
WIDEST_GAP = 300  # in characters, as a link's address may take
LEAST_SHARE_HELD = 0.25
_WORD = lazy_regex(r"[^\W_]+")
CITATION = lazy_regex(r" ?\[(\w+)\]")


class Piece(NamedTuple):
    kind: Literal["text", "code", "mark"]
    text: str


def blocks_of(prose: str, ids: Collection[str]) -> list[Block]:
    """For words that come with no structure: a model's, or an answer that 0.2.0 kept.

    Only these ids become citations. It is never read as Markdown, since it quotes sources.
    """

    def line_of(text: str) -> Line:
        parts: list[str | Span] = []
        reached = 2 if text.startswith("- ") else 0
        for found in (found for found in CITATION.finditer(text, reached) if found[1] in ids):
            parts += [text[reached : found.start()], Span("citation", found[1])]
            reached = found.end()
        kind: LineKind = "point" if text.startswith("- ") else "paragraph"
        return Line.of(Text(*parts, text[reached:]), kind)

    paragraphs = (paragraph.splitlines() for paragraph in prose.split("\n\n") if paragraph)
    return [Block(list(map(line_of, lines))) for lines in paragraphs]


def with_code(message: str) -> list[Piece]:
    """A message of Wakeline's own, with what stands between backticks as code."""
    parts = re.split(r"`([^`\n]+)`", message)
    return [Piece("code" if at % 2 else "text", part) for at, part in enumerate(parts)]


def place_of(quote: str, text: str, near: int = 0) -> tuple[int, int] | None:
    """Where a text has most of a quotation, which may have lost its markup or been cut short.

    Of places that are as good, the one that is nearest to `near`.
    """
    wanted = _WORD.findall(quote.lower())[:MOST_QUOTED_WORDS]
    size = min(len(wanted), SHORTEST_RUN)
    runs: dict[tuple[str, ...], list[int]] = {}  # each with its places in the quotation
    for at in range(len(wanted) - size + 1):
        runs.setdefault(tuple(wanted[at : at + size]), []).append(at)
    last: deque[re.Match[str]] = deque(maxlen=size)
    best, held, start, stop, reached = (0, 0, 0, 0), 0, 0, 0, len(wanted)
    for word in _WORD.finditer(text if wanted else ""):
        last.append(word)
        if not (places := runs.get(tuple(each[0].lower() for each in last))):
            continue
        if places[-1] <= reached or word.start() - stop > WIDEST_GAP:
            held, start, reached = 0, last[0].start(), -1
        held, stop, reached = held + 1, word.end(), next(at for at in places if at > reached)
        best = max(best, (held, -abs(start + stop - 2 * near), start, stop))
    return best[2:] if best[0] >= LEAST_SHARE_HELD * len(runs) else None


def excerpt_start(text: str, match: int, width: int, lead_in: int) -> int:
    """Where to begin a text that is too long to show: at a word shortly before the match."""
    if len(text) <= width or match <= lead_in:
        return 0
    return text.find(" ", match - lead_in, match) + 1 or match


def excerpt(
    text: str, highlights: Sequence[tuple[int, int]], lead_in: int = LEAD_IN
) -> Iterator[Piece]:
    """The stretch of a passage that begins near its first match."""
    first = min((start for start, _ in highlights), default=0)
    reached = excerpt_start(text, first, EXCERPT_CHARACTERS, lead_in)
    end = reached + EXCERPT_CHARACTERS
    yield Piece("text", "…" if reached else "")
    yield from marked(text, highlights, reached, end)
    yield Piece("text", "…" * (end < len(text)))


def marked(
    text: str, highlights: Sequence[tuple[int, int]], reached: int, end: int
) -> Iterator[Piece]:
    """The stretch of a text between two places."""
    for start, stop in sorted(highlights):
        if reached <= start and stop <= end:
            yield from (Piece("text", text[reached:start]), Piece("mark", text[start:stop]))
            reached = stop
    yield Piece("text", text[reached:end])
