"""All the Items of a sort, each with no more than it takes to count, order and group them."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import groupby
from pathlib import PurePath
from posixpath import basename, splitext
from typing import Any, NamedTuple

import apsw

from wakeline.core.events import Occurrence
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import MAIL, ME, Item, Kind, holder_of
from wakeline.core.scope import Scope
from wakeline.language.languages import PROSE
from wakeline.store.items import IN_LIST, scope_sql
from wakeline.store.passages import NUMBER_BITS

MOSTLY, FILES_JUDGED = 0.8, 2_000
_MESSAGE = "kind = 'message' AND data ->> 'quoted' IS NOT 1"
_WRITING = f"""kind IN ('note', 'file', 'document') AND (kind != 'file' OR pool != 'code'
    AND data ->> 'language' IN ({", ".join(f"'{each}'" for each in sorted(PROSE))}))"""
SORTS = {
    "commits": "kind = 'commit'",
    "messages": _MESSAGE,
    "mail": f"{_MESSAGE} AND coalesce(data ->> 'service', '{MAIL}') = '{MAIL}'",
    "notes": _WRITING,
    "commands": "kind = 'command'",
    "pages": "kind = 'page'",
}
_BEFORE_A_SUBJECT = lazy_regex(r"^(?:(?:re|fwd?|aw): *|\[[^]]*\] *(?=\S))+", re.IGNORECASE)
_CHANGES = f"items, json_each(items.data, '$.files') WHERE kind = '{Kind.COMMIT}'"
_OWN_PASSAGES = f"passages.id >= seq << {NUMBER_BITS} AND passages.id < (seq + 1) << {NUMBER_BITS}"


class Happening(NamedTuple):
    at: float
    seq: int
    id: str
    author: str | None
    project: str | None
    thread: str | None
    title: str
    path: str = ""  # of a text, with its tags after it; of a message, its app
    to: tuple[str, ...] = ()
    quote: str = ""  # the sentence that tells of it, if it is not the whole Item
    version: str = ""  # of a release


def subject_of(title: str) -> str:
    """Without "Re:", or the tag that a mailing list puts before every subject."""
    return _BEFORE_A_SUBJECT.sub("", title)


def of_item(item: Item) -> Happening:
    at = item.at.timestamp()
    return Happening(at, item.seq, item.id, item.author, item.project, item.thread, item.title)


def of_event(event: Occurrence) -> Happening:
    return Happening(event.start.timestamp(), 0, event.id, None, None, None, event.title)


def of_sort(
    db: apsw.Connection, sort: str, scope: Scope, authors: Collection[str] = ()
) -> list[Happening]:
    """The oldest first. A commit that names no author is the user's."""
    if sort == "notes":
        return [each for each in _notes(db, scope) if not authors or each.author in authors]
    condition, bindings = scope_sql(scope)
    author = f"coalesce(author, '{ME}')" if sort == "commits" else "author"
    if authors:
        condition += f" AND {author if ME in authors else 'author'} {IN_LIST}"
        bindings.append(json.dumps(list(authors)))
    to = "json_extract(data, '$.to', '$.cc')" if sort in ("messages", "mail") else "'[null,null]'"
    service = "''"
    if sort == "messages":
        service = f"coalesce(nullif(nullif(data ->> 'service', '{MAIL}'), 'chat'), '')"
    rows: Any = db.execute(
        f"""SELECT at, seq, id, {author}, project, thread, title, {service},
                nullif({to}, '[null,null]')
            FROM items WHERE {SORTS[sort]} AND {condition} ORDER BY at, seq""",
        bindings,
    )
    return [Happening._make((*fields, _names(to), "", "")) for *fields, to in rows]


def _names(lists: str | None) -> tuple[str, ...]:
    return tuple(name for names in json.loads(lists) for name in names or ()) if lists else ()


def _notes(db: apsw.Connection, scope: Scope) -> list[Happening]:
    """Each at the time that it gives itself, or else when it was first committed or last saved."""
    condition, bindings = scope_sql(scope.timeless)
    rows: Any = db.execute(
        f"""SELECT (SELECT min(own_at) FROM passages WHERE {_OWN_PASSAGES}), at, seq, id,
                coalesce(author, iif(pool = 'notes', '{ME}', NULL)), project, thread, title,
                coalesce(data ->> 'path', ''), coalesce(data ->> 'tags', '')
            FROM items WHERE {_WRITING} AND {condition}""",
        bindings,
    ).fetchall()
    undated = {row[5] for row in rows if row[5] and not row[0]}
    added = {project: _first_committed(db, project, scope) for project in undated}
    found = []
    for own, saved, *fields, path, tags in rows:
        at = own or min(saved, added.get(fields[3], {}).get(path, saved))
        found.append(Happening(at, *fields)._replace(path=f"{path} {tags}".strip()))
    return sorted((each for each in found if is_within(each.at, scope)), key=lambda it: it[:2])


