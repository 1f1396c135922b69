"""Projects: each has a name that no other has, and one folder or more.

Every other table refers to a project by its name, in a column called `project`. Renaming finds
those columns in the schema, so a new table needs nothing but that name.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import count, starmap
from pathlib import PurePath

import apsw

from wakeline.core.caches import forgettable
from wakeline.core.projects import Marks
from wakeline.store.item_lookups import distinct_values

_ABOUT_PROJECTS = ("other_names", "project_access")
# What is added up where a row under the old name meets one under the new.
_SUMS = {
    "totals": ("count", "amount"),
    "evidence_counts": ("total", "standing"),
    "mention_counts": ("total", "dealings"),
}


@dataclass(frozen=True, slots=True)
class Folder:
    root: str
    project: str
    has_files: bool
    marks: Marks


def folders(db: apsw.Connection) -> list[Folder]:
    """A project's main folder comes before its others."""
    rows = db.execute("SELECT root, name, has_files, marks FROM projects ORDER BY is_gone, seq")
    return list(starmap(_folder, rows))


@forgettable(4096)  # each new folder is compared with all the known ones
def _folder(root: str, name: str, has_files: int, marks: str) -> Folder:
    return Folder(root, name, bool(has_files), Marks(**json.loads(marks)))


def name_at(db: apsw.Connection, root: str) -> str | None:
    name: str | None = db.execute("SELECT name FROM projects WHERE root = ?", (root,)).get
    return name


def roots_of(db: apsw.Connection, name: str) -> list[str]:
    rows = db.execute("SELECT root FROM projects WHERE name = ? ORDER BY is_gone, seq", (name,))
    return [root for (root,) in rows]


def root_of(db: apsw.Connection, name: str) -> str | None:
    """The project's main folder."""
    return next(iter(roots_of(db, name)), None)


def containing(db: apsw.Connection, folder: str) -> str | None:
    """The name of the innermost project that holds this folder."""
    path = PurePath(folder)
    return next(filter(None, (name_at(db, str(root)) for root in (path, *path.parents))), None)


def formerly_containing(db: apsw.Connection, folder: str) -> str | None:
    """The project that held this folder before it moved away."""
    path = PurePath(folder)
    found = (once_called(db, str(root)) for root in (path, *path.parents))
    return next(filter(None, found), None)


def has_moved(db: apsw.Connection, out_of: str, into: str) -> bool:
    """Whether a project that was at or below one folder is now at or below another."""
    query = """SELECT 1 FROM other_names was JOIN projects ON projects.name = was.project
               WHERE instr(was.name || ?1, ?2 || ?1) = 1 AND instr(root || ?1, ?3 || ?1) = 1"""
    return bool(db.execute(f"{query} LIMIT 1", (os.sep, out_of, into)).get)


def names(db: apsw.Connection) -> list[str]:
    """Every project that has an Item."""
    return distinct_values(db, "project")


def current_name(db: apsw.Connection, name: str) -> str:
    """The name of the project that had this one, or has a clone of this name."""
    return (None if PurePath(name).is_absolute() else once_called(db, name)) or name


def once_called(db: apsw.Connection, name_or_path: str) -> str | None:
    query = "SELECT project FROM other_names WHERE name = ?"
    name: str | None = db.execute(query, (name_or_path,)).get
    return name


def names_of(db: apsw.Connection, name: str) -> list[str]:
    """This name, and the others that its project has gone by."""
    others = db.execute("SELECT name FROM other_names WHERE project = ?", (name,))
    return [name, *(other for (other,) in others if not PurePath(other).is_absolute())]


def other_names(db: apsw.Connection) -> dict[str, str]:
    """Each name that a project has gone by, with the one that it has."""
    rows = db.execute("SELECT name, project FROM other_names")
    return {name: project for name, project in rows if not PurePath(name).is_absolute()}


def free_name(db: apsw.Connection, root: str, of: str | None = None) -> str:
    """The folder's name, or `parent/name` where a project other than `of` has that."""
    parts = PurePath(root).parts
    names = ("/".join(parts[-length:]) for length in range(1, len(parts)))
    return next((name for name in names if name == of or root_of(db, name) is None), root)


def add(db: apsw.Connection, root: str, name: str, marks: Marks) -> None:
    """Give a folder to a project, new or known."""
    known_as = next(
        path
        for path in _numbered(first_path(root, moves(db)))
        if not db.execute("SELECT 1 FROM projects WHERE known_as = ? LIMIT 1", (path,)).get
    )
    db.execute("INSERT INTO projects VALUES (NULL, ?, ?, ?, 0, 0, '{}')", (root, name, known_as))
    set_marks(db, root, marks)
    assign(db, root, name)


def assign(db: apsw.Connection, root: str, name: str) -> None:
    db.execute("UPDATE projects SET name = ? WHERE root = ?", (name, root))
    db.execute("DELETE FROM other_names WHERE name IN (?, ?)", (name, root))
    if (own := free_name(db, root, of=name)) != name:
        db.execute("INSERT OR IGNORE INTO other_names VALUES (?, ?)", (own, name))


def set_marks(db: apsw.Connection, root: str, marks: Marks) -> None:
    kept = json.dumps(asdict(marks) | {"history": ()})
    db.execute("UPDATE projects SET marks = ?1 WHERE root = ?2 AND marks != ?1", (kept, root))


def set_has_files(db: apsw.Connection, root: str) -> None:
    db.execute("UPDATE projects SET has_files = 1 WHERE root = ? AND NOT has_files", (root,))


