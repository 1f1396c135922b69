"""The distinct values of an indexed column of the Items."""

from typing import Literal

import apsw


def distinct_values(db: apsw.Connection, column: Literal["author", "project"]) -> list[str]:
    """In order. Hopping along the index costs a look-up for each value, not one for each Item."""
    rows = db.execute(
        f"""WITH RECURSIVE hop(name) AS (
                SELECT min({column}) FROM items WHERE {column} IS NOT NULL
                UNION ALL
                SELECT (SELECT min({column}) FROM items WHERE {column} > name) FROM hop
                WHERE name IS NOT NULL)
            SELECT name FROM hop WHERE name IS NOT NULL"""
    )
    return [name for (name,) in rows]
