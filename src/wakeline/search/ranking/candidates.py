"""The outcome of ranking, copied out of the index so that its lock can be released."""

from dataclasses import dataclass

import numpy as np

from wakeline.search.index.arrays import occurrence
from wakeline.search.index.index import Index
from wakeline.search.ranking.ranker import Ranker
from wakeline.store.passages import NUMBER_BITS


@dataclass(frozen=True, slots=True)
class Candidate:
    """An Item's best passage."""

    seq: int
    start: int
    stop: int
    points: dict[str, float]
    fit: float
    similarity: float | None
    coverage: float
    nearby_coverage: float
    has_term: bool


class Candidates:
    """One for each Item, best first. Of two with the same score, the newer leads."""

    def __init__(self, index: Index, ranker: Ranker) -> None:
        rows, self._ranker = ranker.rows, ranker
        self._points = np.array(list(ranker.points.values()))
        order = np.lexsort((-index["first"][rows], -index["at"][rows], -self._points.sum(axis=0)))
        self._order = order[occurrence(index["first"][rows[order]]) == 0]
        self._places = np.array(
            [index["id"][rows] >> NUMBER_BITS, index["start"][rows], index["stop"][rows]]
        )

    def __len__(self) -> int:
        return len(self._order)

    def page(self, first: int, count: int) -> list[Candidate]:
        ranker, chosen = self._ranker, self._order[first : first + count]
        return [
            Candidate(
                *self._places[:, at].tolist(),
                points=dict(zip(ranker.points, self._points[:, at].tolist(), strict=True)),
                fit=float(ranker.fit[at]),
                similarity=None if np.isnan(cosine := ranker.similarity[at]) else float(cosine),
                coverage=float(ranker.coverage[at]),
                nearby_coverage=float(ranker.nearby_coverage[at]),
                has_term=bool(ranker.has_term[at]),
            )
            for at in chosen.tolist()
        ]
