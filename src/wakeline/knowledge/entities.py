"""Entities. Names stay apart until evidence or the user joins them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from apsw import Connection

from wakeline.core.caches import forgettable
from wakeline.core.entities import Alias, Entity, EntityKind
from wakeline.core.errors import Conflict, InvalidInput, NotFound
from wakeline.core.scope import EVERYTHING, Scope
from wakeline.extract import lexicon
from wakeline.extract.rules.mentions import NAMES_KEPT, as_shown, person, plain
from wakeline.knowledge import aliases
from wakeline.knowledge.aliases import Grouping
from wakeline.language import names
from wakeline.language.names import full_names
from wakeline.language.tokens import fold
from wakeline.store import entities, named_values
from wakeline.store.database import Store


@dataclass(frozen=True, slots=True)
class MergeSuggestion:
    entity: Entity
    into: Entity
    ambiguous: bool  # it fits another entity just as well


def known(store: Store, db: Connection, scope: Scope) -> list[Entity]:
    """First those that the user has had most to do with."""
    groups = Grouping(store, db, scope).groups
    found = (_entity(store, entity_id, group) for entity_id, group in groups.items())
    real = (it for it in found if it.dealings or it.kind is EntityKind.PERSON)
    return sorted(real, key=lambda entity: (-entity.dealings, -entity.mentions))


def dealt_with(found: list[Entity]) -> list[Entity]:
    """Without those seen only on lists and in notices, which have to be asked for by name."""
    return [entity for entity in found if entity.dealings]


def matching(found: list[Entity], query: str) -> list[Entity]:
    """By id, by part of any name, by sound across alphabets, or by a tool's other spelling."""
    tool, sounds = lexicon.tool_named(query), names.sounds(query)

    def fits(alias: Alias) -> bool:
        if query == alias.id or fold(query) in fold(alias.name):
            return True
        if alias.kind is EntityKind.PERSON:
            return bool(sounds) and sounds <= names.sounds(alias.name)
        return tool is not None and tool.name == alias.name

    return [entity for entity in found if entity.id == query or any(map(fits, entity.aliases))]


def suggestions(listed: list[Entity], found: list[Entity]) -> list[MergeSuggestion]:
    """For each listed person, those who matter more and whose full name is much like theirs."""
    holders: dict[str, dict[str, Entity]] = defaultdict(dict)
    for entity in found:
        for form in _forms(entity.kind, entity.name)[0]:
            holders[form][entity.id] = entity
    suggested: dict[frozenset[str], MergeSuggestion] = {}
    for entity in reversed(listed):
        alike = {
            id: it
            for form in _forms(entity.kind, entity.name)[1]
            for id, it in holders[form].items()
        }
        alike.pop(entity.id, None)
        for other in alike.values():
            pair = frozenset((entity.id, other.id))
            suggested.setdefault(pair, MergeSuggestion(entity, other, len(alike) > 1))
    return list(suggested.values())[::-1]


@forgettable(NAMES_KEPT)
def _forms(kind: EntityKind, full_name: str) -> tuple[set[str], set[str]]:
    """What a person may also be called, and what they are. A first name alone is neither."""
    name = plain(person(full_name).name)
    if kind is not EntityKind.PERSON:
        return set(), set()
    if " " not in name:
        return set(), {fold(name.strip("@").partition("@")[0]).rstrip("0123456789")}
    first, *middle, last = name.split()
    given = (first, *middle, *full_names(first))
    own = {" ".join(sorted(names.sounds(f"{it} {last}"))) for it in given}
    return own | {fold(first[0] + last)}, own


def merge(store: Store, one_id: str, into: str) -> Entity:
    """Each is given by an id, or by a name that only one entity has."""
    with store.write() as db:
        before = Grouping(store, db, EVERYTHING)
        one, other = (_holding(store, before, each) for each in (one_id, into))
        if one == other:
            raise InvalidInput("Those are one entity already.")
        # The verdict is on the names that each has now, and a later namesake must not undo it.
        for alias in one.aliases + other.aliases:
            for step, target in pairwise(before.path(alias.id)):
                entities.merge(db, step, target)
        entities.merge(db, other.id, None)
        entities.merge(db, one.id, other.id)
        return _holding(store, Grouping(store, db, EVERYTHING), other.id)


