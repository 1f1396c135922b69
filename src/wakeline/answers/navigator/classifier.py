"""Which kind of answer a question asks for: ridge regression on its meaning and its words.

Words alone fit in a moment, so they serve while there is no embedder. Meaning needs every example
embedded, which takes seconds. Both fits are kept beside the model, and so are made once.
"""

import hashlib
import os
import threading
import zlib
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np

from wakeline.answers.navigator import examples
from wakeline.answers.words import stems
from wakeline.home.paths import models_folder
from wakeline.models.embedder import Embedder, Encoder, Vectors

BUCKETS = 4_096
PENALTY = 0.5
PREFIX = 5  # joins forms that the stemmer leaves apart, such as "productive" and "productivity"
RECIPE = f"2 {BUCKETS} {PENALTY} {PREFIX}"  # raise the number when `_features` changes
EXAMPLES_PER_STEP = 25
CERTAIN = 0.75  # a score that only wordings close to the examples reach


class Classifier:
    """Also the Job that fits it, so that the first question need not wait."""

    name = "navigator"

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._fits: dict[str, Fit] = {}

    @property
    def identity(self) -> str:
        return f"{examples.fingerprint()} {self._embedder.identity}"

    def scores(self, question: str) -> dict[str, float]:
        """From about 0 to 1 for each kind, the likeliest first."""
        return self._fit(self._embedder.encoder).scores(question)

    def scores_by_words(self, question: str) -> dict[str, float]:
        return self._fit(None).scores(question)

    def pending(self) -> int:
        return 0  # nothing is wrong or missing meanwhile: a question finishes the fit itself

    def step(self) -> bool:
        encoder = None if self._embedder.loading else self._embedder.encoder
        return self._fit(None).advance() or self._fit(encoder).advance()

    def _fit(self, encoder: Encoder | None) -> "Fit":
        identity = encoder.identity if encoder else ""
        return self._fits.get(identity) or self._fits.setdefault(identity, Fit(encoder, identity))


class Fit:
    """The weights for one encoder, or for none. They are made a few examples at a time."""

    def __init__(self, encoder: Encoder | None, identity: str) -> None:
        key = hashlib.sha256(f"{RECIPE} {examples.fingerprint()} {identity}".encode()).hexdigest()
        self._path = models_folder() / "navigator" / f"{key[:16]}.npy"
        self._encoder = encoder
        self._lock = threading.Lock()
        self._rows: list[Vectors] = []
        self._weights: Vectors | None = None
        with suppress(OSError, ValueError, EOFError):
            self._weights = np.load(self._path)

    def scores(self, question: str) -> dict[str, float]:
        while self._weights is None:
            self.advance()
        scores = (_features(question, self._encoder) @ self._weights).tolist()
        return dict(sorted(zip(examples.kinds(), scores, strict=True), key=lambda pair: -pair[1]))

    def advance(self) -> bool:
        """Return whether there was anything left to do."""
        with self._lock:
            if self._weights is not None:
                return False
            labelled = examples.labelled()
            batch = labelled[len(self._rows) :][:EXAMPLES_PER_STEP]
            self._rows += [_features(question, self._encoder) for _, question in batch]
            if not batch:
                features, self._rows = np.array(self._rows), []
                self._weights = _solve(features, [kind for kind, _ in labelled])
                with suppress(OSError):  # without the cache, the next start fits again
                    _save(self._path, self._weights)
            return True


def _solve(features: Vectors, labels: list[str]) -> Vectors:
    targets = np.array([[label == kind for kind in examples.kinds()] for label in labels], "f4")
    gram = features @ features.T + PENALTY * np.eye(len(labels), dtype="f4")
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
    return np.concatenate([encoder.embed(question.lower().rstrip("?.! ")), counts])


def _save(path: Path, weights: Vectors) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.npy")
    np.save(draft, weights)
    draft.replace(path)
