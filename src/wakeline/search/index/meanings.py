"""The vectors of one model, by row.

Each has a sketch of two bits a dimension: its sign, and whether it is far from zero. A large
memory holds the sketches alone, in a quarter of the room.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import simsimd
from numpy.typing import NDArray

from wakeline.search.index.arrays import Floats, Mask, Rows, with_room

Bytes = NDArray[np.int8]
Sketches = NDArray[np.uint64]  # a line for each word, signs first, and a column for each row

HELD_WHOLE = 300_000  # rows
BLOCK = 16_384  # rows compared at once, so that the work stays in the processor's cache
# The best four levels for a bell curve, in deviations and as bytes, and the cosine that they keep.
FAR_FROM, NEAR, FAR, KEPT = 0.98, 17, 57, 0.94

_second_core = ThreadPoolExecutor(1, "scan")


class Meanings:
    def __init__(self, model: str = "", dimensions: int = 0) -> None:
        self.model, self.dimensions = model, dimensions
        self.words = -(-dimensions // 64)  # in each half of a sketch
        self.known: Mask = np.zeros(0, bool)
        self._sketches: Sketches = np.zeros((2 * self.words, 0), np.uint64)
        self._whole: Bytes | None = np.zeros((0, dimensions), np.int8)

    @property
    def is_whole(self) -> bool:
        return self._whole is not None

    def reserve(self, rows: int) -> None:
        self.known = with_room(self.known, rows)
        self._sketches = with_room(self._sketches.T, rows, "F").T
        if self._whole is not None:
            self._whole = with_room(self._whole, rows) if rows <= HELD_WHOLE else None

    def put(self, rows: Rows, vectors: Bytes) -> None:
        self._sketches[:, rows] = self._sketch(vectors)
        self.known[rows] = True
        if self._whole is not None:
            self._whole[rows] = vectors

    def restore(self, rows: slice, sketches: Sketches) -> None:
        """An empty sketch stands for no vector."""
        self._sketches[:, rows] = sketches
        self.known[rows] = sketches.any(axis=0)

    def sketches(self, rows: Rows) -> Sketches:
        return self._sketches.take(rows, axis=1)

    def _sketch(self, vectors: Bytes) -> Sketches:
        sizes = np.square(vectors, dtype=np.float32)
        bits = np.zeros((len(vectors), 2, 64 * self.words), bool)
        bits[:, 0, : self.dimensions] = vectors > 0
        bits[:, 1, : self.dimensions] = sizes > FAR_FROM**2 * sizes.mean(axis=1, keepdims=True)
        return np.packbits(bits).view(np.uint64).reshape(len(vectors), 2 * self.words).T

    def vectors(self, rows: Rows) -> Bytes:
        """As nearly as they are held. That of a row which has none means nothing."""
        if self._whole is not None:
            return self._whole.take(rows, axis=0)
        bits = np.unpackbits(np.ascontiguousarray(self.sketches(rows).T).view(np.uint8))
        halves = bits.view(np.int8).reshape(len(rows), 2, 64 * self.words)
        is_above, is_far = halves[:, 0, : self.dimensions], halves[:, 1, : self.dimensions]
        return (is_above * np.int8(2) - np.int8(1)) * (is_far * np.int8(FAR - NEAR) + np.int8(NEAR))

    def cosines(self, query: Bytes, rows: Rows) -> Floats:
        if not len(rows):
            return np.zeros(0, np.float32)
        distances = simsimd.cdist(query[None], self.vectors(rows), "cosine", out_dtype="float32")
        cosines: Floats = 1 - np.asarray(distances)[0]
        return cosines if self.is_whole else np.minimum(cosines / KEPT, 1)

    def agreement(self, query: Bytes, rows: Rows | slice) -> NDArray[np.int16]:
        """How many more signs agree than by chance: a rough cosine from an eighth of the bytes."""
        asked, signs = self._sketch(query[None])[: self.words], self._sketches[: self.words]
        signs = signs[:, rows] if isinstance(rows, slice) else signs.take(rows, axis=1)
        agreement = np.empty(signs.shape[1], np.int16)
        starts = iter(range(0, len(agreement), BLOCK))

        def compare() -> None:
            for start in starts:
                block = slice(start, start + BLOCK)
                differing = np.bitwise_count(signs[:, block] ^ asked).sum(axis=0, dtype=np.int16)
                agreement[block] = 32 * self.words - differing

        other = _second_core.submit(compare) if len(agreement) > 2 * BLOCK else None
        compare()
        if other and not other.cancel():
            other.result()
        return agreement
