"""Knowing when nothing fits: a logistic model, fitted on questions asked of the wrong memory."""

import math

from wakeline.search.ranking.candidates import Candidate

SUFFICIENT = 0.5
RELEVANT = 0.1
GUESSED_SIMILARITY = 0.6  # of a passage that holds every term, until it is embedded


def confidence(candidate: Candidate) -> float:
    """The chance that this passage is about what was asked."""
    similarity = candidate.similarity
    if similarity is None:
        similarity = GUESSED_SIMILARITY * candidate.coverage
    by_words = 3 * candidate.coverage + 6.2 * candidate.nearby_coverage + 2 * candidate.by_author
    # Without shared words, a translation or a reworded note can still be close enough. A line of
    # chat is too often close to anything.
    by_meaning_alone = 3.6 if candidate.is_foreign else 0 if candidate.is_turn else 2.6
    return 1 / (1 + math.exp(9.1 - 11.5 * similarity - max(by_words, by_meaning_alone)))
