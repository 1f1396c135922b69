"""The user's own pools, and what agents may see."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from wakeline.agents import places
from wakeline.agents.places import Place, Sort, State
from wakeline.core.errors import Conflict, InvalidInput, NotFound
from wakeline.core.pools import POOLS
from wakeline.lifecycle.placing import FILED_BY_FOLDER, NAMING_POOLS
from wakeline.operations.inputs import Input, Name, Nothing
from wakeline.operations.lines import Bold, Dim, Good, Line, Warn, columns, one_line
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.registry import operation
from wakeline.operations.undoing import ACCESS_TABLES, Restore, Undo
from wakeline.sources.registry import kind_named
from wakeline.store import pools, projects
from wakeline.store.sources import Source


@dataclass(frozen=True)
class Pool:
    name: str
    description: str
    count: int
    open_to_agents: bool


@dataclass(frozen=True)
class Pools:
    pools: list[Pool]
    hidden_projects: list[str]
    places: list[Place]


Wish = Literal["open", "hidden"]
MOST_NAMED = 12
SORTS = {
    Sort.CODE: "code project",
    Sort.FOLDER: "folder",
    Sort.NAME: "added text and answers",
    Sort.IMPORT: "imported",
    Sort.OUTSIDE: "outside any project",
    Sort.ANSWERS: "remembered answers about neither a project nor how to work",
}


def place_lines(listed: Sequence[Place]) -> Iterator[Line]:
    """A few lines, however many places there are."""
    for state in State:
        if names := [_shown(place) for place in listed if place.state is state]:
            more = f" and {len(names) - MOST_NAMED:,} more" * (len(names) > MOST_NAMED)
            label = "Open to agents" if state is State.OPEN else state.capitalize()
            yield [Bold(f"{label}: "), one_line(", ".join(names[:MOST_NAMED]), 1_000), more]
    yield Dim(
        "`wakeline project list` explains; `project open NAME` and `project hide NAME` change."
    )


def _shown(place: Place) -> str:
    if place.sort is Sort.ANSWERS:
        return "personal answers"
    if place.sort is Sort.OUTSIDE:
        return f"{place.name.rpartition('-')[0]} outside any project"
    return (place.sort is Sort.IMPORT and place.location) or place.name


def render(listed: Pools) -> Iterator[Line]:
    yield from columns(
        [
            (
                pool.name,
                f"{pool.count:>9,}",
                Good("open to agents") if pool.open_to_agents else "hidden",
                Dim(one_line(pool.description, 70)),
            )
            for pool in listed.pools
        ]
    )
    yield ""
    yield "Of an open pool, agents see only what lies in an open place."
    yield from place_lines(listed.places)


def render_opened(listed: Pools) -> Iterator[Line]:
    yield from place_lines(listed.places)
    yield from closed_pool_lines(
        [it.name for it in listed.pools if it.count and not it.open_to_agents]
    )


def render_places(listed: Pools) -> Iterator[Line]:
    return columns(
        [
            (
                one_line(place.name),
                Good(place.state) if place.state is State.OPEN else str(place.state),
                SORTS[place.sort],
                Dim(one_line(place.location or "") if place.location != place.name else ""),
            )
            for place in listed.places
        ]
    )


@operation("pool list", render=render, read_only=True)
def pool_list(memory: Memory, caller: Caller, request: Nothing) -> Pools:
    """List the pools, and which of them agents may see."""
    return what_is_open(memory)


class NamedPool(Input):
    name: Name


class NewPool(NamedPool):
    description: str = Field("", max_length=500)
    """What belongs in it"""


@operation("pool add", render=render, positional=["name"], undo=Undo(("pools",)))
def pool_add(memory: Memory, caller: Caller, request: NewPool) -> Pools:
    """Add a pool of your own, or describe one anew. It is hidden from agents until opened."""
    if request.name in POOLS:
        raise Conflict(f"`{request.name}` is a built-in pool.")
    memory.search.check_pool(request.name)
    with memory.store.write() as db:
        pools.add(db, request.name, request.description)
    return what_is_open(memory)


@operation("pool remove", render=render, positional=["name"], undo=Undo(("pools",)))
def pool_remove(memory: Memory, caller: Caller, request: NamedPool) -> Pools:
    """Remove an empty pool of your own."""
    if _find(memory, request.name).count or request.name in POOLS:
        raise Conflict("Only an empty pool of your own can be removed.")
    _set_open(memory, request.name, False)
    with memory.store.write() as db:
        pools.remove(db, request.name)
    return what_is_open(memory)


def _pool_now(memory: Memory, request: NamedPool) -> Restore:
    was_open = not closed_among(memory, [request.name])
    return lambda _: _set_open(memory, request.name, was_open)


@operation(
    "pool open",
    render=render,
    positional=["name"],
    undo=Undo(prepare=_pool_now, variant=lambda *_: "opened"),
)
def pool_open(memory: Memory, caller: Caller, request: NamedPool) -> Pools:
    """Let agents see a pool, in open places. What they see usually goes to a remote model."""
    return _set_open(memory, request.name, True)


@operation(
    "pool hide",
    render=render,
    positional=["name"],
    undo=Undo(prepare=_pool_now, variant=lambda *_: "hidden"),
)
def pool_hide(memory: Memory, caller: Caller, request: NamedPool) -> Pools:
    """Hide a pool from agents."""
    return _set_open(memory, request.name, False)


@operation("project list", render=render_places, read_only=True)
def project_list(memory: Memory, caller: Caller, request: Nothing) -> Pools:
    """List the projects and other places, and which of them are open to agents."""
    return what_is_open(memory)


class NamedPlace(Input):
    name: Name = Field(json_schema_extra={"format": "name-or-folder"})
    """As `wakeline project list` has it, or a connected folder's path, for all that is in it"""


