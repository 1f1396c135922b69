"""The models that read evidence: one ranks passages, one marks the answer, and one verifies it.

They run in a worker that starts at the first question and leaves when none has come for a while.
"""

import hashlib
import os
import threading
import time
from collections.abc import Callable, MutableMapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wakeline.core import caches
from wakeline.core.errors import WakelineError
from wakeline.core.workers import Worker
from wakeline.models import t5, transformer
from wakeline.models.cache import RETRY_SECONDS, Builder, folder_for, load
from wakeline.models.transformer import FORMAT, Transformer, Vectors

RANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"  # multilingual
MARKER = "deepset/tinyroberta-squad2"  # English only
VERIFIER = "google/flan-t5-base"  # English only
THREADS = min(4, os.cpu_count() or 1)
IDLE_SECONDS, TIMEOUT_SECONDS, FETCH_WAIT_SECONDS = 300, 60, 0.1
QUESTION_TOKENS, PASSAGE_TOKENS, ANSWER_TOKENS = 64, 192, 40
RESULTS_KEPT = 10_000
UNANSWERABLE = "unanswerable"
INSTRUCTION = f'(If the question is {UNANSWERABLE}, say "{UNANSWERABLE}")'

Task = Callable[..., Sequence[float]]  # of a loaded model, a question and the texts to be read


class Mark(NamedTuple):
    """The characters of a passage that answer best."""

    start: int
    end: int
    margin: float  # by how much they beat "it does not say", as a logit


class Opinion(NamedTuple):
    """What the verifier makes of a text and the words that were marked in it."""

    answers: float  # that the text answers at all, as a logit
    agrees: float  # the log of the chance that, if so, its answer begins with those words
    affirms: float  # "yes" against "no", as a logit
    state: Vectors  # within the model, when it has read both


class Reader:
    """As a Job it fetches the models. Until it `is_ready`, answers do without."""

    name = "reading models"

    def __init__(
        self, is_wanted: Callable[[], bool], on_download: Callable[[], None] = lambda: None
    ) -> None:
        self._is_wanted = is_wanted
        names = (RANKER, MARKER, VERIFIER)
        self._folders = {name: folder_for("reader", FORMAT, name) for name in names}
        files = [*transformer.PUBLISHED_FILES, t5.PIECES]
        self._builder = Builder(files, _convert, on_download)
        self._fetching: threading.Thread | None = None
        self._problem, self._retry_at = "", 0.0
        self._worker, self._lock = Worker(is_urgent=True), threading.Lock()
        self._leaving = threading.Timer(IDLE_SECONDS, self._leave)
        self.threads = THREADS
        # By a digest of the question and the passage, so that it holds no text.
        self.results: MutableMapping[bytes, Vectors] = {}
        caches.register(self)

    @property
    def is_ready(self) -> bool:
        return self._may_try() and not self._missing()

    def relevance(self, question: str, passages: Sequence[str]) -> list[float]:
        """How well each passage fits the question, as a logit."""
        found = self._run(RANKER, _relevance, [(question, it) for it in passages])
        return [float(fit) for (fit,) in found]

    def has_ranked(self, question: str, passage: str) -> bool:
        return _digest(RANKER, question, passage) in self.results

    def marks(self, question: str, passages: Sequence[str]) -> list[Mark]:
        found = self._run(MARKER, _mark, [(question, it) for it in passages])
        return [Mark(int(start), int(end), float(margin)) for start, end, margin in found]

    def opinions(self, question: str, claims: Sequence[tuple[str, str]]) -> list[Opinion]:
        """Of each text, with the words in it that are taken for the answer."""
        found = self._run(VERIFIER, _opinion, [(question, *each) for each in claims])
        return [Opinion._make([*each[:3].tolist(), each[3:]]) for each in found]

    def cache_clear(self) -> None:
        """Drop the results, and the process in whose memory passages may linger."""
        with self._lock:
            self.results.clear()
            self._worker.close()

    def pending(self) -> int:
        return len(self._missing()) if self._may_try() and not self._problem else 0

    def step(self) -> bool:
        if not (self._may_try() and self._missing()):
            return False
        if not (self._fetching and self._fetching.is_alive()):
            self._fetching = threading.Thread(target=self._fetch, name="reader", daemon=True)
            self._fetching.start()
        self._fetching.join(FETCH_WAIT_SECONDS)
        return True

    def notices(self) -> list[str]:
        """What is missing, for `status`."""
        meanwhile = "Answers rest on search alone"
        if left := self.pending():
            which = f"{len(self._folders) - left + 1} of {len(self._folders)}"
            return [f"Fetching reading model {which}{self._builder.progress}. {meanwhile} for now."]
        if self._problem and self._is_wanted():
            return [f"A reading model is not working ({self._problem}). {meanwhile}."]
        return []

    def close(self) -> None:
        self._is_wanted = lambda: False
        self._leaving.cancel()
        self._builder.close()
        self._worker.close()

    def _may_try(self) -> bool:
        return self._is_wanted() and time.monotonic() >= self._retry_at

    def _missing(self) -> list[str]:
        return [name for name, folder in self._folders.items() if not folder.exists()]

    def _fetch(self) -> None:
        try:
            for name in self._missing():
                self._builder.build(name, self._folders[name])
            self._problem = ""
        except WakelineError as error:
            self._problem, self._retry_at = str(error), time.monotonic() + RETRY_SECONDS

    def _run(self, model: str, task: Task, inputs: Sequence[tuple[str, ...]]) -> list[Vectors]:
        """Raises a WakelineError if the model fails."""
        keys = [_digest(model, *texts) for texts in inputs]
        with self._lock:
            if len(self.results) > RESULTS_KEPT:
                self.results.clear()
            new = {k: texts for k, texts in zip(keys, inputs, strict=True) if k not in self.results}
            if new:
                arguments = (task, self._folders[model], [*new.values()], self.threads)
                self.results.update(zip(new, self._call(*arguments), strict=True))
            return [self.results[key] for key in keys]

    def _call(self, *arguments: object) -> list[Vectors]:
        self._leaving.cancel()
        try:
            found = self._worker.call(_each, *arguments, timeout=TIMEOUT_SECONDS)
        except WakelineError as error:
            self._problem = str(error)
            raise
        finally:
            self._leaving = threading.Timer(IDLE_SECONDS, self._leave)
            self._leaving.daemon = True
            self._leaving.start()
        self._problem = ""
        return found

    def _leave(self) -> None:
        with self._lock:
            self._worker.close()


