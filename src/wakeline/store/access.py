"""What the user opened to agents or hid from them, and what the gate has judged."""

import json
from collections.abc import Collection, Iterable
from dataclasses import astuple, dataclass
from enum import StrEnum
from pathlib import PurePath
from typing import Any

from apsw import Connection

from wakeline.core.pools import HIDDEN_WITH
from wakeline.store.assertions import USERS_GENERAL_ANSWER
from wakeline.store.items import IN_LIST
from wakeline.store.projects import names_of


class Choice(StrEnum):
    OPEN = "open"
    HIDDEN = "hidden"
    IN_HIDDEN_FOLDER = "in a hidden folder"


@dataclass(frozen=True, slots=True)
class ProjectAccess:
    project: str
    folder: str | None = None
    is_code: bool | None = None  # None until its folder has been looked at
    choice: Choice | None = None

    @property
    def is_hidden(self) -> bool:
        return self.choice in (Choice.HIDDEN, Choice.IN_HIDDEN_FOLDER)

    @property
    def is_open(self) -> bool:
        return self.choice is Choice.OPEN if self.choice else bool(self.is_code)


def of_projects(db: Connection) -> dict[str, ProjectAccess]:
    rows: Any = db.execute("SELECT project, folder, is_code, choice FROM project_access")
    return {
        name: ProjectAccess(name, folder, is_code and bool(is_code), choice and Choice(choice))
        for name, folder, is_code, choice in rows
    }


def save(db: Connection, projects: Iterable[ProjectAccess]) -> None:
    query = "INSERT OR REPLACE INTO project_access VALUES (?, ?, ?, ?)"
    db.executemany(query, map(astuple, projects))


def unjudged_projects(db: Connection) -> dict[str, str]:
    """The folder of each that is new or has moved."""
    return dict(
        db.execute(
            """SELECT name, root FROM main_folders LEFT JOIN project_access ON project = name
               WHERE is_code IS NULL OR folder IS NOT root"""
        )
    )


def projects_with_files(db: Connection, after: int, until: int) -> dict[str, str]:
    """The folder of each that gained a file between two `seq`s."""
    query = """SELECT name, root FROM main_folders WHERE name IN (SELECT project FROM items
               NOT INDEXED WHERE seq > ? AND seq <= ? AND kind IN ('file', 'document'))"""
    return dict(db.execute(query, (after, until)))


def hidden_names(db: Connection) -> list[str]:
    query = "SELECT project FROM project_access WHERE choice != 'open' ORDER BY project"
    return [name for (name,) in db.execute(query)]


def every_hidden_name(db: Connection) -> dict[str, str]:
    """Each name that a hidden project has or had, with the one that it has."""
    return {name: project for project in hidden_names(db) for name in names_of(db, project)}


def hide_with(db: Connection, project: str, others: Iterable[str]) -> None:
    """Hide a project if any of these is hidden."""
    if not set(hidden_names(db)).isdisjoint(others):
        db.execute(
            """INSERT INTO project_access (project, choice) VALUES (?, 'hidden')
               ON CONFLICT DO UPDATE SET choice = 'hidden'""",
            (project,),
        )


def judge_again(db: Connection, project: str) -> None:
    """Its folders have changed. It is closed until the gate has looked, unless the user chose."""
    db.execute(
        """UPDATE project_access SET is_code = NULL,
           folder = (SELECT root FROM main_folders WHERE name = project) WHERE project = ?""",
        (project,),
    )


def move_choices(db: Connection, old: str, new: str) -> None:
    """Those on a folder and on the folders in it."""
    for name, is_open in choices(db).items():
        if PurePath(name).is_relative_to(old):
            choose(db, name, None)
            choose(db, new + name.removeprefix(old), is_open)


def choices(db: Connection) -> dict[str, bool]:
    """Whether each is open: folders by their paths, and places that are no project."""
    return {name: bool(is_open) for name, is_open in db.execute("SELECT * FROM agent_choices")}


