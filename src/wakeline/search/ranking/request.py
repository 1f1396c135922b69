"""One request, read against the index: what it admits, and what it leans to."""

from collections.abc import Collection

import numpy as np

from wakeline.domain.scope import Scope
from wakeline.models.embedder import Encoder
from wakeline.search.index.arrays import Mask, Rows
from wakeline.search.index.index import Index
from wakeline.search.ranking import routing
from wakeline.search.ranking.keywords import Keywords
from wakeline.search.ranking.query import Query
from wakeline.store.vectors import quantise
from wakeline.text.terms import STOP_WORDS

EVERY_ROW = slice(None)


class Request:
    """Valid for as long as the caller holds the index's lock."""

    def __init__(
        self,
        index: Index,
        query: Query,
        encoder: Encoder | None,
        scope: Scope,
        traits: int,
        prefer: Collection[str],
    ) -> None:
        self.index, self.query = index, query
        self.admitted = index.admitted(scope, traits)
        is_word = encoder.is_word if encoder else STOP_WORDS.__contains__
        self.keywords = Keywords(index, query, self.admitted, is_word)
        vector, self.chance = None, encoder.chance if encoder else 0
        if encoder and encoder.identity == index.meanings.model and query.text:
            meant = [query.topic or query.text, *self.keywords.corrections.values()]
            vector = encoder.embed_query(" ".join(meant))
        self.vector = None if vector is None else quantise(vector)
        self.authors = [number for named in self.keywords.authors.values() for number in named]
        # "Yesterday" or "Anna" alone asks for a listing, and there is no subject to match.
        self.is_listing = bool(query.window or self.authors) and not self.keywords.is_topic.any()
        self.scarcity = routing.scarcity(index.shelves, index.shelves.admitted(scope))
        self.affinity = routing.affinity(index.shelves, vector)
        self.preference = routing.preference(index.shelves, prefer)

    def in_window(self, rows: Rows | slice = EVERY_ROW) -> Mask:
        at, window = self.index["at"][rows], self.query.window
        if window is None:
            return np.zeros(len(at), bool)
        inside: Mask = (at >= window.since.timestamp()) & (at < window.until.timestamp())
        return inside

    def by_author(self, rows: Rows | slice = EVERY_ROW) -> Mask:
        return np.isin(self.index["author"][rows], self.authors, kind="sort")