def _first_committed(db: apsw.Connection, project: str, scope: Scope) -> dict[str, float]:
    """A text that a commit adds while it empties one of that name or length was only moved."""
    condition, bindings = scope_sql(scope.timeless.within(project=project))
    query = f"""SELECT at, seq, value ->> 'path', value ->> 'added', value ->> 'removed'
                FROM {_CHANGES} AND {condition} ORDER BY at, seq"""
    changes: Any = db.execute(query, bindings).fetchall()
    last = {path: seq for _, seq, path, _, _ in changes}
    first: dict[str, float] = {}
    for (at, seq), group in groupby(changes, lambda change: change[:2]):
        files = [change[2:] for change in group]
        gone = [(it, removed) for it, added, removed in files if last[it] == seq and not added]
        began = {key: first.get(it, at) for it, lines in gone for key in (lines, basename(it))}
        for path, added, _ in files:
            first.setdefault(path, began.get(basename(path)) or (added and began.get(added)) or at)
    return first


def commits_to(db: apsw.Connection, name: str, scope: Scope) -> set[int]:
    """Those that change a file of this name or path, with or without its extension."""
    condition, bindings = scope_sql(scope)
    query = f"""SELECT seq, '/' || lower(value ->> 'path') AS file FROM {_CHANGES} AND {condition}
                AND instr(file, ?)"""
    end = f"/{name.lower()}"
    rows: Any = db.execute(query, (*bindings, end))
    return {seq for seq, path in rows if path.endswith(end) or splitext(path)[0].endswith(end)}


def is_folder_of_texts(
    db: apsw.Connection, name: str, among: Collection[int] | None, scope: Scope
) -> bool:
    """Whether it holds little else, judging by these Items; without any, of the Scope's project."""
    condition, bindings = scope_sql(scope.timeless)
    if among is not None:
        condition += f" AND seq {IN_LIST} AND instr('/' || lower(data ->> 'path'), ?)"
        bindings += [json.dumps(list(among)), f"/{name}/"]
    texts, files = db.execute(
        f"""SELECT total({_WRITING}), count(*) FROM (
                SELECT kind, pool, data FROM items
                WHERE kind IN ('note', 'file', 'document') AND {condition} LIMIT {FILES_JUDGED})""",
        bindings,
    ).get
    return bool(texts > 1 and texts >= MOSTLY * files)


def dated_headings(db: apsw.Connection, scope: Scope) -> Iterator[tuple[Happening, list[str]]]:
    """Each dated entry of a text, with the headings that it stands under."""
    condition, bindings = scope_sql(scope.timeless)
    since = scope.since.timestamp() if scope.since else float("-inf")
    until = scope.until.timestamp() if scope.until else float("inf")
    rows: Any = db.execute(
        f"""SELECT DISTINCT own_at, seq, items.id, author, project, thread, title,
                coalesce(headings, '')
            FROM passages CROSS JOIN items ON seq = passages.id >> {NUMBER_BITS}
            WHERE is_firm AND own_at >= ? AND own_at < ? AND {condition} ORDER BY own_at""",
        (since, until, *bindings),
    )
    return ((Happening(*row[:7]), row[7].split("\n")) for row in rows)


def chat_logs(db: apsw.Connection, scope: Scope) -> list[Happening]:
    """The first message of each chat that was saved as a file, with the end of that file's path."""
    condition, bindings = scope_sql(scope)
    rows: Any = db.execute(
        f"""SELECT min(at), seq, id, author, project, thread, title, ref FROM items
            WHERE kind = 'message' AND data ->> 'service' = 'chat' AND {condition}
            GROUP BY thread""",
        bindings,
    )
    return [
        Happening(*fields)._replace(path="/".join(PurePath(holder_of(ref)).parts[-3:]))
        for *fields, ref in rows
    ]


def is_within(at: float, scope: Scope) -> bool:
    has_begun = not scope.since or at >= scope.since.timestamp()
    return has_begun and (not scope.until or at < scope.until.timestamp())