def unmerge(store: Store, given: str) -> Entity:
    """A name leaves with all that it was merged with, or alone if only evidence joined it."""
    with store.write() as db:
        before = Grouping(store, db, EVERYTHING)
        named = [it for it in _holding(store, before, given).aliases if _is_called(it, given)]
        merged = {id for it in named if (id := _merged_as(store, before, it))}
        exact = {it.id for it in named if fold(given) in (fold(it.name), person(it.name).handle)}
        leaving, *others = merged or exact or {given}
        if others or len(before.path(leaving)) == 1:
            raise Conflict("That name was not merged into another. Give the id of an alias.")
        entities.merge(db, leaving, None)
        return _holding(store, Grouping(store, db, EVERYTHING), leaving)


def _merged_as(store: Store, grouping: Grouping, alias: Alias) -> str | None:
    """The entity that it was part of, before the user merged that into one of another name."""
    for step, target in pairwise(grouping.path(alias.id)):
        if step in grouping.decided and not _name_with_id(store, alias.name, alias.kind, target):
            return step
    return None


def _is_called(alias: Alias, given: str) -> bool:
    return given == alias.id or fold(given) in map(fold, filter(None, _spellings(alias.name)))


def _spellings(name: str) -> tuple[str, ...]:
    named = person(name)
    return plain(named.name), named.name, name, named.handle


def keep_apart(store: Store, one: str, other: str, is_apart: bool) -> Entity:
    with store.write() as db:
        grouping = Grouping(store, db, EVERYTHING)
        pair = [_holding(store, grouping, each) for each in (one, other)]
        named_values.put(db, _apart_mark(*pair), is_apart)
        return pair[0]


def is_kept_apart(db: Connection, suggestion: MergeSuggestion) -> bool:
    return bool(named_values.get(db, _apart_mark(suggestion.entity, suggestion.into)))


def _apart_mark(*pair: Entity) -> str:
    """Ids are keyed hashes, so the mark holds no name."""
    return " ".join(["apart", *sorted(entity.id for entity in pair)])


def _entity(store: Store, entity_id: str, group: list[Alias]) -> Entity:
    """It goes by its own name before one that was merged into it, and by an address last."""

    own = {alias.id: _name_with_id(store, alias.name, alias.kind, entity_id) for alias in group}
    group.sort(key=lambda alias: (not own[alias.id], "@" in person(alias.name).name))
    first = group[0]
    return Entity(
        entity_id,
        first.kind or EntityKind.ORGANISATION,
        as_shown(own[first.id] or first.name),
        [replace(alias, name=as_shown(alias.name)) for alias in group],
        sum(alias.mentions for alias in group),
        sum(alias.dealings for alias in group),
        max(alias.last_seen for alias in group),
    )


@forgettable(NAMES_KEPT)
def _name_with_id(store: Store, name: str, kind: EntityKind | None, id: str) -> str | None:
    forms = _spellings(name)
    return next(
        (it for it in forms if aliases.id_of(store, replace(person(it), kind=kind)) == id), None
    )


def _holding(store: Store, grouping: Grouping, given: str) -> Entity:
    entity_id = grouping.path(given)[-1]
    if entity_id in grouping.groups:
        return _entity(store, entity_id, grouping.groups[entity_id])
    every = [_entity(store, *each) for each in grouping.groups.items()]
    named = [entity for entity in every if fold(entity.name) == fold(given)]
    named = named or [it for it in every if any(_is_called(alias, given) for alias in it.aliases)]
    if len(named) != 1:
        raise NotFound("No one entity has that id or name. `wakeline entity list` shows them.")
    return named[0]
