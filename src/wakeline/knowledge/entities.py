"""Entities and the graph of their links. Names stay apart until evidence or the user joins them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import combinations

from apsw import Connection

from wakeline.domain.entities import Alias, Entity, EntityKind, Link
from wakeline.domain.errors import Conflict, InvalidInput, NotFound
from wakeline.domain.records import Item
from wakeline.domain.scope import EVERYTHING, Scope
from wakeline.knowledge import lexicon, names
from wakeline.knowledge.rules.mentions import Mention
from wakeline.store import entities, items, marks
from wakeline.store.database import Store
from wakeline.text.terms import fold

_ITEMS_PER_NAME = 200  # links are counted over each name's newest mentions
_RELATIONS = {
    (EntityKind.PERSON, EntityKind.PERSON): "appears with",
    (EntityKind.PERSON, EntityKind.PROJECT): "takes part in",
    (EntityKind.PROJECT, EntityKind.TOOL): "uses",
}


@dataclass(frozen=True, slots=True)
class MergeSuggestion:
    entity: Entity
    into: Entity
    ambiguous: bool  # it fits another entity just as well


@dataclass(frozen=True, slots=True)
class Graph:
    entities: list[Entity]
    links: list[Link]


def record(store: Store, db: Connection, item: Item, mentions: list[Mention]) -> None:
    def id_of(mention: Mention) -> str:
        return "e" + store.digest(mention.key.encode(), 7).hex()

    def is_namesake(mention: Mention) -> bool:
        """Whether this name is already somebody's at another address."""
        if "@" not in mention.handle[1:]:
            return False
        owners = entities.addresses_of(db, id_of(mention))
        return bool(owners) and id_of(Mention(mention.kind, mention.handle)) not in owners

    def add(mention: Mention) -> str:
        alias_id = id_of(mention)
        entities.add_mention(db, item, alias_id, mention.kind, mention.name, mention.is_exact)
        return alias_id

    entities.clear_mentions(db, item)
    for mention in mentions:
        full_name = f"{mention.name} <{mention.handle}>"
        alias_id = add(replace(mention, name=full_name) if is_namesake(mention) else mention)
        if mention.handle and (handle_id := add(Mention(mention.kind, mention.handle))) != alias_id:
            entities.merge_by_evidence(db, handle_id, alias_id, item)


def known(db: Connection, scope: Scope, alias_ids: Collection[str] | None = None) -> list[Entity]:
    """The most mentioned first."""
    merges = entities.merges(db)
    groups: dict[str, list[Alias]] = defaultdict(list)
    for alias in entities.aliases(db, scope, alias_ids):
        root = _root(merges, alias.id)
        groups[root].insert(0 if alias.id == root else len(groups[root]), alias)
    return sorted(map(_entity, groups.values()), key=lambda entity: -entity.mentions)


def matching(found: list[Entity], query: str) -> list[Entity]:
    """By id, by part of any name, by sound across alphabets, or by a tool's other spelling."""
    tool, sounds = lexicon.tool_named(query), names.sounds(query)

    def fits(alias: Alias) -> bool:
        if query == alias.id or fold(query) in fold(alias.name):
            return True
        if alias.kind is EntityKind.PERSON:
            return bool(sounds) and sounds <= names.sounds(alias.name)
        return tool is not None and tool.name == alias.name

    return [entity for entity in found if any(map(fits, entity.aliases))]


def suggestions(found: list[Entity]) -> list[MergeSuggestion]:
    """Names of one kind, where one sounds like the other or like a part of it."""
    sounds = {
        entity.id: names.sounds(entity.name.partition("@")[0] or entity.name) for entity in found
    }
    holders: dict[tuple[EntityKind, str], list[Entity]] = defaultdict(list)
    for entity in found:
        for word in sounds[entity.id]:
            holders[entity.kind, word].append(entity)
    suggested = []
    for entity in found:
        own = sounds[entity.id]
        fuller = [
            other
            for other in holders[entity.kind, min(own, default="")]
            if own < sounds[other.id]
            or (
                own == sounds[other.id]
                and (other.mentions, other.id) > (entity.mentions, entity.id)
            )
        ]
        suggested += [MergeSuggestion(entity, other, len(fuller) > 1) for other in fuller]
    return suggested


def merge(store: Store, entity_id: str, into: str) -> Entity:
    with store.write() as db:
        one, other = _holding(db, entity_id), _holding(db, into)
        if one == other:
            raise InvalidInput("Those are one entity already.")
        merges = entities.merges(db)
        entities.merge_by_user(db, _root(merges, one.id), _root(merges, other.id))
        return _holding(db, into)


def unmerge(store: Store, alias_id: str) -> Entity:
    with store.write() as db:
        _holding(db, alias_id)
        if not entities.merges(db).get(alias_id):
            raise Conflict("That name was not merged into another. Give the id of an alias.")
        entities.merge_by_user(db, alias_id, None)
        return _holding(db, alias_id)


def keep_apart(store: Store, one: str, other: str, is_apart: bool) -> Entity:
    with store.write() as db:
        entity = _holding(db, one)
        marks.put(db, _apart_mark(entity, _holding(db, other)), is_apart)
        return entity


def is_kept_apart(db: Connection, suggestion: MergeSuggestion) -> bool:
    return bool(marks.get(db, _apart_mark(suggestion.entity, suggestion.into)))


def _apart_mark(*pair: Entity) -> str:
    """Ids are keyed hashes, so the mark holds no name."""
    return " ".join(["apart", *sorted(entity.id for entity in pair)])


def graph(db: Connection, scope: Scope, query: str | None, limit: int) -> Graph:
    """The entities that match and their closest neighbours, or else the most mentioned."""
    found = known(db, scope)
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
    shown = [entity_of[entity_id] for entity_id in dict.fromkeys(ranked)][:limit]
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


def _root(merges: dict[str, str | None], alias_id: str) -> str:
    path = [alias_id]
    while target := merges.get(path[-1]):
        if target in path:  # evidence may close a loop that the user's merge began
            return min(path[path.index(target) :])
        path.append(target)
    return path[-1]


def _entity(aliases: list[Alias]) -> Entity:
    first, mentions = aliases[0], sum(alias.mentions for alias in aliases)
    last_seen = max(alias.last_seen for alias in aliases)
    return Entity(first.id, first.kind, first.name, aliases, mentions, last_seen)


def _holding(db: Connection, alias_id: str) -> Entity:
    merges = entities.merges(db)
    root = _root(merges, alias_id)
    family = {root, *(each for each in merges if _root(merges, each) == root)}
    for entity in known(db, EVERYTHING, family):
        if any(alias.id == alias_id for alias in entity.aliases):
            return entity
    raise NotFound("No entity has that id. `wakeline entity list` shows them.")