def choose(db: Connection, name: str, is_open: bool | None) -> None:
    db.execute("DELETE FROM agent_choices WHERE name = ?", (name,))
    if is_open is not None:
        db.execute("INSERT INTO agent_choices VALUES (?, ?)", (name, is_open))


def forget(db: Connection, project: str) -> None:
    """A hidden project stays hidden, since its folder may be connected again."""
    db.execute(
        "DELETE FROM project_access WHERE project = ? AND choice IS NOT 'hidden'", (project,)
    )


def sources_as_places(db: Connection) -> list[str]:
    query = """SELECT source FROM tallies t WHERE EXISTS (
               SELECT 1 FROM items WHERE place = t.source AND place NOT IN ('', 'project'))"""
    return [source for (source,) in db.execute(query)]


def imports(db: Connection) -> list[str]:
    """Those with an Item, or that keep one hidden which a later import brought again."""
    query = """SELECT source FROM tallies WHERE source GLOB 'import-*' AND items
               UNION SELECT name FROM agent_choices WHERE EXISTS (
               SELECT 1 FROM items WHERE place = ? || name AND place NOT IN ('', 'project'))"""
    return [source for (source,) in db.execute(query, (HIDDEN_WITH,))]


def hidden_imports(db: Connection) -> list[str]:
    query = "SELECT name FROM agent_choices WHERE name GLOB 'import-*' AND NOT is_open ORDER BY 1"
    return [source for (source,) in db.execute(query)]


def is_shown_by(db: Connection, source: str, pools: Collection[str]) -> bool:
    """Whether it has an Item that one of these pools alone lets agents see."""
    query = f"SELECT 1 FROM items WHERE source = ? AND pool {IN_LIST} AND place = '' LIMIT 1"
    return bool(pools and db.execute(query, (source, json.dumps(list(pools)))).get)


def change_place(db: Connection, old: str, new: str, source: str | None = None) -> None:
    """Of Items and all that was taken from them, which may have outlived them."""
    for table in ("items", "evidence", "journal"):
        query = f"UPDATE {table} SET place = ?2 WHERE place = ?1 AND coalesce(source = ?3, 1)"
        db.execute(query, (old, new, source))
    db.execute(
        """UPDATE mentions SET place = ?2
           WHERE place = ?1 AND (SELECT place FROM items WHERE seq = item) = ?2""",
        (old, new),
    )
    db.execute("DELETE FROM mention_counts WHERE place IN (?, ?)", (old, new))
    db.execute(
        """INSERT INTO mention_counts
           SELECT alias, pool, coalesce(project, ''), place, count(*), sum(dealings)
           FROM mentions WHERE place IN (?, ?) GROUP BY 1, 2, 3, 4""",
        (old, new),
    )


def pools_of_source(db: Connection, source: str) -> list[tuple[str, bool]]:
    """Each pool that it has Items in, and whether that pool alone decides who sees them."""
    query = """SELECT DISTINCT pool, place = '' FROM items
               WHERE source = ? AND place != 'private' ORDER BY pool"""
    return [(pool, bool(by_pool)) for pool, by_pool in db.execute(query, (source,))]


def unjudged_answers(db: Connection) -> list[tuple[str, str, str, bool]]:
    """Each one's id, key and value, and whether it replaced some, all of them open."""
    return list(
        db.execute(
            f"""SELECT id, subject, value, (SELECT min(coalesce(b.is_for_agents, b.agent NOTNULL))
                    FROM assertions b WHERE b.replaced_by = a.id) IS 1
                FROM assertions a INDEXED BY answers_unjudged
                WHERE is_for_agents IS NULL AND {USERS_GENERAL_ANSWER}"""
        )
    )


def judge_answer(db: Connection, id: str, is_for_agents: bool) -> None:
    """One that was opened meanwhile stays open."""
    query = "UPDATE assertions SET is_for_agents = ? WHERE id = ? AND is_for_agents IS NOT 1"
    db.execute(query, (is_for_agents, id))
