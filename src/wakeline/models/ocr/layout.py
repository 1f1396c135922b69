"""Finds lines of text by their edges, so that colours and themes do not matter."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Mask = NDArray[np.bool_]

# In pixels, or in steps of grey.
EDGE_CONTRAST = 28
SHORTEST_LINE, TALLEST_LINE = 6, 96
SURELY_ONE_LINE = 30
GUTTER, NARROW_GUTTER = 18, 6
RULE_LENGTH = 48


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def is_line(self) -> bool:
        return SHORTEST_LINE <= self.height <= TALLEST_LINE and self.width > self.height

    def within(self, outer: "Box") -> "Box":
        """The part that lies in `outer`, measured from its corner. It may be empty."""
        left, right = (min(max(x - outer.left, 0), outer.width) for x in (self.left, self.right))
        top, bottom = (min(max(y - outer.top, 0), outer.height) for y in (self.top, self.bottom))
        return Box(left, top, right, bottom)


def find_blocks(image: Grey) -> list[Box]:
    """Lines of text, and pictures that cannot be cut into lines, in reading order."""
    left, right = image[:, :-1], image[:, 1:]
    edges = np.maximum(left, right) - np.minimum(left, right) > EDGE_CONTRAST
    _erase_rules(edges)
    return list(_cut(edges, 0, 0))


def join_rows(lines: Iterable[tuple[Box, str]]) -> str:
    """A label stays beside its value, which is how a secret is recognised."""
    pieces: list[str] = []
    last: Box | None = None
    for box, text in lines:
        if text:
            is_beside = last and box.left >= last.right and box.top < last.bottom
            pieces += ["\t" if is_beside else "\n", text]
            last = box
    return "".join(pieces[1:])


def _erase_rules(edges: Mask) -> None:
    """Borders and scroll bars would tie the lines beside them into one block."""
    columns = np.flatnonzero(edges.sum(axis=0, dtype=np.uint16) >= RULE_LENGTH)
    rules = edges.take(columns, axis=1)
    steps = (1, 2, 4, 8, 16, RULE_LENGTH - 32)
    for step in steps:  # what is left marks the top of each long run
        rules[:-step] &= rules[step:]
        rules[-step:] = False
    ruled = rules.any(axis=0)
    rules = rules[:, ruled]
    for step in steps:
        rules[step:] |= rules[:-step]
    edges[:, columns[ruled]] &= ~rules


def _cut(edges: Mask, left: int, top: int) -> Iterator[Box]:
    for start, end in _bands(edges):
        height = end - start
        if height < SHORTEST_LINE:
            continue
        band = edges[start:end]
        inked = np.logical_or.reduce(band, axis=0)
        columns = runs_of(inked, gap=2 * height if height <= SURELY_ONE_LINE else GUTTER)
        if len(columns) == 1 and height > TALLEST_LINE:
            columns = runs_of(inked, gap=NARROW_GUTTER)
        for first, last in columns:
            if last - first < SHORTEST_LINE:
                continue
            if len(columns) > 1:
                yield from _cut(band[:, first:last], left + first, top + start)
            else:
                yield from _split_touching(band[:, first:last], left + first, top + start)


def _bands(edges: Mask) -> list[tuple[int, int]]:
    """Inked rows. A sliver just below a band, such as its underscores, belongs to it."""
    bands: list[tuple[int, int]] = []
    for start, end in runs_of(np.logical_or.reduce(edges, axis=1), gap=1):
        is_sliver = bands and end - bands[-1][1] < SHORTEST_LINE and end - start <= 2
        bands.append((bands.pop()[0] if is_sliver else start, end))
    return bands


def _split_touching(band: Mask, left: int, top: int) -> Iterator[Box]:
    """Tightly set lines touch, and an icon may span two: part them where the ink is thinnest."""
    height, width = band.shape
    ink = band.sum(axis=1, dtype=np.uint16)
    bodies = [run for run in runs_of(ink > ink.max() // 6, gap=2) if run[1] - run[0] >= 5]
    if bodies and height >= 3 * SHORTEST_LINE and width > 2 * height:
        start, end = bodies[0]
        # What hangs lower than any letter is the caret on the next line, or a short line.
        reach = bodies[1][0] if len(bodies) > 1 else end + (end - start)
        if reach < height:
            hanging = np.logical_or.reduce(band[reach:], axis=0).nonzero()[0]
            if hanging.size and hanging[-1] - hanging[0] < 2 * (end - start):
                band[end:, hanging[0] : hanging[-1] + 1] = False
                yield from _cut(band, left, top)
            else:
                row = end + int(ink[end:reach].argmin())
                yield from _cut(band[:row], left, top)
                yield from _cut(band[row:], left, top + row)
            return
    yield Box(left, top, left + width + 1, top + height)


def runs_of(marks: Mask, gap: int) -> list[tuple[int, int]]:
    """Stretches of marks that are at least `gap` apart."""
    at = marks.nonzero()[0]
    if not at.size:
        return []
    breaks = (at[1:] - at[:-1] > gap).nonzero()[0]
    starts, lasts = [int(at[0]), *at[breaks + 1].tolist()], [*at[breaks].tolist(), int(at[-1])]
    return [(start, last + 1) for start, last in zip(starts, lasts, strict=True)]
