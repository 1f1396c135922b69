"""How close two short texts are in meaning."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Protocol

_VECTORS_KEPT = 1024


class Embeds(Protocol):
    @property
    def available(self) -> bool: ...

    def embed(self, texts: Sequence[str]) -> Any: ...


class CachedSimilarity:
    def __init__(self, embedder: Embeds) -> None:
        self._embedder = embedder
        self._vector = lru_cache(_VECTORS_KEPT)(lambda text: embedder.embed([text])[0])

    def __call__(self, one: str, other: str) -> float:
        if not self._embedder.available:
            return 0.0
        return float(self._vector(one) @ self._vector(other))

    def clear(self) -> None:
        self._vector.cache_clear()
