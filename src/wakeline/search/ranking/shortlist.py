"""Choosing the few hundred rows that are worth scoring in full."""

import numpy as np

from wakeline.search.index.arrays import Floats, Rows, occurrence, top
from wakeline.search.index.index import Index
from wakeline.search.index.meanings import Bytes

ROWS_PER_ITEM = 3
COPIES = 4
RESCORED_PER_WANTED = 12
WIDENING = 8


def by_score(index: Index, rows: Rows, scores: Floats, wanted: int) -> Rows:
    """The best rows, best first. A long document or a repeated text cannot fill the list."""
    count = 2 * wanted
    while True:
        best = top(scores, count)
        leaders = rows[best[np.lexsort((-index["at"][rows[best]], -scores[best]))]]
        leaders = leaders[occurrence(index["first"][leaders]) < ROWS_PER_ITEM]
        content = index["digest"][leaders] + index["shelf"][leaders]
        leaders = leaders[occurrence(content) < COPIES]
        if len(leaders) >= wanted or count >= len(rows):
            return leaders[:wanted]
        count *= WIDENING


def by_meaning(index: Index, query: Bytes, lift: Floats, wanted: int) -> Rows:
    """Signs pick the likely rows of a large set; their whole vectors then order them."""
    eligible = (lift > 0) & index.embedded
    size, count = np.count_nonzero(eligible), wanted * RESCORED_PER_WANTED
    if size > index.size // 2 > count:
        rows = None
        rough = np.where(eligible, index.meanings.agreement(query, slice(index.size)) * lift, -1e6)
    else:
        rows = np.flatnonzero(eligible)
        rough = index.meanings.agreement(query, rows) * lift[rows] if size else np.zeros(0)
    while True:
        likely = top(rough, min(count, size)) if rows is None else rows[top(rough, count)]
        cosines = index.meanings.cosines(query, likely)
        leaders = by_score(index, likely, cosines * lift[likely], wanted)
        if len(leaders) >= wanted or count >= size:
            return leaders
        count *= WIDENING


def neighbourhoods(index: Index, rows: Rows) -> Rows:
    """Five rows for each: two before it, itself and two after, repeated at a group's end."""
    before, after = index["previous"][rows], index["next"][rows]
    around = [index["previous"][before], before, rows, after, index["next"][after]]
    return np.array(around, np.intp)
