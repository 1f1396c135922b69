"""Embeddings of passages, as signed bytes."""

import json
from collections.abc import Iterable, Mapping

import apsw
import numpy as np
from numpy.typing import NDArray

from wakeline.store import named_values, segments
from wakeline.store.items import IN_LIST

MODEL = "vectors"


def quantise(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    """Only a vector's direction counts, so each is stretched to the full range."""
    scaled = vectors * (127 / np.abs(vectors).max(axis=-1, keepdims=True))
    return np.asarray(np.rint(scaled), np.int8)


def model(db: apsw.Connection) -> str:
    """The identity of the model that made every stored vector."""
    return str(named_values.get(db, MODEL, ""))


def dimensions(db: apsw.Connection) -> int:
    """0 if there is no vector."""
    return int(db.execute("SELECT length(vector) FROM vectors LIMIT 1").get or 0)


def reset(db: apsw.Connection, identity: str) -> None:
    segments.clear(db)
    db.execute("DELETE FROM vectors; DELETE FROM loose_vectors")
    named_values.put(db, MODEL, identity)


def put(db: apsw.Connection, vectors: Mapping[int, bytes], *, are_drafts: bool = False) -> None:
    rows = [(digest, vector, are_drafts) for digest, vector in vectors.items()]
    db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)


def by_digests(
    db: apsw.Connection, digests: Iterable[int], *, are_drafts: bool = False
) -> dict[int, bytes]:
    query = f"SELECT digest, vector FROM vectors WHERE is_draft = ? AND digest {IN_LIST}"
    return dict(db.execute(query, (are_drafts, json.dumps(list(digests)))))


def loosen(db: apsw.Connection, digests: Iterable[int], moment: float) -> None:
    rows = [(digest, moment) for digest in digests]
    db.executemany("INSERT OR REPLACE INTO loose_vectors VALUES (?, ?)", rows)


def loosen_all(db: apsw.Connection, moment: float) -> None:
    db.execute("INSERT OR REPLACE INTO loose_vectors SELECT digest, ? FROM vectors", (moment,))


def loose(db: apsw.Connection, before: float) -> list[int]:
    rows = db.execute("SELECT digest FROM loose_vectors WHERE since <= ?", (before,))
    return [digest for (digest,) in rows]


def sweep(db: apsw.Connection, unused: Iterable[int], before: float) -> None:
    db.execute(f"DELETE FROM vectors WHERE digest {IN_LIST}", (json.dumps(list(unused)),))
    db.execute("DELETE FROM loose_vectors WHERE since <= ?", (before,))