def set_gone(db: apsw.Connection, root: str, is_gone: bool) -> None:
    db.execute(
        "UPDATE projects SET is_gone = ?1 WHERE root = ?2 AND is_gone != ?1", (is_gone, root)
    )


def first_roots(db: apsw.Connection) -> dict[str, str]:
    """Each folder of a project that has several, with the one that the project had first."""
    rows = db.execute(
        """SELECT root, first_value(root) OVER (PARTITION BY name ORDER BY seq) FROM projects
           WHERE name IN (SELECT name FROM projects GROUP BY name HAVING count(*) > 1)"""
    )
    return dict(rows)


def has_subfolders(db: apsw.Connection, root: str) -> bool:
    """Whether the project at this folder has files that are not right at its top."""
    query = """SELECT 1 FROM items WHERE project = ?1 AND instr(ref, ?2) = 1
               AND instr(substr(ref, length(?2) + 1), ?3) LIMIT 1"""
    return bool(db.execute(query, (name_at(db, root), root + os.sep, os.sep)).get)


def moves(db: apsw.Connection) -> dict[str, str]:
    """Each folder that is not where it first was, with that first path."""
    return dict(db.execute("SELECT root, known_as FROM projects WHERE known_as != root"))


def first_path(ref: str, moves: dict[str, str]) -> str:
    """A `ref` as it was before the folder that it names was moved."""
    named = [root for root in moves if _names(ref, root)]
    root = max(named, key=len, default=None)
    return ref.replace(root, moves[root], 1) if root else ref


def _names(ref: str, root: str) -> bool:
    return ref.startswith(root + os.sep) or ref == root or ref.endswith((f"@{root}", f":{root}"))


def vacant_root(db: apsw.Connection, root: str) -> str:
    """A stand-in for the path of a folder that is no longer there."""
    return next(path for path in _numbered(root) if not name_at(db, path))


def _numbered(path: str) -> Iterator[str]:
    yield path
    yield from (f"{path}~{number}" for number in count(1))


def move(db: apsw.Connection, folder: Folder, to: str) -> None:
    """Bring a folder's path up to date, and the refs that hold it."""
    db.execute("UPDATE projects SET root = ? WHERE root = ?", (to, folder.root))
    values = {"old": folder.root, "new": to, "sep": os.sep, "project": name_at(db, to)}
    db.execute("INSERT OR REPLACE INTO other_names VALUES (:old, :project)", values)
    db.execute("DELETE FROM other_names WHERE name = ?", (to,))
    tail = "substr(ref, -length(:old) - 1) IN ('@' || :old, ':' || :old)"
    # Without a version, a commit or a summary is read again. What it holds has the path too.
    db.execute(f"UPDATE items SET version = '' WHERE project = :project AND {tail}", values)
    for table in ("items", "evidence", "journal"):
        db.execute(
            f"""UPDATE {table} SET ref = iif({tail}, substr(ref, 1, length(ref) - length(:old))
                || :new, :new || substr(ref, length(:old) + 1))
                WHERE project = :project AND (instr(ref, :old || :sep) = 1 OR {tail})""",
            values,
        )


def rename(db: apsw.Connection, old: str, new: str) -> None:
    """Anything that was already filed under the new name becomes the project's."""
    for table, columns in _naming_projects(db).items():
        if sums := _SUMS.get(table):
            values = ", ".join("?1" if each == "project" else each for each in columns)
            added = ", ".join(f"{each} = {each} + excluded.{each}" for each in sums)
            copy = f"INSERT INTO {table} SELECT {values} FROM {table} WHERE project = ?2"
            db.execute(f"{copy} ON CONFLICT DO UPDATE SET {added}", (new, old))
            db.execute(f"DELETE FROM {table} WHERE project = ?", (old,))
        else:
            db.execute(f"UPDATE OR REPLACE {table} SET project = ? WHERE project = ?", (new, old))
    db.execute(
        "UPDATE OR REPLACE turn_mentions SET name = ? WHERE sort = 'project' AND name = ?",
        (new, old),
    )
    db.execute(
        """DELETE FROM mentions WHERE project = ?
           AND alias IN (SELECT seq FROM aliases WHERE kind = 'project' AND name = ?)""",
        (new, old),
    )
    db.execute("UPDATE projects SET name = ? WHERE name = ?", (new, old))
    db.execute("INSERT OR REPLACE INTO other_names VALUES (?, ?)", (old, new))
    db.execute("DELETE FROM other_names WHERE name = ?", (new,))


def drop_unused(db: apsw.Connection) -> None:
    """A project with no Items stays while it is hidden or anything is filed under it."""
    tables = [each for each in _naming_projects(db) if each not in _ABOUT_PROJECTS]
    tables.append("(SELECT project FROM project_access WHERE choice != 'open')")
    named = (f"EXISTS (SELECT 1 FROM {each} WHERE project = projects.name)" for each in tables)
    db.execute(f"DELETE FROM projects WHERE NOT ({' OR '.join(named)})")
    db.execute("DELETE FROM other_names WHERE project NOT IN (SELECT name FROM projects)")
    db.execute(
        """DELETE FROM project_access
           WHERE choice IS NULL AND project NOT IN (SELECT name FROM projects)"""
    )


def _naming_projects(db: apsw.Connection) -> dict[str, list[str]]:
    """Such tables, each with its columns. Items are first, since their triggers change totals."""
    rows = db.execute(
        """SELECT t.name, json_group_array(c.name) FROM sqlite_schema t, pragma_table_info(t.name) c
           WHERE t.type = 'table' GROUP BY t.name HAVING max(c.name = 'project')
           ORDER BY t.name != 'items'"""
    )
    return {table: json.loads(columns) for table, columns in rows}
