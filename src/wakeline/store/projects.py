"""Projects: a folder and a name that no other folder has."""

from pathlib import PurePath

import apsw

from wakeline.store.distinct import distinct_values


def name_of(db: apsw.Connection, root: str) -> str:
    """The folder's name, or `parent/name` where another project took it. Registers it if new."""
    if known := db.execute("SELECT name FROM projects WHERE root = ?", (root,)).get:
        return str(known)
    parts = PurePath(root).parts
    names = ["/".join(parts[-count:]) for count in range(1, len(parts))]
    name = next((name for name in names if root_of(db, name) is None), root)
    db.execute("INSERT INTO projects VALUES (?, ?)", (root, name))
    return name


def root_of(db: apsw.Connection, name: str) -> str | None:
    root: str | None = db.execute("SELECT root FROM projects WHERE name = ?", (name,)).get
    return root


def containing(db: apsw.Connection, folder: str) -> str | None:
    """The name of the innermost project that holds this folder."""
    path = PurePath(folder)
    for root in (path, *path.parents):
        if name := db.execute("SELECT name FROM projects WHERE root = ?", (str(root),)).get:
            return str(name)
    return None


def names(db: apsw.Connection) -> list[str]:
    """Every project that has an Item."""
    return distinct_values(db, "project")


def drop_unused(db: apsw.Connection) -> None:
    db.execute("DELETE FROM projects WHERE NOT EXISTS (SELECT 1 FROM items WHERE project = name)")
