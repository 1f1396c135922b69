"""Sentence embeddings, from a model that is fetched, quantised and loaded in the background."""

import itertools
import json
import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

import numpy as np

from wakeline.core.caches import forgettable
from wakeline.core.errors import Unavailable, WakelineError
from wakeline.core.workers.resources import trim_heap
from wakeline.models.cache import RETRY_SECONDS, Builder, folder_for, load
from wakeline.models.transformer import FORMAT, PUBLISHED_FILES, Transformer, Vectors, convert

__all__ = ["Embedder", "Encoder", "Vectors", "built_folder"]

CACHED_LOAD_SECONDS = 10
QUERIES_KEPT = 64
PROVIDERS = {
    "cuda": "CUDAExecutionProvider",
    "coreml": "CoreMLExecutionProvider",
    "directml": "DmlExecutionProvider",
}
UNRELATED = ["a ripe pear", "the tax return is late", "segmentation fault", "who won the match?"]


def built_folder(name: str) -> Path:
    return folder_for("embedder", FORMAT, name)


class Encoder:
    """One loaded model. Any number of threads may use it at once."""

    def __init__(self, folder: Path) -> None:
        self.model = Transformer(folder)
        self._pools_first = json.loads((folder / "model.json").read_bytes())["pools_first_token"]
        self.identity, self.dimensions = folder.name, self.model.dimensions
        self._threads = ThreadPoolExecutor(2, "query")
        # One question is often searched in several scopes.
        self.embed_soon = forgettable(QUERIES_KEPT)(self._begin)
        # The cosine of unrelated texts: near 0 for some models, and 0.7 for others.
        probes = map(self.embed, UNRELATED)
        self.chance = fmean(float(a @ b) for a, b in itertools.combinations(probes, 2))

    def embed(self, text: str) -> Vectors:
        """A unit vector. Text longer than the model's window is read in parts, never cut."""
        return self._pooled(self._inputs(text))

    def _begin(self, query: str) -> Future[Vectors]:
        """On another thread, which is let into native code before the caller goes on.

        Otherwise it would wait for the interpreter's lock at each step, 2 ms in all.
        """
        inputs, begun = self._inputs(query), threading.Event()

        def work() -> Vectors:
            begun.set()
            return self._pooled(inputs)

        vector = self._threads.submit(work)
        begun.wait()
        return vector

    def _inputs(self, text: str) -> list[Vectors]:
        tokens = self.model.tokens(text)
        parts = math.ceil(len(tokens) / (self.model.window - 2)) or 1
        size = math.ceil(len(tokens) / parts)
        return [self.model.inputs([tokens[n * size : (n + 1) * size]]) for n in range(parts)]

    def _pooled(self, inputs: list[Vectors]) -> Vectors:
        parts = (self.model.run(each)[0] for each in inputs)
        vector: Vectors = np.sum([it[0] if self._pools_first else it.mean(0) for it in parts], 0)
        vector /= np.linalg.norm(vector)
        return vector

    def is_word(self, word: str) -> bool:
        """Whether the model knows it whole, as it does common words and no misspellings."""
        return len(self.model.tokens(word)) == 1


class Embedder:
    """The model that the settings name. Until it has loaded, `problem` says why it has not."""

    def __init__(
        self, name: str, on_download: Callable[[], None] = lambda: None, accelerator: str = "none"
    ) -> None:
        self.problem: str | None = None
        self._name, self._accelerator = name, accelerator
        self._encoder: Encoder | None = None
        self._builder = Builder(PUBLISHED_FILES, convert, on_download)
        self._closed = False
        self._start()

    @property
    def encoder(self) -> Encoder | None:
        """The model in use. One that is on disk is waited for; a download is not."""
        if self._encoder is None and self._is_cached:
            self.wait(CACHED_LOAD_SECONDS)
        return self._encoder

    @property
    def available(self) -> bool:
        return self.encoder is not None

    @property
    def loading(self) -> bool:
        """Whether a first attempt is under way. Retries after a failure do not count."""
        return not self._settled.is_set() and self.problem is None

    @property
    def progress(self) -> str:
        return self._builder.progress

    @property
    def identity(self) -> str:
        """Vectors compare only if they were made under the same identity."""
        return encoder.identity if (encoder := self.encoder) else ""

    def wait(self, timeout: float | None = None) -> bool:
        """Wait for the attempt to load. Return whether there is a model."""
        self._settled.wait(timeout)
        return self._encoder is not None

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit row for each text, computed on the caller's thread."""
        if (encoder := self.encoder) is None:
            raise Unavailable(self.problem or "The embedding model is still loading.")
        rows = np.array([encoder.embed(text) for text in texts], np.float32)
        return rows.reshape(-1, encoder.dimensions)

    def use(self, name: str, accelerator: str) -> None:
        """Follow the settings, and retry a failed load at times. The old model serves meanwhile."""
        if not self._settled.is_set() or self._closed:
            return
        if (name, accelerator) != (self._name, self._accelerator):
            self._name, self._accelerator, self.problem = name, accelerator, None
            self._start()
        elif self._has_failed and time.monotonic() - self._started > RETRY_SECONDS:
            self._start()

    def close(self) -> None:
        self._closed = True
        self._builder.close()
        if self._is_cached:  # native code must not be loading while the interpreter ends
            self.wait(CACHED_LOAD_SECONDS)

    def _start(self) -> None:
        folder = built_folder(self._name)
        self._is_cached, self._has_failed = folder.exists(), False
        self._started = time.monotonic()
        self._settled = threading.Event()
        threading.Thread(target=self._load, args=(folder,), name="embedder", daemon=True).start()

    def _load(self, folder: Path) -> None:
        try:
            self._builder.build(self._name, folder)
            encoder = load(Encoder, folder)
            self._encoder, self.problem = encoder, self._accelerate(encoder)
        except WakelineError as error:
            self._has_failed = True
            fallback = "the previous model" if self._encoder else "keywords only"
            self.problem = (
                f"The embedding model {self._name} is missing ({error}). Search uses {fallback}."
            )
        finally:
            trim_heap()
            self._settled.set()

    def _accelerate(self, encoder: Encoder) -> str | None:
        """What went wrong, if anything."""
        try:
            if provider := PROVIDERS.get(self._accelerator):
                encoder.model.accelerate(provider)
        except Unavailable as error:
            return f"Embedding runs on the processor, not on {self._accelerator}: {error}."
        return None
