"""Whether a store holds anything that its user would miss."""

import apsw

PRECIOUS = ("items", "assertions", "notes", "tombstones", "journal", "turns WHERE sufficient")


def any_held(db: apsw.Connection) -> bool:
    return any(db.execute(f"SELECT EXISTS (SELECT 1 FROM {rows})").get for rows in PRECIOUS)
