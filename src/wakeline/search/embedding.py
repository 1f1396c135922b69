"""The Job that gives passages their vectors, newest first.

A large backlog takes two passes: drafts for all of it, and then the model's own vectors.
"""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import apsw
import numpy as np
import psutil

from wakeline.core.home.settings import SettingsFile
from wakeline.models.drafts import Drafter, drafter
from wakeline.models.embedder import Embedder, Encoder
from wakeline.search.entries import text_to_embed
from wakeline.search.index.arrays import Rows, top
from wakeline.search.index.index import Index
from wakeline.search.indexer import Indexer
from wakeline.search.keeping import as_matrix
from wakeline.store import items, passages, vectors
from wakeline.store.database import Store
from wakeline.store.passages import NUMBER_BITS

CORES = os.cpu_count() or 2
THREADS = min(4, max(2, CORES // 2))
NICENESS = 5  # so that the daemon's own queries come first
WAIT_SECONDS = 0.1
# In characters, of which a core embeds about 10,000 a second.
COST_OF_A_CALL, LARGE = 30, 50_000
# A step is short, since a pause waits for it.
STEP, GENTLE_STEP, DRAFTING_STEP = 10_000 * THREADS, 2_000, 60_000
ROWS_PER_STEP = 512
GENTLE_SHARE = 0.2  # of one core
SAMPLE_SECONDS, LONGEST_REST_SECONDS = 1.0, 2.0

Make = Callable[[Mapping[int, str]], dict[int, bytes]]  # from texts to vectors, both by digest


class Embedding:
    name = "embedding"

    def __init__(
        self, store: Store, settings: SettingsFile, indexer: Indexer, embedder: Embedder
    ) -> None:
        self._store, self._settings = store, settings
        self._indexer, self._embedder = indexer, embedder
        self._threads = ThreadPoolExecutor(THREADS, "embedding", _lower_priority)
        self._machine, self._resume_at = Machine(), 0.0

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
            return max(int(np.count_nonzero(index["alive"] & ~index.refined)), int(loading))

    def step(self) -> bool:
        self._follow_settings()
        if self._embedder.loading:
            self._embedder.wait(WAIT_SECONDS)
            return True
        if time.monotonic() < self._resume_at:
            time.sleep(WAIT_SECONDS)
            return True
        if (encoder := self._embedder.encoder) is None:
            return False
        if self._indexer.index.meanings.model != encoder.identity:
            self._switch(encoder)
        index = self._indexer.index
        if index.meanings.model != encoder.identity:  # it was reloaded meanwhile
            return True
        with index.lock:
            waiting = np.flatnonzero(index["alive"] & ~index.refined)
            bare, is_large = waiting[~index.embedded[waiting]], _costs(index, waiting).sum() > LARGE
        if is_large and len(bare) and (draft := drafter(encoder)):
            rows = _newest(index, bare, DRAFTING_STEP)
            self._give(index, rows, partial(self._draft, draft), are_drafts=True)
        elif is_large and self._settings.current.gentle and self._machine.is_wanted():
            began, rows = time.monotonic(), _newest(index, waiting, GENTLE_STEP)
            self._give(index, rows, partial(self._embed, encoder, in_turn=True))
            rest = (time.monotonic() - began) * (1 / GENTLE_SHARE - 1)
            self._resume_at = time.monotonic() + min(rest, LONGEST_REST_SECONDS)
        elif len(waiting):
            self._give(index, _newest(index, waiting, STEP), partial(self._embed, encoder))
        return len(waiting) > 0

    def _follow_settings(self) -> None:
        chosen = self._settings.current
        self._embedder.use(chosen.embedder, chosen.accelerator)

    def _switch(self, encoder: Encoder) -> None:
        """Of the index that is in place by then, since a write before this one may reload it."""
        model = (encoder.identity, encoder.dimensions)
        with self._store.write() as db:
            if vectors.model(db) != encoder.identity:
                vectors.reset(db, encoder.identity)
            self._store.after_commit(lambda: self._indexer.index.use_model(*model))

    def _give(self, index: Index, rows: Rows, make: Make, *, are_drafts: bool = False) -> None:
        """A text that has the model's vector already, in another place, is not worked on again."""
        ids, digests = index["id"][rows].tolist(), index["digest"][rows].tolist()
        with self._store.read() as db:
            known = vectors.by_digests(db, digests)
            texts = texts_of(db, index, rows[[digest not in known for digest in digests]])
        made = make(texts) if texts else {}
        # A passage that failed is found by keyword alone, and tried again at the next start.
        new = dict.fromkeys(texts, bytes(index.meanings.dimensions)) | made

        def hand_over() -> None:
            for found, is_draft in ((known, False), (new, are_drafts)):
                if ready := [place for place, digest in enumerate(digests) if digest in found]:
                    matrix = as_matrix(found[digests[place]] for place in ready)
                    index.give_meaning(rows[ready], matrix, are_drafts=is_draft)

        with self._store.write() as db:
            present = passages.present(db, ids)  # what was forgotten meanwhile leaves no vector
            vectors.put(db, {it: made[it] for it in present & made.keys()}, are_drafts=are_drafts)
            self._store.after_commit(hand_over)

    def _draft(self, draft: Drafter, texts: Mapping[int, str]) -> dict[int, bytes]:
        made: dict[int, bytes] = {}
        with self._store.passing_over_bugs(self.name):
            drafts = vectors.quantise(draft(list(texts.values())))
            made.update(zip(texts, map(bytes, drafts), strict=True))
        return made

    def _embed(
        self, encoder: Encoder, texts: Mapping[int, str], *, in_turn: bool = False
    ) -> dict[int, bytes]:
        made, begun = {}, (self._threads.submit(encoder.embed, text) for text in texts.values())
        for digest, work in zip(texts, begun if in_turn else list(begun), strict=True):
            if work.exception():
                encoder.embed("text")  # raises if the fault is the model's and not this passage's
            with self._store.passing_over_bugs(self.name):
                made[digest] = vectors.quantise(work.result()).tobytes()
        return made

    def close(self) -> None:
        self._threads.shutdown()


class Machine:
    """A priority is no way to yield: Linux weighs it only within one session of a terminal."""

    def __init__(self) -> None:
        self._sample, self._is_wanted = _times(), False

    def is_wanted(self) -> bool:
        """Whether other programs use the cores that embedding would, or it is on battery."""
        if time.monotonic() - self._sample[0] >= SAMPLE_SECONDS:
            before, self._sample = self._sample, _times()
            seconds, free = np.subtract(self._sample, before)
            self._is_wanted = bool(free / seconds < min(THREADS, CORES) - 0.5) or _is_on_battery()
        return self._is_wanted


def _times() -> tuple[float, float]:
    """The clock, and the processor time that no other process has used."""
    spent = psutil.cpu_times()
    return time.monotonic(), spent.idle + getattr(spent, "iowait", 0) + time.process_time()


def _is_on_battery() -> bool:
    with contextlib.suppress(OSError):  # a container may hide the power supplies
        if battery := psutil.sensors_battery():
            return battery.power_plugged is False
    return False


def texts_of(db: apsw.Connection, index: Index, rows: Rows) -> dict[int, str]:
    """What the model is given for these rows, by digest."""
    ids, digests, starts, stops = (
        index[column][rows].tolist() for column in ("id", "digest", "start", "stop")
    )
    settings = passages.settings(db, ids)
    owners = items.by_seqs(db, {id >> NUMBER_BITS for id in ids})
    return {
        digest: text_to_embed(item, start, stop, settings.get(id, passages.Setting()))
        for id, digest, start, stop in zip(ids, digests, starts, stops, strict=True)
        if (item := owners.get(id >> NUMBER_BITS))
    }


def _costs(index: Index, rows: Rows) -> Rows:
    costs: Rows = index["stop"][rows] - index["start"][rows] + COST_OF_A_CALL
    return costs


def _newest(index: Index, rows: Rows, characters: int) -> Rows:
    with index.lock:
        rows = rows[top(index["at"][rows], ROWS_PER_STEP)]
        rows = rows[np.argsort(-index["at"][rows])]
        return rows[: _costs(index, rows).cumsum().searchsorted(characters) + 1]


def _lower_priority() -> None:
    """Only Linux gives each thread a priority of its own."""
    if sys.platform == "linux":
        with contextlib.suppress(PermissionError):  # the daemon is nicer than this already
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)
