"""Passages: the pieces of Items that search ranks."""

import itertools
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import apsw

from wakeline.store import segments
from wakeline.store.items import IN_LIST

NUMBER_BITS = 20
TO_RECUT = "to_recut"  # a mark: the Items up to this `seq` have passages of an older kind
_SETTING = "own_at, is_firm, speaker, headings, columns"


class Setting(NamedTuple):
    """What a passage's own text says of it."""

    at: float | None = None
    is_firm: bool = False
    speaker: str | None = None
    headings: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()


class Passage(NamedTuple):
    """As the index holds it."""

    id: int
    start: int
    stop: int
    digest: int
    traits: int
    terms: bytes
    speaker: str | None
    # The rest is its Item's, but for a time and an author of its own.
    at: float
    pool: str
    project: str | None
    kind: str
    place: str
    author: str | None
    thread: str | None


def insert(db: apsw.Connection, passages: Iterable[tuple[Passage, Setting]]) -> None:
    rows = [
        (*passage[:6], at, is_firm or None, speaker, *("\n".join(it) or None for it in names))
        for passage, (at, is_firm, speaker, *names) in passages
    ]
    db.executemany(f"INSERT INTO passages VALUES ({', '.join('?' * 11)})", rows)


def batches(
    db: apsw.Connection, start: int, stop: int, size: int
) -> Iterator[list[tuple[Any, ...]]]:
    """The Passages with ids in this range, in order, as bare tuples, which are quicker."""
    rows = db.execute(
        f"""SELECT passages.id, start, stop, digest, traits, terms, speaker, coalesce(own_at, at),
                pool, project, kind, place, coalesce(speaker, author), thread
            FROM passages CROSS JOIN items ON seq = passages.id >> {NUMBER_BITS}
            WHERE passages.id >= ? AND passages.id < ? ORDER BY passages.id""",
        (start, stop),
    )
    while batch := list(itertools.islice(rows, size)):
        yield batch


def between(db: apsw.Connection, seq: int, start: int, stop: int) -> list[tuple[int, int, Setting]]:
    """The passages of an Item that touch this stretch of its text, each with its start and stop."""
    rows: Any = db.execute(
        f"""SELECT start, stop, {_SETTING} FROM passages
            WHERE id >= ? AND id < ? AND stop >= ? AND start <= ? ORDER BY id""",
        (seq << NUMBER_BITS, (seq + 1) << NUMBER_BITS, start, stop),
    )
    return [(first, last, _setting(*rest)) for first, last, *rest in rows]


def settings(db: apsw.Connection, ids: Iterable[int]) -> dict[int, Setting]:
    query = f"SELECT id, {_SETTING} FROM passages WHERE id {IN_LIST}"
    rows: Any = db.execute(query, (json.dumps(list(ids)),))
    return {id: _setting(*rest) for id, *rest in rows}


def _setting(
    at: float | None, is_firm: int | None, speaker: str | None, *names: str | None
) -> Setting:
    headings, columns = (tuple(each.split("\n")) if each else () for each in names)
    return Setting(at, bool(is_firm), speaker, headings, columns)


def terms_of(db: apsw.Connection, seqs: Iterable[int]) -> Iterable[tuple[int, bytes]]:
    """Of each passage of these Items, with its Item's `seq`."""
    query = f"""SELECT value, terms FROM json_each(?) CROSS JOIN passages
        ON passages.id >= value << {NUMBER_BITS} AND passages.id < (value + 1) << {NUMBER_BITS}"""
    return db.execute(query, (json.dumps(list(seqs)),))


def count(db: apsw.Connection, start: int, stop: int) -> int:
    query = "SELECT count(*) FROM passages WHERE id >= ? AND id < ?"
    return int(db.execute(query, (start, stop)).get)


def delete(db: apsw.Connection, seqs: Iterable[int]) -> list[int]:
    """Remove these Items' passages, and return their digests."""
    rows = db.executemany(
        "DELETE FROM passages WHERE id >= ? AND id < ? RETURNING digest",
        [(seq << NUMBER_BITS, (seq + 1) << NUMBER_BITS) for seq in seqs],
    )
    return [digest for (digest,) in rows]


def clear(db: apsw.Connection) -> None:
    segments.clear(db)
    db.execute("DELETE FROM passages")


def present(db: apsw.Connection, ids: Iterable[int]) -> set[int]:
    """The digests of those of these passages that still exist."""
    rows = db.execute(f"SELECT digest FROM passages WHERE id {IN_LIST}", (json.dumps(list(ids)),))
    return {digest for (digest,) in rows}
