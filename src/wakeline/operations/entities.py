"""People, projects, tools and organisations."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from pydantic import Field

from wakeline.core.entities import Entity, EntityKind, Graph
from wakeline.knowledge import entities, graph
from wakeline.knowledge.entities import MergeSuggestion
from wakeline.operations.inputs import Input, Limit, Name
from wakeline.operations.lines import Bold, Dim, Line, columns, one_line
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.registry import operation
from wakeline.operations.undoing import Undo

_LINKS_SHOWN = 40


class Lookup(Input):
    query: Name | None = None
    """Part of a name, or an id"""
    project: Name | None = None


class EntityList(Lookup):
    kind: EntityKind | None = None
    limit: Limit = 50


class Neighbourhood(Lookup):
    limit: int = Field(25, ge=1, le=200)
    """The most entities to include"""


class OneEntity(Input):
    id: Name
    """An id or a name"""


class Merge(Input):
    id: Name
    """An entity's id or name"""
    into: Name
    """The id or name of the entity whose name stays"""


class Distinguish(OneEntity):
    other: Name
    undo: bool = False
    """Let the two be suggested again"""


@dataclass(frozen=True)
class Entities:
    entities: list[Entity]
    suggestions: list[MergeSuggestion]


def _row(entity: Entity) -> list[str]:
    others = ", ".join(f"{one_line(alias.name)} ({alias.id})" for alias in entity.other_names)
    mentions = f"{entity.mentions} mention{'s' * (entity.mentions > 1)}"
    also = f"; also {others}" if others else ""
    return [Dim(entity.id), one_line(entity.name), entity.kind.value, Dim(mentions + also)]


def render_entity(entity: Entity) -> Iterator[Line]:
    return columns([_row(entity)])


def render_entities(result: Entities) -> Iterator[Line]:
    yield from columns([_row(each) for each in result.entities] or [["No entities match."]])
    if result.suggestions:
        yield Bold("Perhaps the same")
    for each in result.suggestions:
        command = f"wakeline entity merge {each.entity.id} {each.into.id}"
        yield [f"{one_line(each.entity.name)} and {one_line(each.into.name)}  ", Dim(command)]


def render_graph(result: Graph) -> Iterator[Line]:
    names = {entity.id: one_line(entity.name) for entity in result.entities}
    rows = [
        [names[link.source], Dim(link.relation), names[link.target], Dim(f"×{link.weight}")]
        for link in result.links[:_LINKS_SHOWN]
    ]
    return columns(rows or [["No links."]])


@operation("entity list", render=render_entities, read_only=True, positional=["query"])
def entity_list(memory: Memory, caller: Caller, request: EntityList) -> Entities:
    """List people, projects, tools and organisations, with names that may be the same one."""
    scope = memory.scope(caller).within(project=request.project)
    with memory.store.read() as db:
        known = entities.known(memory.store, db, scope)
    found = entities.matching(known, request.query) if request.query else entities.dealt_with(known)
    shown = [entity for entity in found if request.kind in (None, entity.kind)][: request.limit]
    suggested = entities.suggestions(shown, entities.dealt_with(known))
    with memory.store.read() as db:
        undecided = (each for each in suggested if not entities.is_kept_apart(db, each))
        return Entities(shown, list(islice(undecided, request.limit)))


@operation("entity merge", render=render_entity, positional=["id", "into"], undo=Undo(("merges",)))
def entity_merge(memory: Memory, caller: Caller, request: Merge) -> Entity:
    """Say that two entities are one."""
    return entities.merge(memory.store, request.id, request.into)


@operation("entity unmerge", render=render_entity, positional=["id"], undo=Undo(("merges",)))
def entity_unmerge(memory: Memory, caller: Caller, request: OneEntity) -> Entity:
    """Undo a merge: make this name an entity of its own again."""
    return entities.unmerge(memory.store, request.id)


@operation(
    "entity distinguish", render=render_entity, positional=["id", "other"], undo=Undo(("marks",))
)
def entity_distinguish(memory: Memory, caller: Caller, request: Distinguish) -> Entity:
    """Say that two entities are not one, so that their merge is no longer suggested."""
    return entities.keep_apart(memory.store, request.id, request.other, not request.undo)


@operation("graph", render=render_graph, read_only=True, positional=["query"])
def show_graph(memory: Memory, caller: Caller, request: Neighbourhood) -> Graph:
    """Show how entities are linked, around a name or overall."""
    scope = memory.scope(caller).within(project=request.project)
    with memory.store.read() as db:
        return graph.around(memory.store, db, scope, request.query, request.limit)
