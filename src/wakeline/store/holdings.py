"""Whether a store holds anything that its user would miss."""

import apsw

PRECIOUS = ("items", "assertions", "notes", "tombstones")


def any_held(db: apsw.Connection) -> bool:
    return any(db.execute(f"SELECT EXISTS (SELECT 1 FROM {table})").get for table in PRECIOUS)