def _digest(*texts: str) -> bytes:
    return hashlib.blake2b("\0".join(texts).encode(errors="replace"), digest_size=16).digest()


# The rest runs in the worker.


def _convert(source: Path, target: Path) -> None:
    (t5 if (source / t5.PIECES).exists() else transformer).convert(source, target)


def _each(task: Task, folder: Path, inputs: list[tuple[str, ...]], threads: int) -> list[Vectors]:
    with ThreadPoolExecutor(threads) as pool:
        found = pool.map(partial(task, _loaded(folder)), *zip(*inputs, strict=True))
        return [np.array(each, np.float32) for each in found]


@cache
def _loaded(folder: Path) -> object:
    return load(t5.T5 if (folder / t5.PIECES).exists() else Transformer, folder)


def _read_together(model: Transformer, question: str, passage: str) -> tuple[Vectors, Vectors]:
    """The state of the opening token, which stands for the whole, and those of the passage."""
    asked = [*model.tokens(question)[:QUESTION_TOKENS], *[model.tokenizer.closing] * 2]
    states = model.states([*asked, *model.tokens(passage)[:PASSAGE_TOKENS]])
    return states[0], states[1 + len(asked) : -1]


def _relevance(model: Transformer, question: str, passage: str) -> Sequence[float]:
    whole, _ = _read_together(model, question, passage)
    pooled = np.tanh(model.head("classifier.dense", whole))
    return (float(model.head("classifier.out_proj", pooled)[0]),)


def _mark(model: Transformer, question: str, passage: str) -> Sequence[float]:
    whole, states = _read_together(model, question, passage)
    starts, ends = model.head("qa_outputs", states).T
    length = np.arange(len(ends)) - np.arange(len(starts))[:, None]
    spans = np.where((length >= 0) & (length < ANSWER_TOKENS), starts[:, None] + ends, -np.inf)
    first, last = divmod(int(spans.argmax()), len(ends))
    places = model.tokenizer.places(passage.encode(errors="replace").decode())
    margin = spans.max() - model.head("qa_outputs", whole).sum()
    return places[first][0], places[last][1], margin


def _opinion(model: t5.T5, question: str, text: str, words: str) -> Sequence[float]:
    asked = [*model.tokens(question)[:QUESTION_TOKENS], *model.tokens(INSTRUCTION)]
    reply = model.tokens(words)[:ANSWER_TOKENS]
    chances, state = model.read([*model.tokens(text)[:PASSAGE_TOKENS], *asked], reply[:-1])
    refusal, yes, no = (chances[0, model.tokens(it)[0]] for it in (UNANSWERABLE, "yes", "no"))
    answer = np.log(-np.expm1(min(refusal, -1e-6)))
    agreement = chances[range(len(reply)), reply].sum() - answer
    return answer - refusal, agreement, yes - no, *state
