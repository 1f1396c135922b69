"""Scoring: one weighted sum of signals, so that every hit can explain itself."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from wakeline.domain.scope import Scope
from wakeline.search.entries import ASKS, type_bits
from wakeline.search.index.arrays import Floats, Mask, Rows, occurrence
from wakeline.search.index.index import Index
from wakeline.search.ranking import routing, shortlist
from wakeline.search.ranking.keywords import Keywords, saturate
from wakeline.search.ranking.query import Query
from wakeline.search.ranking.weights import BOOSTS, MATCHES
from wakeline.store.vectors import quantise
from wakeline.text.context_types import types_asked

DAY = 86_400
SHORTLIST = 80
NEIGHBOURS_OF = 20
FRESH_DAYS = 30
TOLD_WITHIN_DAYS = 7  # what happened is often written down a little later
# The best match counts as whole only if it holds this much of the query.
EXPECTED_SHARE = 0.5
GROUP_LENGTH_SHARE = 0.75


@dataclass(frozen=True, slots=True)
class Request:
    query: Query
    vector: Floats | None
    scope: Scope
    limit: int
    prefer: Collection[str] = ()
    traits: int = 0


class Ranker:
    """Ranks one request. The caller holds the index's lock."""

    def __init__(self, index: Index, request: Request) -> None:
        self._index, self._request, self._query = index, request, request.query
        self._vector = None if request.vector is None else quantise(request.vector)
        self._admitted = index.admitted(request.scope, request.traits)
        self.keywords = Keywords(index, request.query, self._admitted)
        self._authors = [number for named in self.keywords.authors.values() for number in named]
        self._scarcity = routing.scarcity(index.shelves, index.shelves.admitted(request.scope))
        self._affinity = routing.affinity(index.shelves, request.vector)
        self._preference = routing.preference(index.shelves, request.prefer)
        self.rows = self._shortlist()
        self.signals = self._match()
        self.points = {name: MATCHES[name] * value for name, value in self.signals.items()}
        self.fit = self._fit()
        self.signals |= (boosts := self._boosts())
        self.points |= {name: BOOSTS[name] * value for name, value in boosts.items()}

    def _shortlist(self) -> Rows:
        index, lift = self._index, self._lift()
        wanted = max(SHORTLIST, shortlist.ROWS_PER_ITEM * self._request.limit + SHORTLIST // 4)
        rows, scores = self.keywords.scores()
        scores = scores * lift[rows] * (1 + 0.2 * self._freshness(rows))
        lists = [shortlist.by_score(index, rows, scores, wanted)]
        if self._vector is not None:
            lists.append(shortlist.by_meaning(index, self._vector, lift, wanted))
        if not self.keywords.is_topic.any() and (self._query.window or self._authors):
            meant = np.flatnonzero(self._admitted & (self._in_window() | self._by_author()))
            lists.append(shortlist.by_score(index, meant, index["at"][meant], wanted))
        best = np.concatenate([each[:NEIGHBOURS_OF] for each in lists])
        rows = np.unique(np.concatenate([*lists, shortlist.neighbourhoods(index, best).ravel()]))
        return rows[self._admitted[rows]]

    def _lift(self) -> Floats:
        """How much each row is favoured in the shortlists; zero if it is out of scope."""
        shelves = 1 + 0.5 * self._scarcity + 0.3 * self._preference + 0.1 * self._affinity
        lift: Floats = shelves.astype(np.float32).take(self._index["shelf"]) * self._admitted
        if self._query.window:
            lift *= 1 + np.float32(0.8) * self._in_window()
        if self._authors:
            lift *= 1 + np.float32(0.3) * self._by_author()
        return lift

    def _in_window(self) -> Mask:
        at, window = self._index["at"], self._query.window
        if window is None:
            return np.zeros(len(at), bool)
        inside: Mask = (at >= window.since.timestamp()) & (at < window.until.timestamp())
        return inside

    def _by_author(self, rows: Rows | slice = slice(None)) -> Mask:
        return np.isin(self._index["author"][rows], self._authors, kind="sort")

    def _freshness(self, rows: Rows) -> Floats:
        age = np.abs(self._query.now - self._index["at"][rows])
        freshness: Floats = FRESH_DAYS * DAY / (FRESH_DAYS * DAY + age)
        return freshness

    def _match(self) -> dict[str, Floats]:
        index, keywords, rows = self._index, self.keywords, self.rows
        around = shortlist.neighbourhoods(index, rows)
        around = np.where(self._admitted[around], around, rows)
        counts = keywords.in_rows(around)
        lengths = index["length"][around, None] / keywords.average_length
        nearby = self._scaled(saturate(counts, lengths), by=2)
        distinct = np.r_[np.ones((1, len(rows)), bool), around[1:] != around[:-1]][..., None]
        window = saturate((counts * distinct).sum(axis=0), lengths.mean(axis=0))
        groups = index["group"][rows].astype(np.intp)
        in_groups = keywords.in_groups(groups)
        group_lengths = index["group_length"][groups, None]
        typical = max(np.median(group_lengths), 1) if len(rows) else 1
        in_names = keywords.in_names(index["first"][rows].astype(np.intp))
        meaning = self._meaning(around, nearby)
        asks = (index["traits"][around[1]] & ASKS != 0) & (around[1] != rows)

        topic = (
            keywords.weights * keywords.is_topic if keywords.is_topic.any() else keywords.weights
        )
        topic = topic / max(topic.sum(), 1e-9)
        self.coverage: Floats = (counts[2] + in_names > 0) @ topic
        self.nearby_coverage: Floats = (window + in_names > 0) @ topic
        self.has_term: Mask = (counts[2] + in_names).any(axis=1)
        exact = keywords.weights * keywords.is_exact
        exact = exact / max(exact.sum(), 1e-9)
        own = (nearby + meaning) / 2
        return {
            "keywords": nearby[2],
            "meaning": meaning[2],
            "nearby keywords": self._scaled(window),
            "nearby meaning": meaning.mean(axis=0),
            "whole": self._scaled(saturate(in_groups, group_lengths / typical, GROUP_LENGTH_SHARE)),
            "reply": np.where(asks, own[1], own[2] * (around[1] == rows)),
            "name": in_names @ topic,
            "exact": ((counts[2] > 0) + 0.5 * in_names) @ exact,
        }

    def _scaled(self, worth: Floats, by: int | slice = slice(None)) -> Floats:
        """BM25 with the best at 1, unless even the best holds little of the query."""
        scores = worth @ self.keywords.weights
        expected = EXPECTED_SHARE * self.keywords.weights.sum()
        scaled: Floats = scores / max(scores[by].max(initial=0), expected, 1e-9)
        return scaled

    def _meaning(self, around: Rows, keywords: Floats) -> Floats:
        """A row that is not embedded yet is taken to mean what its words suggest."""
        self.similarity: Floats = np.full(len(self.rows), np.nan)
        guess = 0.6 * keywords
        if self._vector is None:
            return guess
        rows, places = np.unique(around, return_inverse=True)
        cosines = self._index.meanings.cosines(self._vector, rows)[places]
        known = self._index.embedded[around]
        self.similarity = np.where(known[2], cosines[2], np.nan)
        return np.where(known, np.maximum(cosines, 0), guess)

    def _fit(self) -> Floats:
        """From 0 to 1. Boosts grow with it, so that none lifts what does not match."""
        total = sum(self.points.values(), np.zeros(len(self.rows)))
        if not self.keywords.is_topic.any() and (self._query.window or self._authors):
            return np.ones(len(self.rows))
        fit: Floats = total / max(total.max(initial=0), 1e-9)
        return fit

    def _boosts(self) -> dict[str, Floats]:
        index, rows, fit = self._index, self.rows, self.fit
        shelf = index["shelf"][rows]
        order = np.argsort(-fit)
        leads_pool = np.empty(len(rows), bool)
        leads_pool[order] = occurrence(index.shelves.pool[shelf[order]]) == 0
        length = np.minimum(index["length"][rows] / self.keywords.average_length, 2)
        in_thread = index["group"][rows] != index["first"][rows]
        asked = type_bits(types_asked(self._query.text))
        return {
            "time": self._timeliness() * np.sqrt(fit),
            "author": self._by_author(rows) * np.sqrt(fit),
            "recent": self._freshness(rows) * fit**2,
            "substance": np.where(in_thread, np.log(length + 0.2), 0) * fit,
            "small pool": self._scarcity[shelf] * leads_pool * fit,
            "route": self._affinity[shelf] * fit,
            "preferred": self._preference[shelf] * fit,
            "type": (index["traits"][rows] & asked != 0) * fit,
        }

    def _timeliness(self) -> Floats:
        at, window = self._index["at"][self.rows], self._query.window
        if window is None:
            return np.zeros(len(at))
        late = (at - window.until.timestamp()) / (TOLD_WITHIN_DAYS * DAY)
        timeliness: Floats = np.where(late < 0, 1, 0.5 * np.exp(-np.abs(late)))
        return timeliness * (at >= window.since.timestamp())
