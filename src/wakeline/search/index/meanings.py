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
        # Rows with the same text share a vector. The first is all zeros, and stands for none.
        self._vectors: Bytes = np.zeros((1, dimensions), np.int8)
        self._vector_count = 1
        self._vector_of_row = np.zeros(0, np.int32)
        # Each vector's signs as 64-bit words, with one array for each word.
        self._signs = [np.zeros(0, np.uint64) for _ in range(dimensions // 64)]

    def reserve(self, rows: int) -> None:
        self.known = with_room(self.known, rows)
        self._vectors = with_room(self._vectors, rows + 1)
        self._vector_of_row = with_room(self._vector_of_row, rows)
        self._signs = [with_room(words, rows) for words in self._signs]

    def put(self, vectors: Bytes, rows: Rows, places: Rows) -> None:
        """Give each of these rows, which has none yet, the vector at its place."""
        used, places = np.unique(places, return_inverse=True)
        vectors, start = vectors[used], self._vector_count
        self._vector_count += len(used)
        self._vectors[start : self._vector_count] = vectors
        self._vector_of_row[rows] = start + places
        for words, new in zip(self._signs, self._sign_words(vectors).T, strict=True):
            words[rows] = new[places]
        self.known[rows] = True

    def _sign_words(self, vectors: Bytes) -> NDArray[np.uint64]:
        return np.packbits(vectors[..., : 64 * len(self._signs)] > 0, axis=-1).view(np.uint64)

    def vectors(self, rows: Rows) -> Bytes:
        return self._vectors.take(self._vector_of_row[rows], axis=0)

    def cosines(self, query: Bytes, rows: Rows) -> Floats:
        """Zero for a row that has no vector yet."""
        if not len(rows):
            return np.zeros(0, np.float32)
        distances = simsimd.cdist(query[None], self.vectors(rows), "cosine", out_dtype="float32")
        cosines: Floats = 1 - np.asarray(distances)[0]
        return cosines

    def agreement(self, query: Bytes, rows: Rows | slice) -> Floats:
        """How many more signs agree than by chance: a rough cosine from an eighth of the bytes."""
        asked, signs = self._sign_words(query), [words[rows] for words in self._signs]
        differing = np.zeros(len(self.known[rows]), np.uint16)
        for start in range(0, len(differing), BLOCK):
            block = slice(start, start + BLOCK)
            for words, word in zip(signs, asked, strict=True):
                differing[block] += np.bitwise_count(words[block] ^ word)
        agreement: Floats = np.float32(32 * len(asked)) - differing
        return agreement
