"""The signals of how well each shortlisted row matches, each from 0 to about 1."""

import numpy as np

from wakeline.search import traits
from wakeline.search.index.arrays import Floats, Mask, Rows
from wakeline.search.ranking.keywords import saturate
from wakeline.search.ranking.request import Request

NEAR, FAR = 2, 4  # passages or turns on each side
BEFORE, ITSELF = NEAR - 1, NEAR  # places in the near neighbourhood
EXPECTED_SHARE = 0.7  # the best match counts as whole only if it holds this much of the query
GROUP_SATURATION, GROUP_LENGTH_SHARE = 2.0, 0.6
GUESSED_COSINE = 0.6  # of a full keyword match that is not embedded yet
CHANCE_COSINE = 0.2
SHORT_TURN = 4  # terms


class Matching:
    def __init__(self, request: Request, rows: Rows) -> None:
        index, keywords = request.index, request.keywords
        self._request, self.rows = request, rows
        wider = index.neighbourhoods(rows, FAR)
        wider = np.where(request.admitted[wider], wider, rows)
        distinct, places = np.unique(wider, return_inverse=True)
        wider_counts, near = keywords.in_rows(distinct)[places], slice(FAR - NEAR, FAR + NEAR + 1)
        self._groups, self._group_places = np.unique(index["group"][rows], return_inverse=True)
        self._around, counts = wider[near], wider_counts[near]
        lengths = index["length"][self._around, None] / keywords.average_length
        bm25 = saturate(counts, lengths) @ keywords.weights
        bm25 /= _full_score(bm25[ITSELF], keywords.weights)
        is_new = np.diff(self._around, axis=0, prepend=-1) != 0
        nearby = saturate((counts * is_new[..., None]).sum(axis=0), lengths.mean(axis=0))
        first_rows, item_places = np.unique(index["first"][rows], return_inverse=True)
        named = keywords.in_names(first_rows)[item_places] > 0
        held = counts[ITSELF] > 0
        said_before = counts[:ITSELF].any(axis=0) & (self._around[BEFORE] != rows)[:, None]

        cosines = self._cosines()
        meaning = np.where(np.isnan(cosines), GUESSED_COSINE * bm25, cosines.clip(0))
        own = (bm25 + meaning) / 2
        self.similarity: Floats = cosines[ITSELF]
        self.own: Floats = own[ITSELF]
        self.held: Mask = held | named
        self.coverage: Floats = self.held @ keywords.topic_shares
        self.nearby_coverage: Floats = ((nearby > 0) | named) @ keywords.topic_shares
        wider_coverage = (wider_counts.any(axis=0) | named) @ keywords.topic_shares
        if request.is_listing:
            is_meant = request.in_window(rows) | request.by_author(rows)
            self.coverage = self.nearby_coverage = np.maximum(self.coverage, is_meant)
        script = index["traits"][rows] & traits.CYRILLIC
        self.is_foreign: Mask = script != traits.script_bit(request.query.text)
        self.signals: dict[str, Floats] = {
            "keywords": (bm25[ITSELF] + self.coverage) / 2,
            "meaning": meaning[ITSELF],
            "nearby keywords": _scaled(nearby, keywords.weights),
            "nearby coverage": (self.nearby_coverage + wider_coverage) / 2,
            "nearby meaning": meaning.mean(axis=0),
            "whole keywords": self._whole_keywords(),
            "whole meaning": self._best_in_group(meaning[ITSELF]),
            "best keywords": self._best_in_group(bm25[ITSELF]),
            "raises it": (held & ~said_before) @ keywords.topic_shares,
            "reply": own[BEFORE] * self._is_reply(),
            "continues": self._continues(own, index["length"][rows]),
            "name": named @ keywords.topic_shares,
            "exact": (held + 0.5 * named) @ keywords.exact_shares,
            "across languages": self._across_languages(),
        }

    def _cosines(self) -> Floats:
        """Not a number where there is no vector."""
        if not self._request.is_embedded:
            return np.full(self._around.shape, np.nan)
        index, vector = self._request.index, self._request.vector
        rows, places = np.unique(self._around, return_inverse=True)
        cosines = np.where(index.embedded[rows], index.meanings.cosines(vector, rows), np.nan)
        return (cosines[places] - self._request.chance) / (1 - self._request.chance)

    def _whole_keywords(self) -> Floats:
        """BM25 of the row's whole document or thread."""
        keywords = self._request.keywords
        counts = keywords.in_groups(self._groups)
        lengths = self._request.index["group_length"][self._groups, None].clip(1)
        relative = lengths * len(lengths) / max(lengths.sum(), 1)
        worth = saturate(counts, relative, GROUP_SATURATION, GROUP_LENGTH_SHARE)
        return _scaled(worth, keywords.group_weights)[self._group_places]

    def _best_in_group(self, values: Floats) -> Floats:
        best = np.zeros(len(self._groups))
        np.maximum.at(best, self._group_places, values)
        return best[self._group_places]

    def _is_reply(self) -> Mask:
        before = self._around[BEFORE]
        asked = self._request.index["traits"][before] & traits.ASKS != 0
        is_reply: Mask = asked & (before != self.rows)
        return is_reply

    def _continues(self, own: Floats, length: Floats) -> Floats:
        """A thought is often sent in several messages, of which only the first has the subject."""
        before = own[:ITSELF] * (self._around[:ITSELF] != self.rows)
        strength: Floats = before.max(axis=0) / (1 + length / SHORT_TURN)
        return strength

    def _across_languages(self) -> Floats:
        """Text in another script can earn nothing by keywords, so its meaning counts for more."""
        strength: Floats = self.is_foreign * np.fmax(self.similarity - CHANCE_COSINE, 0)
        return strength * (1 - self.coverage)


def _scaled(worth: Floats, weights: Floats) -> Floats:
    scores = worth @ weights
    return scores / _full_score(scores, weights)


def _full_score(scores: Floats, weights: Floats) -> float:
    return float(max(scores.max(initial=0), EXPECTED_SHARE * weights.sum(), 1e-9))
