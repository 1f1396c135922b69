"""The Job that gives passages their vectors, newest first."""

import contextlib
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from wakeline.core.home.settings import SettingsFile
from wakeline.models.embedder import Embedder, Encoder
from wakeline.search.entries import text_to_embed
from wakeline.search.index.arrays import Rows, top
from wakeline.search.index.index import Index
from wakeline.search.indexer import Indexer
from wakeline.search.keeping import as_matrix
from wakeline.store import items, passages, vectors
from wakeline.store.database import Store
from wakeline.store.passages import NUMBER_BITS

THREADS = min(4, max(2, (os.cpu_count() or 2) // 2))
NICENESS = 5  # it yields to the user's work, and still advances on a busy machine
ROWS_PER_STEP = 128
CHARACTERS_PER_STEP = 10_000 * THREADS  # a step is short, since a pause waits for it
LOAD_WAIT_SECONDS = 0.1


class Embedding:
    name = "embedding"

    def __init__(
        self, store: Store, settings: SettingsFile, indexer: Indexer, embedder: Embedder
    ) -> None:
        self._store, self._settings = store, settings
        self._indexer, self._embedder = indexer, embedder
        self._threads = ThreadPoolExecutor(THREADS, "embedding", _lower_priority)

    def pending(self) -> int:
        self._follow_settings()
        if not self._indexer.is_loaded:
            return 1
        loading, index = self._embedder.loading, self._indexer.index
        if not (loading or self._embedder.available):
            return 0
        with index.lock:
            if not loading and index.meanings.model != self._embedder.identity:
                return index.living
            return max(int(np.count_nonzero(index["alive"] & ~index.embedded)), int(loading))

    def step(self) -> bool:
        self._follow_settings()
        if self._embedder.loading:
            self._embedder.wait(LOAD_WAIT_SECONDS)
            return True
        if (encoder := self._embedder.encoder) is None:
            return False
        index = self._indexer.index
        if index.meanings.model != encoder.identity:
            self._switch(index, encoder)
        if len(rows := _newest_waiting(index)):
            self._embed(index, encoder, rows)
        return len(rows) > 0

    def _follow_settings(self) -> None:
        chosen = self._settings.current
        self._embedder.use(chosen.embedder, chosen.accelerator)

    def _switch(self, index: Index, encoder: Encoder) -> None:
        with self._store.write() as db:
            if vectors.model(db) != encoder.identity:
                vectors.reset(db, encoder.identity)
            self._store.after_commit(lambda: index.use_model(encoder.identity, encoder.dimensions))

    def _embed(self, index: Index, encoder: Encoder, rows: Rows) -> None:
        ids, digests, starts, stops = (
            index[column][rows].tolist() for column in ("id", "digest", "start", "stop")
        )
        with self._store.read() as db:
            known = vectors.by_digests(db, digests)
            settings = passages.settings(db, ids)
            owners = items.by_seqs(db, {id >> NUMBER_BITS for id in ids})
        texts = {
            digest: text_to_embed(item, start, stop, settings.get(id, passages.Setting()))
            for id, digest, start, stop in zip(ids, digests, starts, stops, strict=True)
            if digest not in known and (item := owners.get(id >> NUMBER_BITS))
        }
        made, begun = {}, [self._threads.submit(encoder.embed, text) for text in texts.values()]
        for digest, work in zip(texts, begun, strict=True):
            if work.exception():
                encoder.embed("text")  # raises if the fault is the model's and not this passage's
            with self._store.passing_over_bugs(self.name):
                made[digest] = vectors.quantise(work.result()).tobytes()
        with self._store.write() as db:
            present = passages.present(db, ids)  # what was forgotten meanwhile leaves no vector
            vectors.put(db, {digest: made[digest] for digest in present & made.keys()})
            # A passage that failed is found by keyword alone, and tried again at the next start.
            known |= dict.fromkeys(texts, bytes(encoder.dimensions)) | made
            if ready := [place for place, digest in enumerate(digests) if digest in known]:
                matrix = as_matrix(known[digests[place]] for place in ready)
                self._store.after_commit(lambda: index.give_meaning(rows[ready], matrix))

    def close(self) -> None:
        self._threads.shutdown()


def _newest_waiting(index: Index) -> Rows:
    with index.lock:
        waiting = np.flatnonzero(index["alive"] & ~index.embedded)
        rows = waiting[top(index["at"][waiting], ROWS_PER_STEP)]
        rows = rows[np.argsort(-index["at"][rows])]
        characters = np.cumsum(index["stop"][rows] - index["start"][rows])
    return rows[: characters.searchsorted(CHARACTERS_PER_STEP) + 1]


def _lower_priority() -> None:
    """Only Linux gives each thread a priority of its own."""
    if sys.platform == "linux":
        with contextlib.suppress(PermissionError):  # the daemon is nicer than this already
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)
