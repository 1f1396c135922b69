"""The places that the user can open to agents or hide, and which of them an agent works in."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from apsw import Connection

from wakeline.agents.code_projects import is_code_project
from wakeline.agents.gate import inherited_choice
from wakeline.core.pools import ANSWERS, OPEN_TO_AGENTS
from wakeline.core.scope import Scope
from wakeline.sources.folder.places import Place as FolderPlace
from wakeline.sources.projects import root_of
from wakeline.sources.registry import SOURCES
from wakeline.store import access, assertions, items, projects, sources
from wakeline.store.access import ProjectAccess
from wakeline.store.sources import Source


class State(StrEnum):
    OPEN = "open"
    CLOSED = "closed"  # nobody has opened it
    HIDDEN = "hidden"  # so are the notes, answers and commands that are about it


class Sort(StrEnum):
    CODE = "code"
    FOLDER = "folder"
    NAME = "name"  # a project with no folder, of added text or answers
    IMPORT = "import"
    OUTSIDE = "outside"  # what a source saw outside any project
    ANSWERS = "answers"


@dataclass(frozen=True, slots=True)
class Place:
    name: str  # what `project open` and `project hide` take
    sort: Sort
    state: State
    location: str | None = None


def listed(db: Connection, open_pools: frozenset[str]) -> Iterator[Place]:
    known, choices = access.of_projects(db), access.choices(db)
    in_use = projects.names(db)
    for name in sorted({*in_use, *access.hidden_names(db)}, key=str.casefold):
        yield _of_project(known.get(name) or ProjectAccess(name))
    connected = {source.id: source for source in sources.everything(db)}
    read = [Path(known[name].folder or "") for name in in_use if name in known]
    folders = (folder_of(it.location) for it in connected.values() if it.kind == "folder")
    unread = {it for it in folders if not any(each.is_relative_to(it) for each in read)}
    chosen = {name for name in choices if Path(name).is_absolute() and Path(name) not in read}
    yield from (of_folder(db, folder) for folder in sorted(unread | chosen))
    opening_imports = open_pools.difference(OPEN_TO_AGENTS)
    closed = (it.id for it in connected.values() if _is_a_place(it))
    for id in dict.fromkeys([*access.sources_as_places(db), *access.imports(db), *closed]):
        sort = Sort.IMPORT if id.startswith("import-") else Sort.OUTSIDE
        location = connected[id].location if id in connected else None
        is_shown = sort is Sort.IMPORT and access.is_shown_by(db, id, opening_imports)
        yield Place(id, sort, State.OPEN if is_shown else state_of_source(db, id), location)
    yield Place(ANSWERS, Sort.ANSWERS, State.OPEN if choices.get(ANSWERS) else State.CLOSED)


def state_of_source(db: Connection, id: str) -> State:
    if id in access.hidden_imports(db):
        return State.HIDDEN
    return State.OPEN if access.choices(db).get(id) else State.CLOSED


def _is_a_place(source: Source) -> bool:
    """Even before it has any Item."""
    kind = SOURCES.find(source.kind)
    return source.kind not in ("folder", "import") and not (kind and kind.open_to_agents)


def folder_of(connected: str) -> str:
    """A folder within a repository is part of that project."""
    return FolderPlace.around(Path(connected)).project


def of_folder(db: Connection, folder: str) -> Place:
    """What it will be once it is read."""
    unread = ProjectAccess(folder, folder, is_code_project(folder), inherited_choice(db, folder))
    return _of_project(unread)


def _of_project(project: ProjectAccess) -> Place:
    sort = Sort.CODE if project.is_code else Sort.FOLDER if project.folder else Sort.NAME
    is_open = project.is_open or not project.folder
    state = State.HIDDEN if project.is_hidden else State.OPEN if is_open else State.CLOSED
    return Place(project.project, sort, state, project.folder)


def project_at(db: Connection, cwd: str) -> str | None:
    """A connected project that holds the folder, or one that is known only by the folder's name."""
    root = root_of(cwd)  # a worktree belongs to its main repository
    folder = Path(root or cwd).resolve()
    connected = projects.containing(db, str(folder))
    if connected and (root is None or projects.root_of(db, connected) == root):
        return connected
    names = (each.name for each in ([folder] if root else [folder, *folder.parents]))
    return next((name for name in names if name and _has_no_folder(db, name)), connected)


def path_in_project(db: Connection, file: str, project: str | None) -> str | None:
    """As git names it, also from a worktree. None if it lies in another project."""
    if not project or project_at(db, str(Path(file).parent)) != project:
        return None
    top = next((it for it in Path(file).parents if (it / ".git").exists()), None)
    return Path(file).relative_to(top).as_posix() if top else None


def _has_no_folder(db: Connection, name: str) -> bool:
    scope = Scope(project=name)
    return projects.root_of(db, name) is None and (
        items.exist(db, scope) or bool(assertions.newest(db, scope, assertions.CURRENT, 1))
    )


def name_for(db: Connection, cwd: str) -> str | None:
    """The project of a folder, even of one that is not connected. A home folder has none."""
    folder = Path(root_of(cwd) or cwd).resolve()
    if (known := project_at(db, cwd)) or Path.home().is_relative_to(folder):
        return known
    return folder.name if projects.root_of(db, folder.name) is None else str(folder)
