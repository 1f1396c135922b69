"""The passages that are worth reading for an answer, where a page of hits has one for each Item."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import datetime
from itertools import compress
from typing import NamedTuple

import numpy as np

from wakeline.search.index.index import Index
from wakeline.search.ranking import sufficiency
from wakeline.search.ranking.candidates import Candidates
from wakeline.search.ranking.request import Request
from wakeline.store.passages import NUMBER_BITS

PASSAGES = 36
SHARES = (8, 5, 5, 3, 3, 2, 2, 2)  # of the leading Items; each later one gives a single passage
EXCHANGE_CHARACTERS, LONGEST_QUESTION = 520, 300
NEIGHBOURS = (1, -1, 2, -2, 3)  # a reply tells more than what went before


class Place(NamedTuple):
    seq: int
    start: int
    stop: int


class LikelyPassage(NamedTuple):
    found: Place
    exchange: list[Place]  # itself, among the turns around it if it is part of a conversation
    following: Place | None  # the passage after the exchange, if the Scope admits it
    score: float
    similarity: float | None
    confidence: float  # that it is about what was asked


class Likely(NamedTuple):
    passages: list[LikelyPassage]  # the best first
    weights: dict[str, float]  # the query's terms, respelt, by how much each tells
    spellings: Mapping[str, Collection[str]]  # by which a text may hold each: Robert for Bob
    named: set[str]  # the terms that name an author or a project
    unknown: set[str]  # those that nothing in the Scope holds
    corrections: dict[str, str]
    starts: Mapping[int, datetime]  # the occurrence that is meant, for each recurring event


def passages(request: Request, starts: Mapping[int, datetime]) -> Likely:
    chosen: list[LikelyPassage] = []
    shares: dict[int, int] = {}
    taken: Counter[int] = Counter()
    covered: set[int] = set()
    for row, candidate in Candidates(request, PASSAGES, SHARES[0]).passages():
        if row in covered:
            continue
        share = shares.setdefault(candidate.seq, (*SHARES, 1)[min(len(shares), len(SHARES))])
        if taken[candidate.seq] == share:
            continue
        taken[candidate.seq] += 1
        rows = _exchange(request, row) if candidate.is_turn else [row]
        covered.update(rows)
        after = int(request.index["next"][rows[-1]])
        is_followed = after != rows[-1] and request.admitted[after]
        chosen.append(
            LikelyPassage(
                found=_place(request.index, row),
                exchange=[_place(request.index, each) for each in rows],
                following=_place(request.index, after) if is_followed else None,
                score=sum(candidate.points.values()),
                similarity=candidate.similarity,
                confidence=sufficiency.confidence(candidate),
            )
        )
        if len(chosen) == PASSAGES:
            break
    keywords = request.keywords
    weighed = zip(keywords.terms, keywords.weights.tolist(), strict=True)
    weights = {term: weight for term, weight in weighed if weight}
    named = set(compress(keywords.terms, keywords.is_project | keywords.is_author))
    return Likely(
        chosen, weights, keywords.spellings, named, keywords.unknown, keywords.corrections, starts
    )


def _exchange(request: Request, row: int) -> list[int]:
    """The turn and its neighbours, in order, as many as make one passage."""
    index, reach = request.index, max(NEIGHBOURS)
    around = index.neighbourhoods(np.array([row]), reach)[:, 0]
    lengths = index["stop"][around] - index["start"][around]
    first = last = reach
    for offset in NEIGHBOURS:
        at = reach + offset
        if at not in (first - 1, last + 1) or around[at] in around[first : last + 1]:
            continue
        size = lengths[first : last + 1].sum()
        is_reply = offset == 1 and size <= LONGEST_QUESTION
        if request.admitted[around[at]] and (is_reply or size + lengths[at] <= EXCHANGE_CHARACTERS):
            first, last = min(first, at), max(last, at)
    return [int(each) for each in around[first : last + 1]]


def _place(index: Index, row: int) -> Place:
    seq = int(index["id"][row]) >> NUMBER_BITS
    return Place(seq, int(index["start"][row]), int(index["stop"][row]))
