"""The search layer's front."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice

import apsw

from wakeline.core import clock
from wakeline.core.assertions import ContextType
from wakeline.core.errors import InvalidInput
from wakeline.core.home.settings import SettingsFile
from wakeline.core.jobs import Job
from wakeline.core.patterns import lazy_regex
from wakeline.core.pools import POOLS
from wakeline.core.records import Item, Kind, Removal
from wakeline.core.scope import EVERYTHING, Scope
from wakeline.knowledge.aliases import names_of_people
from wakeline.models.embedder import Embedder
from wakeline.search import completing, declared, filing, hits, likely, occurrences, tree
from wakeline.search.citing import Cited, Citing
from wakeline.search.embedding import Embedding
from wakeline.search.holding import holding, is_held_beyond, named, passages_holding
from wakeline.search.indexer import Indexer
from wakeline.search.ranking import sufficiency
from wakeline.search.ranking.candidates import Candidates
from wakeline.search.ranking.keywords import Keywords
from wakeline.search.ranking.query import Query, read_query
from wakeline.search.ranking.request import Request
from wakeline.search.ranking.shortlist import ROWS_PER_ITEM
from wakeline.search.results import Found, Period
from wakeline.search.traits import type_bits
from wakeline.sources.identity import UserNames
from wakeline.store import activity, items, overruled, pools
from wakeline.store.database import Store

POOL_NAME = lazy_regex(r"\w[\w -]{0,63}")
DESCRIPTION_CHARACTERS = 200
JUDGED = 5  # the leading hits by which sufficiency is judged


class Search:
    def __init__(self, store: Store, settings: SettingsFile) -> None:
        self._store = store
        chosen = settings.current
        self.embedder = Embedder(chosen.embedder, self.log_download, chosen.accelerator)
        self._indexer = Indexer(store)
        self._embedding = Embedding(store, settings, self._indexer, self.embedder)
        self.citing = Citing(UserNames(lambda: settings.current.me).include)
        self.jobs: list[Job] = [self._embedding, self._indexer]

    def log_download(self) -> None:
        with self._store.write() as db:
            activity.record(db, "models", "request", "model download")

    def find(
        self,
        query: str,
        scope: Scope = EVERYTHING,
        limit: int = 10,
        *,
        prefer: Collection[str] = (),
        types: Collection[ContextType] = (),
        now: datetime | None = None,
        passages: int = 1,
        with_declared: bool = False,
        as_typed: bool = False,
    ) -> Found:
        """`scope` and `types` exclude. `prefer` boosts pools, projects and kinds.

        A hit has up to so many `passages`. `with_declared` adds Facts and typed todos.
        A query `as_typed` may end in half a word.
        """
        read = read_query(query, now or clock.now(), as_typed)
        index, encoder = self._indexer.index, self.embedder.encoder
        starts = occurrences.starts_meant(self._store, scope, read)
        people = names_of_people(self._store, scope)

        def rank(read: Query) -> tuple[Keywords, Candidates]:
            with index.lock:
                request = Request(
                    index, read, encoder, scope, type_bits(types), prefer, starts, people
                )
                return request.keywords, Candidates(request, limit, max(ROWS_PER_ITEM, passages))

        keywords, candidates = rank(read)
        if beginning := keywords.unfinished:
            with self._store.read() as db:
                endings = completing.completions(db, scope, beginning)
            if endings:
                keywords, candidates = rank(replace(read, completions=endings))
        with self._store.read() as db:
            placed = hits.page(db, candidates, read, limit, scope)
            if with_declared:
                shown = {each.item.id for each in placed}
                typed = declared.matches(db, keywords, scope, types, shown, limit)
                placed = hits.with_declared(placed, typed, read, limit)
            doubts = overruled.doubts(db, scope, [each.item.id for each in placed])
            excerpts = [
                [
                    hits.as_excerpt(each.item, cited, start, keywords.written, doubts[each.item.id])
                    for start, cited in islice(self._cite(db, each, candidates), passages)
                ]
                for each in placed
            ]
        confidence = max((each.confidence for each in placed[:JUDGED]), default=0.0)
        return Found(
            hits=[hits.as_hit(*each, starts) for each in zip(placed, excerpts, strict=True)],
            sufficient=confidence >= sufficiency.SUFFICIENT,
            confidence=round(confidence, 4),
            window=Period(read.window.since, read.window.until) if read.window else None,
            corrections=keywords.corrections,
        )

    def _cite(
        self, db: apsw.Connection, placed: hits.Placed, candidates: Candidates
    ) -> Iterator[tuple[int, Cited]]:
        """The passages of a hit, best first, each by its start. No words are shown twice."""
        shown: list[Cited] = []
        for start, stop in chain([placed.span], hits.further_passages(placed, candidates)):
            if any(start < each.stop and each.start < stop for each in shown):
                continue
            cited = self.citing.with_context(db, placed.item, start, stop)
            if any(cited.start < each.stop and each.start < cited.stop for each in shown):
                cited = self.citing.passage(db, placed.item, start, stop)
            shown.append(cited)
            yield start, cited

    def passages(self, query: str, scope: Scope, now: datetime) -> likely.Likely:
        """What is worth reading for an answer: several passages of each likely Item."""
        index, encoder = self._indexer.index, self.embedder.encoder
        read = read_query(query, now)
        starts = occurrences.starts_meant(self._store, scope, read)
        people = names_of_people(self._store, scope)
        with index.lock:
            return likely.passages(
                Request(index, read, encoder, scope, 0, (), starts, people), starts
            )

    def holding(
        self, terms: Collection[str], scope: Scope, at_least: int = 1, limit: int = 100
    ) -> list[int]:
        """The seqs of the Items that hold so many of these terms."""
        return holding(self._indexer.index, terms, scope, at_least, limit)

    def named(self, terms: Collection[str], scope: Scope, limit: int) -> list[int]:
        return named(self._indexer.index, terms, scope, limit)

    def passages_holding(self, terms: Collection[str], scope: Scope) -> list[likely.Place]:
        return passages_holding(self._indexer.index, terms, scope)

    def is_held_beyond(self, terms: Collection[str], leaving: Collection[int]) -> bool:
        return is_held_beyond(self._indexer.index, terms, leaving)

    def tree(self, scope: Scope = EVERYTHING, depth: int = 2) -> list[tree.Node]:
        """The pools in scope. Counts cover all time."""
        index = self._indexer.index
        with index.lock:
            sizes = (index.leaves.items * index.leaves.admitted(scope)).tolist()
            counts = {leaf: n for leaf, n in zip(index.leaves.all, sizes, strict=True) if n}
        with self._store.read() as db:
            described = {leaf.pool: "" for leaf in counts if leaf.pool not in POOLS}
            described = POOLS | described | pools.described(db)
            summaries = items.select(db, scope, [Kind.PROJECT], limit=-1) if depth > 1 else []
        visible = {k: v for k, v in described.items() if scope.pools is None or k in scope.pools}
        projects = {
            item.project or "": " ".join(item.text.split())[:DESCRIPTION_CHARACTERS]
            for item in summaries
        }
        return tree.grow(counts, visible, projects, depth)

    def added(self, db: apsw.Connection, items: Sequence[Item]) -> None:
        self._indexer.added(db, items)

    def removed(self, db: apsw.Connection, items: Sequence[Item], reason: Removal) -> None:
        self._indexer.removed(db, items, reason)

    def refiled(self, db: apsw.Connection) -> None:
        """Stored Items have changed their project or place."""
        self._indexer.reload(db)

    def rebuild(self) -> None:
        """Derive the indexes from the Items again."""
        self._indexer.rebuild()

    pick_pool = staticmethod(filing.pick_pool)

    def check_pool(self, name: str) -> None:
        """Register a pool that is named for the first time. It starts hidden from agents."""
        with self._store.read() as db:
            if name in pools.described(db):
                return
        if not POOL_NAME.fullmatch(name):
            raise InvalidInput("A pool's name is up to 64 letters, digits, spaces and hyphens.")
        with self._store.write() as db:
            pools.add(db, name, "")

    def notices(self) -> list[str]:
        """What is missing, for `status`."""
        if self.embedder.loading:
            loading = f"The embedding model is loading{self.embedder.progress}."
            return [f"{loading} Search by keyword works meanwhile."]
        return [self.embedder.problem] if self.embedder.problem else []

    def close(self) -> None:
        self.embedder.close()
        self._embedding.close()
        self._indexer.close()
