"""Every passage as a row of narrow columns. Rows are appended, and only marked when removed."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wakeline.core import caches
from wakeline.core.scope import Scope
from wakeline.search.index.arrays import Mask, Rows, ranges, with_room
from wakeline.search.index.authors import Authors
from wakeline.search.index.leaves import TreeLeaves
from wakeline.search.index.meanings import Bytes, Meanings
from wakeline.search.index.postings import Postings
from wakeline.search.index.segment import NO_THREAD, ROW, Segment
from wakeline.store.passages import NUMBER_BITS

VECTORS_AT_ONCE = 2_000
GIVEN = [name for name in ROW.names or () if name != "thread"]
COLUMNS = {name: ROW[name] for name in GIVEN} | {
    "alive": np.bool_,
    "is_draft": np.bool_,  # its vector is a rough one, for now
    "first": np.int32,  # the first row of its Item
    "group": np.int32,  # the first row of its thread, or else of its Item
    "group_length": np.float32,  # kept in a group's first row
    "previous": np.int32,  # in its group; at either end, the row itself
    "next": np.int32,
}


class Index:
    """One thread changes it at a time, the store's writer. Readers hold `lock`."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.size = self.living = self._room = 0
        self.postings = Postings()
        self.meanings = Meanings()
        self.leaves = TreeLeaves()
        self.authors = Authors()
        self.total_length = 0.0
        self._columns: dict[str, np.ndarray] = {
            name: np.zeros(0, dtype) for name, dtype in COLUMNS.items()
        }
        self._threads: dict[int, int] = {}  # each one's last row, by its hash
        caches.register(self)

    def __getitem__(self, column: str) -> np.ndarray:
        return self._columns[column][: self.size]

    @property
    def embedded(self) -> Mask:
        return self.meanings.known[: self.size]

    @property
    def refined(self) -> Mask:
        """The rows that have the model's own vector."""
        refined: Mask = self.embedded & ~self["is_draft"]
        return refined

    def append(self, segment: Segment) -> None:
        given, new = segment.rows, slice(self.size, None)
        postings = self.postings.extended(self.size, segment.postings)
        with self.lock:
            rows = np.arange(self.size, self.size + len(given))
            self.reserve(self.size + len(rows))
            self.postings = postings
            self.size += len(rows)
            first = rows - given["id"] % 2**NUMBER_BITS
            columns: dict[str, Any] = {name: given[name] for name in GIVEN} | {
                "leaf": np.take(self.leaves.number(segment.leaves), given["leaf"]),
                "author": np.take(self.authors.number(segment.authors), given["author"]),
                "alive": True,
                "first": first,
                "group": first,
                "previous": np.maximum(rows - 1, first),
                "next": rows,
            }
            for name, values in columns.items():
                self[name][new] = values
            if len(turns := np.flatnonzero(given["thread"] != NO_THREAD)):
                self._link(rows[turns], given["thread"][turns])
            following = rows[self["previous"][new] != rows]
            self["next"][self["previous"][following]] = following
            self._tally(rows, 1)

    def reserve(self, rows: int) -> None:
        self._room = max(self._room, rows)
        self._columns = {name: with_room(each, rows) for name, each in self._columns.items()}
        self.meanings.reserve(rows)

    def _link(self, turns: Rows, threads: NDArray[np.int64]) -> None:
        """Put each turn at the end of its thread, in the order of time."""
        order = np.lexsort((self["at"][turns], threads))
        turns, threads = turns[order], threads[order]
        stops = np.append(np.flatnonzero(threads[1:] != threads[:-1]) + 1, len(turns))
        starts = np.append(0, stops[:-1])
        hashes, openers = threads[starts].tolist(), turns[starts]
        joined = np.array(list(map(self._threads.get, hashes, openers.tolist())))
        self._threads.update(zip(hashes, turns[stops - 1].tolist(), strict=True))
        groups = np.where(joined == openers, openers, self["group"][joined])
        self["group"][turns] = groups.repeat(stops - starts)
        self["previous"][turns[1:]] = turns[:-1]
        self["previous"][openers] = joined

    def _tally(self, rows: Rows, sign: int) -> None:
        lengths = self["length"][rows] * sign
        np.add.at(self["group_length"], self["group"][rows], lengths)
        self.total_length += float(lengths.sum())
        self.living += sign * len(rows)
        self.leaves.tally(self["leaf"][rows], self["first"][rows] == rows, sign)

    def remove(self, seqs: Sequence[int]) -> None:
        with self.lock:
            ids = np.array(seqs, np.int64) << NUMBER_BITS
            rows = ranges(*self["id"].searchsorted([ids, ids + 2**NUMBER_BITS]))
            rows = rows[self["alive"][rows]]
            self["alive"][rows] = False
            self._tally(rows, -1)
            self._move_keys(rows[self.embedded[rows]], -1)

    def cache_clear(self) -> None:
        """Drop the names that only removed rows have."""
        with self.lock:
            self.authors.keep_only(set(np.unique(self["author"][self["alive"]]).tolist()))
            self.leaves.unname_empty()

    def use_model(self, model: str, dimensions: int) -> None:
        """Drop every vector, and take those of another model from now on."""
        with self.lock:
            self.meanings = Meanings(model, dimensions)
            self.meanings.reserve(self._room)
            self.leaves.clear_keys(dimensions)

    def give_meaning(self, rows: Rows, vectors: Bytes, *, are_drafts: bool = False) -> None:
        with self.lock:
            wanted = self["alive"][rows] & (self["is_draft"][rows] | ~self.embedded[rows])
            rows = rows[wanted]
            self._move_keys(rows[self.embedded[rows]], -1)
            self.meanings.put(rows, vectors[wanted])
            self["is_draft"][rows] = are_drafts
            self._move_keys(rows, 1)

    def _move_keys(self, rows: Rows, sign: int) -> None:
        """Add these rows' vectors to their leaves' keys, or take them away."""
        leaves, sums = self.sums_by(self["leaf"][rows], rows)
        self.leaves.move_keys(leaves, sign * sums)

    def sums_by(self, labels: NDArray[Any], rows: Rows) -> tuple[NDArray[Any], NDArray[np.int32]]:
        """The distinct labels, each with the sum of the vectors of the rows that have it."""
        distinct = np.unique(labels)
        sums = np.zeros((len(distinct), self.meanings.dimensions), np.int32)
        for total, label in zip(sums, distinct, strict=True):
            own = rows[labels == label]
            for start in range(0, len(own), VECTORS_AT_ONCE):
                some = self.meanings.vectors(own[start : start + VECTORS_AT_ONCE])
                total += some.sum(axis=0, dtype=np.int32)
        return distinct, sums

    def neighbourhoods(self, rows: Rows, reach: int) -> Rows:
        """For each row, those before it, itself and those after; repeated at a group's end."""
        before, after = [rows], [rows]
        for _ in range(reach):
            before.append(self["previous"][before[-1]])
            after.append(self["next"][after[-1]])
        return np.array([*reversed(before), *after[1:]], np.intp)

    def admitted(self, scope: Scope, traits: int = 0) -> Mask:
        """The rows in scope that have any of these traits."""
        mask: Mask = self["alive"].copy()
        if not (leaves := self.leaves.admitted(scope)).all():
            mask &= leaves.take(self["leaf"])
        if scope.since:
            mask &= self["at"] >= scope.since.timestamp()
        if scope.until:
            mask &= self["at"] < scope.until.timestamp()
        if traits:
            mask &= (self["traits"] & traits) != 0
        return mask
