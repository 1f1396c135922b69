"""One loaded model. Any number of threads may use it at once."""

import itertools
import json
import math
import mmap
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from wakeline.models.embedder.tokens import load_tokenizer

Vectors = NDArray[np.float32]

QUERIES_KEPT = 64
UNRELATED = ["a ripe pear", "the tax return is late", "segmentation fault", "who won the match?"]


class Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # so the work runs at the calling thread's priority
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            folder / "encoder.onnx", options, ["CPUExecutionProvider"]
        )
        self._tokenizer = load_tokenizer(folder)
        self._positions: Vectors = np.load(folder / "positions.npy")
        self._scales: Vectors = np.load(folder / "scales.npy")
        self._pools_first = json.loads((folder / "model.json").read_bytes())["pools_first_token"]
        self.identity = folder.name
        self.dimensions: int = self._positions.shape[1]
        # The word table is most of the model and few of its rows are used, so it stays on disk.
        with (folder / "words.int8").open("rb") as file:
            self._mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._words = np.frombuffer(self._mapping, np.int8).reshape(-1, self.dimensions)
        self._threads = ThreadPoolExecutor(2, "query")
        # One question is often searched in several scopes.
        self.embed_query = lru_cache(QUERIES_KEPT)(self.embed)
        # The cosine of unrelated texts: near 0 for some models, and 0.7 for others.
        probes = map(self.embed, UNRELATED)
        self.chance = fmean(float(a @ b) for a, b in itertools.combinations(probes, 2))

    def embed(self, text: str) -> Vectors:
        """A unit vector. Text longer than the model's window is read in parts, never cut.

        Texts are not batched: quantisation would make a vector depend on its batch mates.
        """
        tokens = self._tokenizer.encode(text.encode(errors="replace").decode())
        parts = math.ceil(len(tokens) / (len(self._positions) - 2)) or 1
        size = math.ceil(len(tokens) / parts)
        vector = np.zeros(self.dimensions, np.float32)
        for part in range(parts):
            vector += self._read(tokens[part * size : (part + 1) * size])
        vector /= np.linalg.norm(vector)
        return vector

    def embed_soon(self, query: str) -> Future[Vectors]:
        return self._threads.submit(self.embed_query, query)

    def _read(self, tokens: list[int]) -> Vectors:
        ids = np.array([self._tokenizer.opening, *tokens, self._tokenizer.closing])
        summed = self._words[ids] * self._scales[ids] + self._positions[: len(ids)]
        if hasattr(mmap, "MADV_DONTNEED"):
            self._mapping.madvise(mmap.MADV_DONTNEED)
        states: Vectors = self._session.run(None, {"tokens": summed[None]})[0][0]
        pooled: Vectors = states[0] if self._pools_first else states.mean(axis=0)
        return pooled

    def is_word(self, word: str) -> bool:
        """Whether the model knows it whole, as it does common words and no misspellings."""
        return len(self._tokenizer.encode(word)) == 1
