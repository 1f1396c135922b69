"""Building the index in memory from the store."""

from collections.abc import Iterable

import apsw
import numpy as np

from wakeline.search.index.arrays import ranges
from wakeline.search.index.index import Index
from wakeline.search.index.meanings import Bytes
from wakeline.store import passages, vectors

ROWS_AT_ONCE = 4_000


def load(db: apsw.Connection) -> Index:
    index = Index(passages.count(db))
    for batch in passages.batches(db, ROWS_AT_ONCE):
        index.append(batch)
    _load_vectors(db, index)
    return index


def _load_vectors(db: apsw.Connection, index: Index) -> None:
    by_digest = np.argsort(index["digest"])
    ordered = index["digest"][by_digest]
    for stored in vectors.batches(db, ROWS_AT_ONCE):
        digests, matrix = np.array(list(stored), np.int64), as_matrix(stored.values())
        if not index.meanings.model:
            index.use_model(vectors.model(db), matrix.shape[1])
        starts, stops = ordered.searchsorted(digests), ordered.searchsorted(digests, "right")
        places = np.arange(len(digests)).repeat(stops - starts)
        index.meanings.put(matrix, by_digest[ranges(starts, stops)], places)
    index.move_keys(np.flatnonzero(index.embedded), 1)


def as_matrix(stored: Iterable[bytes]) -> Bytes:
    rows = list(stored)
    return np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), -1)
