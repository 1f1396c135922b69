"""Which kind of answer a question asks for: kernel ridge regression on its meaning and words.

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
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from wakeline.answers.navigator import examples
from wakeline.answers.words import stems
from wakeline.core.home.paths import models_folder
from wakeline.models.embedder import Embedder, Encoder, Vectors

BUCKETS = 4_096
PENALTY, MEANING, SHARPNESS = 0.5, 1.5, 2
PREFIX = 5  # joins forms that the stemmer leaves apart, such as "productive" and "productivity"
# Raise the number when the features change.
RECIPE = f"3 {BUCKETS} {PENALTY} {MEANING} {SHARPNESS} {PREFIX}"
EXAMPLES_PER_STEP = 25
SURE, CERTAIN = 0.6, 0.75  # scores; only wordings that are close to the examples reach the last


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


class Weights(NamedTuple):
    """A column for each kind."""

    of_words: Vectors  # a row for each bucket
    of_examples: Vectors  # a row for each example
    meanings: Vectors  # of the examples; with no embedder, these have no dimensions


class Fit:
    """The Weights for one encoder, or for none. They are made a few examples at a time."""

    def __init__(self, encoder: Encoder | None, identity: str) -> None:
        key = hashlib.sha256(f"{RECIPE} {examples.fingerprint()} {identity}".encode()).hexdigest()
        self._path = models_folder() / "navigator" / f"{key[:16]}.npz"
        self._encoder = encoder
        self._lock = threading.Lock()
        self._meanings: list[Vectors] = []
        self._weights: Weights | None = None
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(self._path) as saved:
            self._weights = Weights(**saved)

    def scores(self, question: str) -> dict[str, float]:
        while (weights := self._weights) is None:
            self.advance()
        closeness = _closeness(self._meaning(question), weights.meanings)
        scores = (_words(question) @ weights.of_words + closeness @ weights.of_examples).tolist()
        return dict(sorted(zip(examples.kinds(), scores, strict=True), key=lambda pair: -pair[1]))

    def advance(self) -> bool:
        """Return whether there was anything left to do."""
        with self._lock:
            if self._weights is not None:
                return False
            batch = examples.labelled()[len(self._meanings) :][:EXAMPLES_PER_STEP]
            self._meanings += [self._meaning(question) for _, question in batch]
            if not batch:
                self._weights, self._meanings = _solve(np.array(self._meanings)), []
                with suppress(OSError):  # without the cache, the next start fits again
                    _save(self._path, self._weights)
            return True

    def _meaning(self, question: str) -> Vectors:
        if self._encoder is None:
            return np.zeros(0, np.float32)
        return self._encoder.embed(question.lower().rstrip("?.! "))


def _solve(meanings: Vectors) -> Weights:
    labels, questions = zip(*examples.labelled(), strict=True)
    words = np.array(list(map(_words, questions)))
    targets = np.array([[label == kind for kind in examples.kinds()] for label in labels], "f4")
    kernel = words @ words.T + _closeness(meanings, meanings)
    solution = np.linalg.solve(kernel + PENALTY * np.eye(len(labels), dtype="f4"), targets)
    return Weights(words.T @ solution, solution, meanings)


def _closeness(asked: Vectors, known: Vectors) -> Vectors:
    """It falls off faster than the cosine, since a kind is several clusters of wordings."""
    weight = MEANING if known.size else 0
    return np.asarray(weight * np.exp(SHARPNESS * (asked @ known.T - 1)), np.float32)


def _words(question: str) -> Vectors:
    found = stems(question)
    pairs = map(" ".join, pairwise(["^", *found]))
    prefixes = (f"{each[:PREFIX]}*" for each in found)
    counts = np.zeros(BUCKETS, np.float32)
    counts[[zlib.crc32(each.encode()) % BUCKETS for each in (*found, *pairs, *prefixes)]] = 1
    return counts / max(float(np.linalg.norm(counts)), 1)


def _save(path: Path, weights: Weights) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.npz")
    np.savez(draft, **weights._asdict())
    draft.replace(path)
