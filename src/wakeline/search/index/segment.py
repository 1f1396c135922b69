"""A run of passages as arrays: what the index takes in, and what is kept of it between starts."""

import hashlib
import json
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from wakeline.search.index.leaves import TreeLeaf
from wakeline.search.index.postings import Run, count_keys
from wakeline.store.segments import Packed

Name = TypeVar("Name", bound=Hashable)

NO_THREAD = 0
ROW = np.dtype(
    [
        ("id", "<i8"),
        ("digest", "<i8"),
        ("at", "<f8"),
        ("thread", "<i8"),  # a hash
        ("start", "<i4"),
        ("stop", "<i4"),
        ("leaf", "<i4"),  # a place in the segment's own list, as `author` is
        ("author", "<i4"),
        ("length", "<f4"),  # in terms
        ("traits", "<u2"),
        ("threaded", "?"),  # a turn in a conversation, which may lie within one Item
    ],
    align=True,
)


class Segment(NamedTuple):
    rows: NDArray[np.void]
    leaves: list[TreeLeaf]
    authors: list[str | None]
    postings: Run

    @classmethod
    def of(cls, passages: Sequence[tuple[Any, ...]]) -> Self:
        """Each has the fields of a Passage."""
        columns = list(zip(*passages, strict=True))
        ids, starts, stops, digests, traits, terms, speakers, at = columns[:8]
        pools, projects, kinds, places, authors, threads = columns[8:]
        leaves, leaf = _numbered(zip(pools, projects, kinds, places, strict=True))
        names, author = _numbered(authors)
        talks, talk = _numbered(zip(pools, projects, places, threads, strict=True))
        rows = np.zeros(len(passages), ROW)
        for name, values in {
            "id": ids,
            "digest": digests,
            "at": at,
            "thread": np.array([_hash(each) if each[-1] else NO_THREAD for each in talks])[talk],
            "start": starts,
            "stop": stops,
            "leaf": leaf,
            "author": author,
            "length": count_keys(terms),
            "traits": traits,
            "threaded": list(map(any, zip(threads, speakers, strict=True))),
        }.items():
            rows[name] = values
        return cls(rows, list(map(TreeLeaf._make, leaves)), names, Run.of_terms(terms))

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        leaves, authors = json.loads(packed.names)
        arrays = (np.frombuffer(it, "<u4") for it in (packed.keys, packed.bounds, packed.entries))
        rows = np.frombuffer(packed.rows, ROW)
        return cls(rows, list(map(TreeLeaf._make, leaves)), authors, Run(*arrays))

    def pack(self, sums: NDArray[np.float32], sketches: NDArray[np.uint64]) -> Packed:
        """With the sum of the vectors in each of its leaves, and the sketch of each row's."""
        arrays = (self.rows, *self.postings, sums, sketches)
        return Packed(json.dumps([self.leaves, self.authors]), *(it.tobytes() for it in arrays))


def _numbered(names: Iterable[Name]) -> tuple[list[Name], list[int]]:
    """The distinct ones, and the place of each among those."""
    places: dict[Name, int] = {}
    numbers = [places.setdefault(name, len(places)) for name in names]
    return list(places), numbers


def _hash(thread: tuple[str | None, ...]) -> int:
    """Python's own differs from one start to the next."""
    digest = hashlib.blake2b(json.dumps(thread).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
