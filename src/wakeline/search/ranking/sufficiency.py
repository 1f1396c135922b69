"""Knowing when nothing fits."""

import math
from collections.abc import Sequence

from wakeline.search.ranking.candidates import Candidate

SUFFICIENT = 0.5
JUDGED = 5


def confidence(leaders: Sequence[Candidate]) -> float:
    return max(map(_confidence, leaders[:JUDGED]), default=0)


def _confidence(candidate: Candidate) -> float:
    similarity = 0.6 * candidate.coverage if candidate.similarity is None else candidate.similarity
    return 1 / (1 + math.exp(5 - 9 * similarity - 4 * candidate.nearby_coverage))


def is_relevant(candidate: Candidate) -> bool:
    return candidate.coverage >= 0.5 or _confidence(candidate) >= 0.25
