"""The vectors of one model, by row."""

import numpy as np
import simsimd
from numpy.typing import NDArray

from wakeline.search.index.arrays import Floats, Mask, Rows, with_room

Bytes = NDArray[np.int8]


class Meanings:
    def __init__(self, model: str = "", dimensions: int = 0) -> None:
        self.model = model
        self.dimensions = dimensions
        self.known: Mask = np.zeros(0, bool)
        self._vectors: Bytes = np.zeros((0, dimensions), np.int8)
        self._signs = np.zeros((0, -(-dimensions // 8)), np.uint8)

    def reserve(self, rows: int) -> None:
        self.known = with_room(self.known, rows)
        self._vectors = with_room(self._vectors, rows)
        self._signs = with_room(self._signs, rows)

    def put(self, rows: Rows, vectors: Bytes) -> None:
        self._vectors[rows] = vectors
        self._signs[rows] = np.packbits(vectors > 0, axis=1)
        self.known[rows] = True

    def vectors(self, rows: Rows) -> Bytes:
        return self._vectors.take(rows, axis=0)

    def cosines(self, query: Bytes, rows: Rows) -> Floats:
        """Zero for a row that has no vector yet."""
        if not len(rows):
            return np.zeros(0, np.float32)
        distances = simsimd.cdist(query[None], self.vectors(rows), "cosine", out_dtype="float32")
        cosines: Floats = 1 - np.asarray(distances)[0]
        return cosines

    def agreement(self, query: Bytes, rows: Rows | slice) -> Floats:
        """How many more signs agree than by chance: a rough cosine from an eighth of the bytes."""
        signs = self._signs[rows] if isinstance(rows, slice) else self._signs.take(rows, axis=0)
        asked = np.packbits(query > 0)[None]
        differing = simsimd.cdist(asked, signs, "hamming", dtype="bin8", out_dtype="float32")
        agreement: Floats = self.dimensions / 2 - np.asarray(differing)[0]
        return agreement
