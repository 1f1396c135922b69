"""Embeddings of passages, as signed bytes."""

import itertools
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import apsw
import numpy as np
from numpy.typing import NDArray

from wakeline.store import marks
from wakeline.store.items import IN_LIST
from wakeline.store.passages import NUMBER_BITS

MODEL = "vectors"


def quantise(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    """Only a vector's direction counts, so each is stretched to the full range."""
    scaled = vectors * (127 / np.abs(vectors).max(axis=-1, keepdims=True))
    return np.asarray(np.rint(scaled), np.int8)


def model(db: apsw.Connection) -> str:
    """The identity of the model that made every stored vector."""
    return str(marks.get(db, MODEL, ""))


def reset(db: apsw.Connection, identity: str) -> None:
    db.execute("DELETE FROM vectors; DELETE FROM loose_vectors")
    marks.put(db, MODEL, identity)


def put(db: apsw.Connection, vectors: Mapping[int, bytes]) -> None:
    db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", list(vectors.items()))


def by_digests(db: apsw.Connection, digests: Iterable[int]) -> dict[int, bytes]:
    query = f"SELECT digest, vector FROM vectors WHERE digest {IN_LIST}"
    return dict(db.execute(query, (json.dumps(list(digests)),)))


def batches(db: apsw.Connection, size: int) -> Iterator[dict[int, bytes]]:
    """Every vector, in the order of digests."""
    rows = db.execute("SELECT digest, vector FROM vectors ORDER BY digest")
    while batch := dict(itertools.islice(rows, size)):
        yield batch


def of_items(db: apsw.Connection, seqs: Iterable[int]) -> dict[int, NDArray[np.float32]]:
    """The unit mean of each Item's passages, for the Items that are embedded already."""
    rows = db.executemany(
        f"""SELECT id >> {NUMBER_BITS}, vector FROM passages JOIN vectors USING (digest)
            WHERE id >= ? AND id < ?""",
        [(seq << NUMBER_BITS, (seq + 1) << NUMBER_BITS) for seq in seqs],
    )
    parts = defaultdict(list)
    for seq, vector in rows:
        parts[seq].append(np.frombuffer(vector, np.int8))
    sums = {seq: np.sum(each, axis=0, dtype=np.float32) for seq, each in parts.items()}
    return {seq: np.asarray(total / np.linalg.norm(total)) for seq, total in sums.items()}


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
