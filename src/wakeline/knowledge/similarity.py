"""How close two short texts are in meaning."""

from functools import lru_cache

from wakeline.models.embedder import Embedder

_VECTORS_KEPT = 1024


class CachedSimilarity:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vector = lru_cache(_VECTORS_KEPT)(lambda text: embedder.embed([text])[0])

    def __call__(self, one: str, other: str) -> float:
        if not self._embedder.available:
            return 0.0
        return float(self._vector(one) @ self._vector(other))

    def clear(self) -> None:
        self._vector.cache_clear()
