"""The index of a large memory, as it is kept between starts."""

from typing import Any, NamedTuple

import apsw


class Span(NamedTuple):
    """The ids of a segment's first and last passage, their number, and how many had a vector."""

    first: int
    last: int
    size: int
    embedded: int


class Packed(NamedTuple):
    names: str
    rows: bytes
    keys: bytes
    bounds: bytes
    entries: bytes
    sums: bytes
    sketches: bytes


def spans(db: apsw.Connection) -> list[Span]:
    rows: Any = db.execute("SELECT first, last, size, embedded FROM segments ORDER BY last")
    return [Span(*row) for row in rows]


def get(db: apsw.Connection, span: Span) -> Packed:
    query = f"SELECT {', '.join(Packed._fields)} FROM segments WHERE last = ?"
    return Packed(*db.execute(query, (span.last,)).get)


def put(db: apsw.Connection, span: Span, packed: Packed) -> None:
    """In place of those that it covers."""
    db.execute("DELETE FROM segments WHERE last BETWEEN ? AND ?", (span.first, span.last))
    values = (span.last, span.first, span.size, span.embedded, *packed)
    db.execute(f"INSERT INTO segments VALUES ({', '.join('?' * len(values))})", values)


def clear(db: apsw.Connection) -> None:
    db.execute("DELETE FROM segments")
