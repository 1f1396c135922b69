"""The inverted keyword index: sorted runs that merge as they grow."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wakeline.search.index.arrays import Rows

COUNT_BITS = 5
MOST_COUNT = 2**COUNT_BITS - 1
LARGEST_MERGE = 250_000  # postings; it bounds the pause and the memory that a merge takes


def count_keys(terms: Sequence[bytes]) -> Rows:
    """Of rows that are each given as their packed keys."""
    return np.fromiter(map(len, terms), np.intp, len(terms)) // 4


class Run(NamedTuple):
    """All the postings of some rows that lie together."""

    keys: NDArray[np.uint32]  # distinct and sorted
    bounds: NDArray[np.uint32]  # each key's entries start here
    entries: NDArray[np.uint32]  # a row, then how often the key occurs in it

    @classmethod
    def of(cls, postings: NDArray[np.uint64]) -> Self:
        """From sorted numbers that hold a key, then an entry."""
        keys = (postings >> 32).astype(np.uint32)
        starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]][: len(keys)])
        bounds = np.append(starts, len(keys)).astype(np.uint32)
        return cls(keys[starts], bounds, postings.astype(np.uint32))

    @classmethod
    def of_terms(cls, terms: Sequence[bytes]) -> Self:
        """Of rows from 0 on, each given as its packed keys."""
        keys = np.frombuffer(b"".join(terms), "<u4").astype(np.uint64)
        owners = np.repeat(np.arange(len(terms), dtype=np.uint64) << COUNT_BITS, count_keys(terms))
        pairs, counts = np.unique(keys << 32 | owners, return_counts=True)
        return cls.of(pairs | np.minimum(counts, MOST_COUNT).astype(np.uint64))

    def postings(self) -> NDArray[np.uint64]:
        return np.repeat(self.keys.astype(np.uint64) << 32, np.diff(self.bounds)) | self.entries

    def find(self, keys: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        """Where each key's entries start and stop."""
        starts, stops = self.keys.searchsorted(keys), self.keys.searchsorted(keys, "right")
        return self.bounds[starts], self.bounds[stops]


class Matches(NamedTuple):
    """One place for each key in each row that holds it."""

    term: Rows  # the key's place among those that were asked for
    row: Rows
    times: NDArray[np.float32]


class Postings(NamedTuple):
    runs: tuple[Run, ...] = ()

    def extended(self, first_row: int, run: Run) -> "Postings":
        """With these rows added from `first_row` on."""
        if not len(run.keys):
            return self
        run = run._replace(entries=run.entries + (first_row << COUNT_BITS))
        runs, kept, size = self.runs, len(self.runs), len(run.entries)
        while kept and len(runs[kept - 1].entries) <= min(4 * size, LARGEST_MERGE - size):
            kept -= 1
            size += len(runs[kept].entries)
        if merging := [each.postings() for each in runs[kept:]]:
            run = Run.of(np.sort(np.concatenate([*merging, run.postings()])))
        return Postings((*runs[:kept], run))

    def frequencies(self, keys: Sequence[int]) -> Rows:
        """How many rows hold each key, removed rows included."""
        wanted, total = np.array(keys, np.uint32), np.zeros(len(keys), np.intp)
        for run in self.runs:
            starts, stops = run.find(wanted)
            total += stops - starts
        return total

    def holding_all(self, keys: Sequence[int]) -> Iterator[NDArray[np.uint32]]:
        """The rows that hold every key, in lots, for a caller that may need only the first."""
        wanted = np.array(keys, np.uint32)
        for run in self.runs:
            starts, stops = run.find(wanted)
            if (stops > starts).all():
                spans = zip(starts, stops, strict=True)
                holders = (run.entries[start:stop] >> COUNT_BITS for start, stop in spans)
                yield reduce(partial(np.intersect1d, assume_unique=True), holders)

    def matches(self, keys: Sequence[int]) -> Matches:
        wanted = np.array(keys, np.uint32)
        pieces, terms = [np.empty(0, np.uint32)], [0]
        for run in self.runs:
            starts, stops = run.find(wanted)
            for term, (start, stop) in enumerate(zip(starts.tolist(), stops.tolist(), strict=True)):
                if stop > start:
                    pieces.append(run.entries[start:stop])
                    terms.append(term)
        entries = np.concatenate(pieces)
        return Matches(
            np.repeat(terms, [len(piece) for piece in pieces]),
            (entries >> COUNT_BITS).astype(np.intp),
            (entries & MOST_COUNT).astype(np.float32),
        )
