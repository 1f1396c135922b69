"""Keeps the stored passages, and the index in memory, in step with the Items."""

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import apsw
import numpy as np

from wakeline.core import caches
from wakeline.core.records import Item, Removal
from wakeline.core.workers.resources import trim_heap
from wakeline.search import keeping
from wakeline.search.entries import entries
from wakeline.search.index.arrays import places_of
from wakeline.search.index.index import Index
from wakeline.search.index.segment import Segment
from wakeline.store import items, named_values, passages, vectors
from wakeline.store.database import Store
from wakeline.store.passages import Passage

LOOSE_SECONDS = 3_600  # how long a vector waits for its text to come back, as on a branch switch
TIDY_SECONDS = 60
KEEP_SECONDS = 600  # so that a segment which keeps changing is seldom written
DEAD_ROWS_TOLERATED = 5_000
ITEMS_AT_ONCE = 500
SECONDS_PER_STEP = 0.2


class Indexer:
    """Also the Job that clears up after removals, stores segments and cuts old Items anew."""

    name = "indexing"

    def __init__(self, store: Store) -> None:
        self._store = store
        self._tidied = time.monotonic()
        self._keep_at = self._tidied + TIDY_SECONDS
        self._loader = ThreadPoolExecutor(1, "index")
        self._index: Future[Index] = self._loader.submit(self._load)

    def _load(self) -> Index:
        with self._store.read() as db:
            index = keeping.load(db)
        trim_heap()
        return index

    @property
    def index(self) -> Index:
        """Waits for the load at start-up. Writers do too, so that it misses nothing."""
        return self._index.result()

    @property
    def is_loaded(self) -> bool:
        return self._index.done()

    def added(self, db: apsw.Connection, new: Sequence[Item]) -> None:
        self._index.result()
        if added := self._insert(db, new):
            segment = Segment.of(added)
            self._store.after_commit(lambda: self.index.append(segment))  # it may be new by then

    def _insert(self, db: apsw.Connection, new: Sequence[Item]) -> list[Passage]:
        added = [entry for item in new for entry in entries(item, self._store.digest)]
        passages.insert(db, added)
        return [passage for passage, _ in added]

    def removed(self, db: apsw.Connection, leaving: Sequence[Item], reason: Removal) -> None:
        self._index.result()
        seqs = [item.seq for item in leaving]
        vectors.loosen(db, passages.delete(db, seqs), time.time())
        if reason is Removal.FORGOTTEN:  # the vectors of its earlier versions go too
            self._sweep(db, before=float("inf"))
        self._store.after_commit(lambda: self.index.remove(seqs))

    def _sweep(self, db: apsw.Connection, before: float) -> None:
        if loose := vectors.loose(db, before):
            index = self.index
            rows, _ = places_of(index["digest"], np.unique(loose))
            rows = rows[index["alive"][rows]]
            in_use = passages.present(db, index["id"][rows].tolist())
            vectors.sweep(db, set(loose) - in_use, before)

    def rebuild(self) -> None:
        """Derive all passages from the Items again. Vectors stay; missing ones are made anew."""
        with self._store.write() as db:
            vectors.loosen_all(db, time.time())
            passages.clear(db)
            seq = 0
            while batch := items.after(db, seq, ITEMS_AT_ONCE):
                self._insert(db, batch)
                seq = batch[-1].seq
            self.reload(db)

    def reload(self, db: apsw.Connection) -> None:
        fresh: Future[Index] = Future()
        fresh.set_result(keeping.load(db))
        self._store.after_commit(lambda: setattr(self, "_index", fresh))

    def step(self) -> bool:
        if seq := self.pending():
            self._recut(seq)
            return True
        if time.monotonic() - self._tidied > TIDY_SECONDS:
            self._tidied = time.monotonic()
            self.tidy(before=time.time() - LOOSE_SECONDS)
            self._store.drop_cache()
            trim_heap()
        if time.monotonic() > self._keep_at:
            self._keep_at = time.monotonic() + KEEP_SECONDS
            if self.keep_one():
                self._keep_at = 0
                return True
        return False

    def keep_one(self) -> bool:
        with self._store.write() as db:
            return keeping.keep_one(db, self.index)

    def tidy(self, before: float) -> None:
        index = self.index
        with self._store.write() as db:
            self._sweep(db, before)
            if index.size - index.living > DEAD_ROWS_TOLERATED + index.living // 4:
                self.reload(db)

    def pending(self) -> int:
        with self._store.read() as db:
            return int(named_values.get(db, passages.TO_RECUT))

    def _recut(self, seq: int) -> None:
        """After an upgrade. Search goes by the old passages until the last Item is done."""
        self._index.result()
        deadline = time.monotonic() + SECONDS_PER_STEP
        with self._store.write() as db:
            batch = items.up_to(db, seq, ITEMS_AT_ONCE)
            for item in batch:
                with self._store.passing_over_bugs(self.name):
                    old = set(passages.delete(db, [item.seq]))
                    kept = {passage.digest for passage in self._insert(db, [item])}
                    vectors.loosen(db, old - kept, time.time())
                if time.monotonic() > deadline:
                    break
            left = item.seq - 1 if batch else 0
            named_values.put(db, passages.TO_RECUT, left)
            if not left:
                self.reload(db)
                self._store.after_commit(caches.clear)  # of who the speakers are, among others

    def close(self) -> None:
        self._loader.shutdown()
