"""Loads the index, and keeps a large one in the store as segments, so that it loads at once.

Passages that no segment covers are read one by one, as all are in a small memory.
"""

from collections.abc import Iterable

import apsw
import numpy as np

from wakeline.search.index.arrays import Rows
from wakeline.search.index.index import Index
from wakeline.search.index.meanings import Bytes
from wakeline.search.index.segment import Segment
from wakeline.store import passages, segments, vectors
from wakeline.store.segments import Packed, Span

WORTH_KEEPING = 50_000  # rows
SEGMENT_ROWS = 16_384  # so few that dropping one holds up no save and no forgetting
WORTH_WRITING = 2_048  # new rows, or new vectors
ROWS_AT_ONCE = 4_000
LAST_ID = 2**63 - 1


def load(db: apsw.Connection) -> Index:
    spans, index = segments.spans(db), Index()
    starts, stops = [0, *(it.last + 1 for it in spans)], [*(it.first for it in spans), LAST_ID]
    gaps = list(zip(starts, stops, strict=True))
    index.reserve(sum(it.size for it in spans) + sum(passages.count(db, *gap) for gap in gaps))
    if dimensions := vectors.dimensions(db):
        index.use_model(vectors.model(db), dimensions)
    for gap, span in zip(gaps, [*spans, None], strict=True):
        for batch in passages.batches(db, *gap, ROWS_AT_ONCE):
            index.append(Segment.of(batch))
        if span:
            _restore(index, span, segments.get(db, span))
    for are_drafts in (False, True):
        _read_vectors(db, index, are_drafts)
    return index


def _restore(index: Index, span: Span, packed: Packed) -> None:
    index.append(segment := Segment.unpack(packed))
    if span.embedded and index.meanings.model and not index.meanings.is_whole:
        sketches = np.frombuffer(packed.sketches, np.uint64).reshape(-1, span.size)
        index.meanings.restore(slice(index.size - span.size, index.size), sketches)
        sums = np.frombuffer(packed.sums, np.float32).reshape(len(segment.leaves), -1)
        index.leaves.move_keys(index.leaves.number(segment.leaves), sums)


def _read_vectors(db: apsw.Connection, index: Index, are_drafts: bool) -> None:
    """In the order of their table, so that each of its pages is decrypted once."""
    waiting = np.flatnonzero(~index.embedded) if index.meanings.model else np.zeros(0, np.intp)
    waiting = waiting[np.argsort(index["digest"][waiting])]
    for start in range(0, len(waiting), ROWS_AT_ONCE):
        rows = waiting[start : start + ROWS_AT_ONCE]
        digests = index["digest"][rows].tolist()
        if stored := vectors.by_digests(db, digests, are_drafts=are_drafts):
            found = as_matrix(stored[digest] for digest in digests if digest in stored)
            having = rows[[digest in stored for digest in digests]]
            index.give_meaning(having, found, are_drafts=are_drafts)


def as_matrix(stored: Iterable[bytes]) -> Bytes:
    rows = list(stored)
    return np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), -1)


def keep_one(db: apsw.Connection, index: Index) -> bool:
    """Inside a write, store the next segment that is due. False if none is."""
    if index.living < WORTH_KEEPING or (rows := _due(index, segments.spans(db))) is None:
        return False
    first, last = index["id"][rows[[0, -1]]].tolist()
    segment = Segment.of(next(passages.batches(db, first, last + 1, len(rows))))
    is_refined = index.refined[rows]  # drafts are read from their table at each start
    embedded = np.flatnonzero(is_refined)
    sums = np.zeros((len(segment.leaves), index.meanings.dimensions), np.float32)
    leaves, leaf_sums = index.sums_by(segment.rows["leaf"][embedded], rows[embedded])
    sums[leaves] = leaf_sums
    packed = segment.pack(sums, index.meanings.sketches(rows) * is_refined)
    segments.put(db, Span(first, last, len(rows), len(embedded)), packed)
    return True


def _due(index: Index, spans: list[Span]) -> Rows | None:
    """The rows of a gap, with a short segment before it; or of one that has gained vectors."""
    living = np.flatnonzero(index["alive"])
    is_refined = index.refined[living]
    ids, previous, done = index["id"][living], 0, 0
    for span in [*spans, Span(LAST_ID, LAST_ID, 0, 0)]:
        start = int(ids.searchsorted(span.first))
        if start - done >= WORTH_WRITING:
            first = previous if done - previous + WORTH_WRITING <= SEGMENT_ROWS else done
            return living[first:start][:SEGMENT_ROWS]
        previous, done = start, start + span.size
        embedded = np.count_nonzero(is_refined[start:done])
        if embedded - span.embedded >= WORTH_WRITING or span.embedded < embedded == span.size:
            return living[start:done]
    return None
