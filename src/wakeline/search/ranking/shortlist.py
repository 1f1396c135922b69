"""Choosing the few hundred rows that are worth scoring in full."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wakeline.search.index.arrays import Floats, Mask, Rows, occurrence, top
from wakeline.search.index.index import Index
from wakeline.search.ranking.boosts import freshness
from wakeline.search.ranking.matching import NEAR
from wakeline.search.ranking.request import Request

SHORTEST, SHORTEST_FOR_PHRASES = 80, 400
NEIGHBOURS_OF = 20
ROWS_PER_ITEM = 3
COPIES_SHARE = 8  # one text may take an eighth of a list
RESCORED_PER_WANTED = 12
WIDENING = 8
NEVER = -(2**15)  # an agreement below that of any row
SCANNED_WHOLE = 0.3  # from this share of rows on, scanning all is quicker than picking them out
# How much a row's first score may grow, so that the boosts later find it on the list.
SCARCE, PREFERRED, IN_WINDOW, IN_PROJECT, BY_AUTHOR, FRESH = 0.5, 0.3, 0.8, 0.8, 0.3, 0.2


def shortlist(request: Request, limit: int, per_item: int) -> Rows:
    index = request.index
    wanted = max(
        SHORTEST_FOR_PHRASES if request.query.phrases else SHORTEST, ROWS_PER_ITEM * (limit + 5)
    )
    lists = [_by_keywords(request, wanted, per_item)]
    if request.is_embedded:
        lists.append(_by_meaning(request, wanted, per_item))
    if request.is_listing:
        meant = np.flatnonzero(request.admitted & (request.in_window() | request.by_author()))
        lists.append(_by_score(index, meant, index["at"][meant], wanted, per_item))
    best = np.concatenate([each[:NEIGHBOURS_OF] for each in lists])
    rows: Rows = np.unique(np.concatenate([*lists, index.neighbourhoods(best, NEAR).ravel()]))
    return rows[request.admitted[rows]]


class Lift:
    """How much each row is favoured."""

    def __init__(self, request: Request, fresh: float = 0) -> None:
        self._request, self._fresh = request, fresh
        leaves = 1 + SCARCE * request.scarcity + PREFERRED * request.preference
        self._leaves = leaves.astype(np.float32)
        self._gains: list[tuple[float, Callable[[Rows], Mask]]] = []
        if request.query.window:
            self._gains.append((IN_WINDOW, request.in_window))
        if request.in_project is not None:
            self._gains.append((IN_PROJECT, request.in_project.take))
        if request.authors:
            self._gains.append((BY_AUTHOR, request.by_author))
        self._most = (1 + fresh) * leaves.max(initial=1) * prod(1 + it for it, _ in self._gains)

    def of(self, rows: Rows) -> Floats:
        index = self._request.index
        lift: Floats = self._leaves.take(index["leaf"].take(rows))
        for gain, applies in self._gains:
            lift *= 1 + np.float32(gain) * applies(rows)
        if self._fresh:
            lift *= 1 + self._fresh * freshness(index["at"].take(rows), self._request.query.now)
        return lift

    def best(self, rows: Rows | slice, scores: NDArray[Any], count: int) -> tuple[Rows, Floats]:
        """The rows that lead once lifted, with their scores. Few are near enough to be tried."""
        if not (count and len(scores)):
            return np.zeros(0, np.intp), np.zeros(0)
        least = scores[top(scores, count)].min()
        places = np.flatnonzero(scores >= min(least, scores.dtype.type(least / self._most)))
        near = places if isinstance(rows, slice) else rows[places]
        lifted = scores[places] * self.of(near)
        best = top(lifted, count)
        return near[best], lifted[best]


def _by_keywords(request: Request, wanted: int, per_item: int) -> Rows:
    (rows, scores), lift, count = request.keywords.scores(), Lift(request, FRESH), 2 * wanted
    while True:
        leaders = _by_score(request.index, *lift.best(rows, scores, count), wanted, per_item)
        if len(leaders) >= wanted or count >= len(rows):
            return leaders
        count *= WIDENING


def _by_score(index: Index, rows: Rows, scores: Floats, wanted: int, per_item: int) -> Rows:
    """The best rows, best first. A long document or a repeated text cannot fill the list."""
    count = 2 * wanted
    while True:
        best = top(scores, count)
        leaders = rows[best[np.lexsort((-index["at"][rows[best]], -scores[best]))]]
        leaders = leaders[occurrence(index["first"][leaders]) < per_item]
        content = index["digest"][leaders] + index["leaf"][leaders] + index["author"][leaders]
        leaders = leaders[occurrence(content) < wanted // COPIES_SHARE]
        if len(leaders) >= wanted or count >= len(rows):
            return leaders[:wanted]
        count *= WIDENING


def _by_meaning(request: Request, wanted: int, per_item: int) -> Rows:
    """Signs pick the likely rows of a large set; their whole vectors then order them."""
    index, count = request.index, wanted * RESCORED_PER_WANTED
    eligible = request.admitted & index.embedded
    size = int(np.count_nonzero(eligible))
    scanned = np.flatnonzero(eligible) if size < SCANNED_WHOLE * index.size else slice(index.size)
    lift, rough = Lift(request), index.meanings.agreement(request.vector, scanned)
    if size < len(rough):
        np.putmask(rough, ~eligible, NEVER)
    while True:
        likely, _ = lift.best(scanned, rough, min(count, size))
        cosines = index.meanings.cosines(request.vector, likely)
        leaders = _by_score(index, likely, cosines * lift.of(likely), wanted, per_item)
        if len(leaders) >= wanted or count >= size:
            return leaders
        count *= WIDENING
