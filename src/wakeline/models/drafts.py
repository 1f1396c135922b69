"""Rough vectors for the first pass over an import, at about a fiftieth of the model's cost.

The model reads each distinct token once, on its own. A text's draft is the sum of its tokens'
vectors, weighted by rarity, and moved towards the model's own vectors by a fitted linear map.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wakeline.core import caches
from wakeline.models.embedder import Encoder, Vectors

FITTED = Path(__file__).with_name("drafts.npz")  # by `python -m benchmarks.search.drafts fit`
TOKENS_AT_ONCE = 42  # with the opening and closing ones, as much work as one full passage
TOKENS_KEPT = 40_000  # 35 MB

Map = Callable[[Callable[[list[int]], Vectors], list[list[int]]], Iterable[Vectors]]


class Drafter:
    """For one thread at a time."""

    def __init__(self, encoder: Encoder, centre: Vectors, mapping: Vectors) -> None:
        """`centre` is the average token's vector. The last row of `mapping` is its bias."""
        self._model, self.centre, self.mapping = encoder.model, centre, mapping
        self._known: dict[int, NDArray[np.float16]] = {}
        caches.register(self)

    @classmethod
    def of(cls, encoder: Encoder) -> Self | None:
        """None for any model but the one that the map was fitted to."""
        with np.load(FITTED) as fitted:
            if fitted["model"] != encoder.identity:
                return None
            return cls(encoder, fitted["centre"], fitted["mapping"].astype(np.float32))

    def draft(self, texts: Sequence[str], each: Map = map) -> Vectors:
        """A row for each text. `each` may spread the model's work over threads."""
        # Not `@`, for which NumPy would wake a thread on every core.
        drafts: Vectors = np.einsum("ti,io->to", self.sums(texts, each), self.mapping[:-1])
        return drafts + self.mapping[-1:]

    def sums(self, texts: Sequence[str], each: Map = map) -> Vectors:
        """What the map is applied to."""
        tokens = [self._model.tokens(text) for text in texts]
        distinct, places = np.unique(np.fromiter(itertools.chain(*tokens), int), False, True)
        rarity = np.log1p(distinct, dtype=np.float32)  # tokens are numbered from the commonest
        weighted = (self.vectors_of(distinct.tolist(), each) - self.centre) * rarity[:, None]
        bounds = itertools.pairwise(itertools.accumulate(map(len, tokens), initial=0))
        sums = np.array([weighted[places[start:stop]].sum(axis=0) for start, stop in bounds])
        units: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9)
        return units

    def vectors_of(self, tokens: list[int], each: Map = map) -> Vectors:
        known = self._known = self._known if len(self._known) < TOKENS_KEPT else {}
        new = [token for token in tokens if token not in known]
        batches = [new[at : at + TOKENS_AT_ONCE] for at in range(0, len(new), TOKENS_AT_ONCE)]
        for batch, vectors in zip(batches, each(self._read_alone, batches), strict=True):
            known.update(zip(batch, vectors.astype(np.float16), strict=True))
        rows = np.array([known[token] for token in tokens], np.float32)
        return rows.reshape(-1, self._model.dimensions)

    def _read_alone(self, tokens: list[int]) -> Vectors:
        vectors: Vectors = self._model.run(self._model.inputs([[it] for it in tokens])).mean(axis=1)
        return vectors

    def cache_clear(self) -> None:
        self._known = {}
