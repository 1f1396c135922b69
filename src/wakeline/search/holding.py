"""Which Items hold some terms: by keyword alone, with no ranking."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
from apsw import Connection

from wakeline.core.scope import Scope
from wakeline.search.entries import key, name_key
from wakeline.search.index.index import Index
from wakeline.search.likely import Place
from wakeline.store import passages
from wakeline.store.passages import NUMBER_BITS


def holding(
    index: Index, terms: Collection[str], scope: Scope, at_least: int = 1, limit: int = 100
) -> list[int]:
    """The `seq`s of Items with so many terms in a passage: the most first, then the newest."""
    with index.lock:
        found = index.postings.matches([key(term) for term in terms]).row
        rows, counts = np.unique(found[index.admitted(scope)[found]], return_counts=True)
        rows, counts = rows[counts >= at_least], counts[counts >= at_least]
        seqs = index["id"][rows[np.lexsort((-index["at"][rows], -counts))]] >> NUMBER_BITS
    return list(dict.fromkeys(seqs.tolist()))[:limit]


def named(index: Index, terms: Collection[str], scope: Scope, limit: int) -> list[int]:
    """The `seq`s of some Items with all these terms in their title or path."""
    with index.lock:
        lots = index.postings.holding_all([name_key(term) for term in terms]) if terms else ()
        rows = np.concatenate([np.empty(0, np.intp), *lots])
        seqs = index["id"][rows[index.admitted(scope)[rows]][:limit]] >> NUMBER_BITS
    return list(map(int, seqs))


def passages_holding(index: Index, terms: Collection[str], scope: Scope) -> list[Place]:
    """Every passage that holds all these terms, the oldest first."""
    with index.lock:
        lots = index.postings.holding_all([key(term) for term in terms]) if terms else ()
        rows = np.concatenate([np.empty(0, np.intp), *lots])
        rows = rows[index.admitted(scope)[rows]]
        rows = rows[np.argsort(index["at"][rows], kind="stable")]
        columns = (index["id"][rows] >> NUMBER_BITS, index["start"][rows], index["stop"][rows])
    return list(map(Place, *(column.tolist() for column in columns)))


def held_by_each(db: Connection, terms: Collection[str], seqs: Collection[int]) -> list[set[str]]:
    """Which of these terms each of these Items holds. Only their own passages are read."""
    asked = defaultdict[int, list[str]](list)
    for term in terms:
        asked[key(term)].append(term)
    held = defaultdict[int, set[str]](set)
    for seq, packed in passages.terms_of(db, seqs):
        for each in asked.keys() & np.frombuffer(packed, "<u4").tolist():
            held[seq].update(asked[each])
    return list(held.values())


def is_held_beyond(index: Index, terms: Collection[str], leaving: Collection[int]) -> bool:
    """Whether an Item other than those with these `seq`s has all the terms in a passage."""
    with index.lock:
        for rows in index.postings.holding_all([key(term) for term in terms]):
            seqs = index["id"][rows[index["alive"][rows]]] >> NUMBER_BITS
            if any(int(seq) not in leaving for seq in seqs):
                return True
    return False
