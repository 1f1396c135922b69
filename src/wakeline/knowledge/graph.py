"""The links between entities: who and what appear in the same Items."""

from collections import Counter, defaultdict
from itertools import combinations

from apsw import Connection

from wakeline.domain.entities import Entity, EntityKind, Link
from wakeline.domain.scope import Scope
from wakeline.knowledge.entities import Graph, known, matching
from wakeline.store import entities, items
from wakeline.store.database import Store

_ITEMS_PER_NAME = 200  # links are counted over each name's newest mentions
_RELATIONS = {
    (EntityKind.PERSON, EntityKind.PERSON): "appears with",
    (EntityKind.PERSON, EntityKind.PROJECT): "takes part in",
    (EntityKind.PROJECT, EntityKind.TOOL): "uses",
}


def around(store: Store, db: Connection, scope: Scope, query: str | None, limit: int) -> Graph:
    """The entities that match and their closest neighbours, or else the most mentioned."""
    found = known(store, db, scope)
    centre = (matching(found, query) if query else found)[:limit]
    seqs = {
        seq
        for entity in centre
        for alias in entity.aliases
        for seq in entities.newest_items(db, scope, alias.id, _ITEMS_PER_NAME)
    }
    entity_of = {alias.id: entity for entity in found for alias in entity.aliases}
    together: dict[int, set[str]] = defaultdict(set)
    for seq, alias_id in entities.mentioned_in(db, seqs):
        together[seq].add(entity_of[alias_id].id)
    neighbours = Counter(entity_id for group in together.values() for entity_id in group)
    ranked = [*(entity.id for entity in centre), *(each for each, _ in neighbours.most_common())]
    by_id = {entity.id: entity for entity in found}
    shown = [by_id[entity_id] for entity_id in dict.fromkeys(ranked)][:limit]
    return Graph(shown, _links(db, shown, together))


def _links(db: Connection, shown: list[Entity], together: dict[int, set[str]]) -> list[Link]:
    kinds = {entity.id: entity.kind for entity in shown}
    order = list(EntityKind)
    shared: dict[tuple[str, str], list[int]] = defaultdict(list)
    for seq, group in together.items():
        members = sorted(group & kinds.keys(), key=lambda each: (order.index(kinds[each]), each))
        for pair in combinations(members, 2):
            shared[pair].append(seq)
    cited = items.by_seqs(db, {seqs[-1] for seqs in shared.values()}, with_text=False)
    return [
        Link(
            source,
            target,
            _RELATIONS.get((kinds[source], kinds[target]), "is mentioned with"),
            len(seqs),
            cited[seqs[-1]].citation,
        )
        for (source, target), seqs in sorted(shared.items(), key=lambda pair: -len(pair[1]))
    ]
