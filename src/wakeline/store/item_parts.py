"""The parts of Items that stand for themselves: a journal's entries, and turns in minutes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby, islice
from typing import Any, NamedTuple

import apsw

from wakeline.core.clock import from_epoch
from wakeline.core.records import Item
from wakeline.core.scope import Scope
from wakeline.language.journals import day_named, stated_time
from wakeline.language.markup import in_one_line
from wakeline.language.parts import properties_of
from wakeline.store import items
from wakeline.store.passages import NUMBER_BITS

CHARACTERS_TOLD = 20_000
_OWN = "(author = 'me' OR author IS NULL AND pool = 'notes')"


class Stretch(NamedTuple):
    seq: int
    at: float
    project: str | None
    pool: str
    kind: str
    speaker: str | None
    start: int
    stop: int


def entries(db: apsw.Connection, scope: Scope, limit: int, *, own: bool = False) -> list[Stretch]:
    """What each text says that it wrote on each day, newest first. `own` leaves only the user's."""
    condition = f"is_firm AND speaker IS NULL AND {_OWN if own else 1}"
    return list(islice(_stretches(db, "own_at", condition, (), scope), limit))


def turns(db: apsw.Connection, speaker: str, scope: Scope, limit: int) -> list[Stretch]:
    """A speaker's first turn in each text, newest first."""
    found = _stretches(db, "coalesce(own_at, at)", "speaker = ?", (speaker,), scope)
    return list(islice(found, limit))


def speakers_after(db: apsw.Connection, seq: int) -> list[str]:
    query = "SELECT DISTINCT speaker FROM passages WHERE speaker IS NOT NULL AND id >= ?"
    return [name for (name,) in db.execute(query, ((seq + 1) << NUMBER_BITS,))]


def as_items(
    db: apsw.Connection, stretches: Sequence[Stretch], sift: Callable[[str], str] = str
) -> list[Item]:
    """Each as its Item, but with its own time, author and words. `sift` sees their lines."""
    whole = items.by_seqs(db, {each.seq for each in stretches})
    return [
        replace(
            item := whole[each.seq],
            at=from_epoch(each.at),
            author=each.speaker or item.author,
            text=_told(item, each, sift),
        )
        for each in stretches
    ]


def _told(item: Item, stretch: Stretch, sift: Callable[[str], str]) -> str:
    """An article is dated and titled as a whole, and its sentences are not the day's deeds."""
    front = properties_of(item.text)
    is_titled = (item.title in front or "Published: " in front) and not day_named(item.title)
    saved = min(item.at, item.recorded_at)
    stated = item.title and is_titled and not stretch.speaker and stated_time(front, "", saved)
    if stated and stated.at.timestamp() == stretch.at:
        return item.title
    stop = min(stretch.stop, stretch.start + CHARACTERS_TOLD)
    return in_one_line(sift(item.text[stretch.start : stop]))


def newest(db: apsw.Connection, scope: Scope, limit: int) -> list[Item]:
    """The Scope's Items and entries. An entry stands for its Item on that day."""
    found, dated = items.select(db, scope, limit=limit), as_items(db, entries(db, scope, limit))
    by_day = {(item.id, item.at.date()): item for item in (*found, *dated)}
    return sorted(by_day.values(), key=lambda item: item.at, reverse=True)[:limit]


def _stretches(
    db: apsw.Connection, time: str, condition: str, bindings: Sequence[str], scope: Scope
) -> Iterator[Stretch]:
    """Of the passages of one Item and time, the first unbroken run."""
    scoped, scope_bindings = items.scope_sql(scope, "parts")
    rows: Any = db.execute(
        f"""WITH parts AS (
                SELECT passages.id, seq, {time} AS at, project, pool, kind, speaker, start, stop,
                    place
                FROM passages CROSS JOIN items ON seq = passages.id >> {NUMBER_BITS}
                WHERE {condition})
            SELECT * FROM parts WHERE {scoped} ORDER BY at DESC, id DESC""",
        (*bindings, *scope_bindings),
    )
    for _, group in groupby(rows, lambda row: row[1:3]):
        found = {id: Stretch(*fields) for id, *fields, _ in group}
        first = min(found)
        last = next(id for id in count(first) if id + 1 not in found)
        yield found[first]._replace(stop=found[last].stop)