@operation(
    "project hide",
    render=lambda it: place_lines(it.places),
    positional=["name"],
    undo=Undo(ACCESS_TABLES, variant=lambda *_: "hidden"),
)
def project_hide(memory: Memory, caller: Caller, request: NamedPlace) -> Pools:
    """Hide a project from agents, in every pool, with the projects inside its folder."""
    choose(memory, request.name, is_open=False)
    return what_is_open(memory)


@operation(
    "project open",
    render=render_opened,
    positional=["name"],
    undo=Undo(ACCESS_TABLES, variant=lambda *_: "opened"),
)
def project_open(memory: Memory, caller: Caller, request: NamedPlace) -> Pools:
    """Let agents see a project, a folder or an import, in the pools that are open to them."""
    choose(memory, request.name, is_open=True)
    return what_is_open(memory)


def connecting(memory: Memory, source: Source, wish: Wish | None) -> State | None:
    """Apply the user's wish before a source is read. None if its pool alone decides."""
    memory.gate.catch_up()
    if source.kind == "folder":
        folder = places.folder_of(source.location)
        if wish:
            memory.gate.choose_folder(folder, wish == "open")
        with memory.store.read() as db:
            return places.of_folder(db, folder).state
    if kind_named(source.kind).open_to_agents:
        if wish:
            raise InvalidInput("Its pool decides: use `wakeline pool open` or `pool hide`.")
        return None
    if wish == "hidden" and source.kind in NAMING_POOLS:  # what lies in open projects would show
        raise InvalidInput(f"To hide all of it, use `wakeline pool hide {source.kind}`.")
    if wish:
        memory.gate.choose_place(source.id, wish == "open")
    with memory.store.read() as db:
        return places.state_of_source(db, source.id)


def closed_among(memory: Memory, names: Iterable[str]) -> list[str]:
    return sorted(set(names) - (memory.gate.scope().pools or frozenset()))


def closed_pool_lines(names: Sequence[str]) -> Iterator[Line]:
    for name in names:
        opening = f"`wakeline pool open {shlex.quote(name)}` opens it, in every open place"
        yield Warn(f"Still closed to agents: whatever is in the pool `{name}`. {opening}.")


def connected_lines(
    kind: str, name: str, state: State | None, closed_pools: Sequence[str]
) -> Iterator[Line]:
    name = shlex.quote(name)
    if state is State.OPEN:
        where = "Opened, but only in the pools that are open" if closed_pools else "Open"
        yield Dim(f"{where} to agents. `wakeline project hide {name}` changes that.")
    elif state:
        but = ", but for what belongs to code projects" * (
            state is State.CLOSED and kind in FILED_BY_FOLDER
        )
        closed = "Hidden from agents" if state is State.HIDDEN else f"Closed to agents{but}"
        yield Dim(f"{closed}. `wakeline project open {name}` changes that.")
    yield from closed_pool_lines(closed_pools)


def choose(memory: Memory, name: str, is_open: bool) -> None:
    with memory.store.read() as db:
        name = projects.current_name(db, name)
    known, gate = what_is_open(memory).places, memory.gate
    apart = (Sort.IMPORT, Sort.OUTSIDE, Sort.ANSWERS)
    path = Path(name).resolve() if Path(name).is_absolute() and "\0" not in name else None
    # A project comes before the other places, so that nothing can shadow it.
    place = next((each for each in known if name == each.name), None) or next(
        (it for it in known if it.sort is Sort.IMPORT and it.location in (name, str(path))), None
    )
    if place and place.sort in apart:
        gate.choose_place(place.name, is_open)
    elif place and place.name != place.location:
        gate.choose_project(name, is_open)
    elif folder := _folder_named(memory, name, path, known):
        gate.choose_folder(folder, is_open)
    else:  # a slip must not leave something open unnoticed
        raise NotFound("There is no such project. `wakeline project list` lists them.")


def _folder_named(memory: Memory, name: str, path: Path | None, known: list[Place]) -> str | None:
    """A folder that holds whole projects, by its path, or a connected one by its name or id."""
    ids = {Path(it.location): it.id for it in memory.supervisor.sources() if it.kind == "folder"}
    if path is None:
        named = [folder for folder, id in ids.items() if name in (folder.name, id)]
        return places.folder_of(str(named[0])) if len(named) == 1 else None
    if path in ids:
        return places.folder_of(str(path))
    folders = [Path(it.location) for it in known if it.location and it.sort is not Sort.IMPORT]
    return str(path) if any(it.is_relative_to(path) for it in (*ids, *folders)) else None


def what_is_open(memory: Memory) -> Pools:
    open_pools = memory.gate.scope().pools or frozenset()
    listed = [
        Pool(node.name, node.description, node.count, node.name in open_pools)
        for node in memory.search.tree(depth=1)
    ]
    with memory.store.read() as db:
        known = list(places.listed(db, open_pools))
    hidden = [it.name for it in known if it.state is State.HIDDEN and it.sort is not Sort.IMPORT]
    return Pools(listed, hidden, known)


def _find(memory: Memory, name: str) -> Pool:
    for pool in what_is_open(memory).pools:
        if pool.name == name:
            return pool
    raise NotFound("There is no such pool. `wakeline pool list` lists them.")


def _set_open(memory: Memory, name: str, is_open: bool) -> Pools:
    _find(memory, name)
    others = [pool for pool in memory.settings.current.agents.pools if pool != name]
    memory.settings.update({"agents.pools": [*others, name] if is_open else others})
    return what_is_open(memory)
