"""Which kind of answer a question asks for: ridge regression on its meaning and its words.

Words alone fit in a moment, so they serve while there is no embedder. Meaning needs every example
embedded, which takes seconds, so that fit is kept beside the model and made once.
"""

import hashlib
import os
import threading
import zlib
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from wakeline.answers.navigator import examples
from wakeline.answers.words import stems
from wakeline.home.paths import models_folder
from wakeline.models.embedder import Embedder, Encoder, Vectors

BUCKETS = 4_096
PENALTY = 0.3
WEIGHT_OF_WORDS = 0.8
PREFIX = 5  # joins forms that the stemmer leaves apart, such as "productive" and "productivity"
RECIPE = f"1 {BUCKETS} {PENALTY} {WEIGHT_OF_WORDS} {PREFIX}"


class Classifier:
    """Also the Job that fits it, so that the first question need not wait."""

    name = "navigator"

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._lock = threading.Lock()
        self._fitted: dict[str, Vectors] = {}

    def scores(self, question: str) -> dict[str, float]:
        """From about 0 to 1 for each kind, the likeliest first."""
        if (encoder := self._embedder.encoder) is None:
            return self.scores_by_words(question)
        return _ranked(_features(question, encoder) @ self._weights(encoder))

    def scores_by_words(self, question: str) -> dict[str, float]:
        return _ranked(_features(question, None) @ self._weights(None))

    def pending(self) -> int:
        return int(self._embedder.loading or bool(self._unfitted()))

    def step(self) -> bool:
        unfitted = self._unfitted()
        for encoder in unfitted:
            self._weights(encoder)
        return bool(unfitted)

    def _unfitted(self) -> list[Encoder | None]:
        encoders = {None, None if self._embedder.loading else self._embedder.encoder}
        return [each for each in encoders if _identity(each) not in self._fitted]

    def _weights(self, encoder: Encoder | None) -> Vectors:
        identity = _identity(encoder)
        if identity not in self._fitted:
            with self._lock:
                if identity not in self._fitted:
                    self._fitted[identity] = self._load_or_fit(encoder)
        return self._fitted[identity]

    def _load_or_fit(self, encoder: Encoder | None) -> Vectors:
        key = hashlib.sha256(f"{self._recipe} {_identity(encoder)}".encode()).hexdigest()[:16]
        path = models_folder() / "navigator" / f"{key}.npy"
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(path), np.float32)
        weights = fit(list(examples.labelled()), encoder)
        with suppress(OSError):  # without the cache, the next start fits again
            _save(path, weights)
        return weights

    @cached_property
    def _recipe(self) -> str:
        return f"{RECIPE} {examples.fingerprint()}"


def fit(labelled: list[tuple[str, str]], encoder: Encoder | None) -> Vectors:
    features = np.array([_features(question, encoder) for _, question in labelled])
    targets = np.array([[kind == each for each in examples.kinds()] for kind, _ in labelled], "f4")
    gram = features @ features.T + np.float32(PENALTY) * np.eye(len(labelled), dtype="f4")
    return np.asarray(features.T @ np.linalg.solve(gram, targets), np.float32)


def _features(question: str, encoder: Encoder | None) -> Vectors:
    found = stems(question)
    pairs = map(" ".join, pairwise(["^", *found]))
    prefixes = (f"{each[:PREFIX]}*" for each in found)
    counts = np.zeros(BUCKETS, np.float32)
    counts[[zlib.crc32(each.encode()) % BUCKETS for each in (*found, *pairs, *prefixes)]] = 1
    counts /= max(float(np.linalg.norm(counts)), 1)
    if encoder is None:
        return counts
    return np.concatenate([encoder.embed(question), WEIGHT_OF_WORDS * counts], dtype=np.float32)


def _ranked(scores: Vectors) -> dict[str, float]:
    pairs = zip(examples.kinds(), scores.tolist(), strict=True)
    return dict(sorted(pairs, key=lambda pair: -pair[1]))


def _identity(encoder: Encoder | None) -> str:
    return encoder.identity if encoder else ""


def _save(path: Path, weights: Vectors) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.npy")
    np.save(draft, weights)
    draft.replace(path)
