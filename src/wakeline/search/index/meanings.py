"""The vectors of one model, by row."""

import numpy as np
import simsimd
from numpy.typing import NDArray

from wakeline.search.index.arrays import Floats, Mask, Rows, with_room

Bytes = NDArray[np.int8]

BLOCK = 32_768  # rows compared at once, so that the work stays in the processor's cache


class Meanings:
    def __init__(self, model: str = "", dimensions: int = 0) -> None:
        self.model = model
        self.known: Mask = np.zeros(0, bool)
        self._vectors: Bytes = np.zeros((0, dimensions), np.int8)
        # Each vector's signs as 64-bit words, with one array for each word.
        self._signs = [np.zeros(0, np.uint64) for _ in range(dimensions // 64)]

    def reserve(self, rows: int) -> None:
        self.known = with_room(self.known, rows)
        self._vectors = with_room(self._vectors, rows)
        self._signs = [with_room(words, rows) for words in self._signs]

    def put(self, rows: Rows, vectors: Bytes) -> None:
        self._vectors[rows] = vectors
        for words, new in zip(self._signs, self._sign_words(vectors).T, strict=True):
            words[rows] = new
        self.known[rows] = True

    def _sign_words(self, vectors: Bytes) -> NDArray[np.uint64]:
        return np.packbits(vectors[..., : 64 * len(self._signs)] > 0, axis=-1).view(np.uint64)

    def vectors(self, rows: Rows) -> Bytes:
        return self._vectors.take(rows, axis=0)

    def cosines(self, query: Bytes, rows: Rows) -> Floats:
        """Zero for a row that has no vector yet."""
        if not len(rows):
            return np.zeros(0, np.float32)
        distances = simsimd.cdist(query[None], self.vectors(rows), "cosine", out_dtype="float32")
        cosines: Floats = 1 - np.asarray(distances)[0]
        return cosines

    def agreement(self, query: Bytes, size: int) -> Floats:
        """How many more signs agree than by chance: a rough cosine from an eighth of the bytes."""
        asked, differing = self._sign_words(query), np.zeros(size, np.uint16)
        for start in range(0, size, BLOCK):
            block = slice(start, min(start + BLOCK, size))
            for words, word in zip(self._signs, asked, strict=True):
                differing[block] += np.bitwise_count(words[block] ^ word)
        agreement: Floats = np.float32(32 * len(asked)) - differing
        return agreement
