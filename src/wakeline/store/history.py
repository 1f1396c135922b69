"""Assistant History: turns in sessions, and what each turn mentions."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from apsw import Connection

from wakeline.core.clock import from_epoch
from wakeline.core.scope import Scope
from wakeline.store.items import IN_LIST, scope_sql

Sort = Literal["id", "project", "word"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    session: str
    at: datetime
    question: str
    answer: str | None
    sufficient: bool
    receipt: dict[str, Any]
    words: list[str]


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    title: str  # its first question
    started: datetime
    last_at: datetime
    questions: int


def add(db: Connection, turn: Turn, ids: Iterable[str], projects: Iterable[str]) -> None:
    """`ids` are those of the Items and Assertions that the answer rests on."""
    row = (turn.session, turn.at.timestamp(), turn.question, turn.answer, turn.sufficient)
    seq = db.execute(
        "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING seq",
        (*row, _json(turn.receipt), _json(turn.words)),
    ).get
    for sort, names in (("id", ids), ("project", projects), ("word", turn.words)):
        db.execute(
            """INSERT OR IGNORE INTO turn_mentions
               SELECT ?1, ?2, value, source, project, at
               FROM json_each(?3) LEFT JOIN items ON ?2 = 'id' AND items.id = value""",
            (seq, sort, _json(list(names))),
        )


def latest(db: Connection, session: str | None) -> Turn | None:
    """The last turn of a session, or of all."""
    clause, bindings = ("WHERE session = ?", [session]) if session else ("", [])
    return next(_turns(db, f"{clause} ORDER BY seq DESC LIMIT 1", *bindings), None)


def of_session(db: Connection, session: str) -> list[Turn]:
    return list(_turns(db, "WHERE session = ? ORDER BY seq", session))


def everything(db: Connection) -> Iterator[Turn]:
    return _turns(db, "ORDER BY seq")


def sessions(db: Connection, limit: int, offset: int) -> list[Session]:
    """The one that was last used comes first."""
    rows: Any = db.execute(
        """SELECT s.session, first.question, first.at, last.at, s.questions
           FROM (SELECT session, min(seq) AS low, max(seq) AS high, count(*) AS questions
                 FROM turns GROUP BY session ORDER BY high DESC LIMIT ? OFFSET ?) s
           JOIN turns first ON first.seq = s.low JOIN turns last ON last.seq = s.high
           ORDER BY s.high DESC""",
        (limit, offset),
    )
    return [
        Session(id, title, from_epoch(started), from_epoch(last), questions)
        for id, title, started, last, questions in rows
    ]


def questions(db: Connection) -> list[str]:
    return [question for (question,) in db.execute("SELECT DISTINCT question FROM turns")]


def delete_sessions(db: Connection, session: str | None) -> list[str]:
    """One, or all. Returns the questions."""
    query = "DELETE FROM turns WHERE coalesce(session = ?, 1) RETURNING question"
    return [question for (question,) in db.execute(query, (session,))]


def asked_in(db: Connection, period: Scope) -> set[int]:
    scoped, bindings = scope_sql(period, "turns")
    return {seq for (seq,) in db.execute(f"SELECT seq FROM turns WHERE {scoped}", bindings)}


def is_empty(db: Connection) -> bool:
    return not db.execute("SELECT EXISTS (SELECT 1 FROM turns)").get


def mentioning(db: Connection, sort: Sort, names: Iterable[str]) -> dict[str, list[int]]:
    """The turns that mention each of these names, for those that any does."""
    rows: Any = db.execute(
        f"""SELECT name, json_group_array(turn) FROM turn_mentions
            WHERE sort = ? AND name {IN_LIST} GROUP BY name""",
        (sort, _json(list(names))),
    )
    return {name: json.loads(turns) for name, turns in rows}


def words(db: Connection) -> list[str]:
    """Those of all the questions."""
    query = "SELECT DISTINCT name FROM turn_mentions WHERE sort = 'word'"
    return [word for (word,) in db.execute(query)]


def saying_any(db: Connection, texts: Collection[str]) -> list[int]:
    rows: Any = (
        db.execute("SELECT seq, answer FROM turns WHERE answer IS NOT NULL") if texts else ()
    )
    return [seq for seq, answer in rows if any(text in answer for text in texts)]


def items_cited(db: Connection, source: str | None, scope: Scope) -> set[str]:
    scoped, bindings = scope_sql(scope, "turn_mentions")
    rows: Any = db.execute(
        f"SELECT name FROM turn_mentions WHERE source = coalesce(?, source) AND {scoped}",
        (source, *bindings),
    )
    return {id for (id,) in rows}


def by_seqs(db: Connection, seqs: Collection[int]) -> dict[int, Turn]:
    turns = _turns(db, f"WHERE seq {IN_LIST} ORDER BY seq", _json(list(seqs)))
    return dict(zip(sorted(seqs), turns, strict=True))


def erase_answers(db: Connection, seqs: Collection[int]) -> None:
    """The questions stay."""
    db.execute(
        f"""UPDATE turns SET answer = NULL, receipt = json_remove(receipt, '$.evidence', '$.layout')
            WHERE seq {IN_LIST};
            DELETE FROM turn_mentions WHERE sort != 'word' AND turn {IN_LIST}""",
        [_json(list(seqs))] * 2,
    )


def delete_turns(db: Connection, seqs: Collection[int]) -> list[str]:
    """Returns the questions."""
    query = f"DELETE FROM turns WHERE seq {IN_LIST} RETURNING question"
    return [question for (question,) in db.execute(query, (_json(list(seqs)),))]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _turns(db: Connection, clause: str, *bindings: Any) -> Iterator[Turn]:
    rows: Any = db.execute(
        f"SELECT session, at, question, answer, sufficient, receipt, words FROM turns {clause}",
        bindings,
    )
    for session, at, question, answer, sufficient, receipt, words in rows:
        yield Turn(
            session=session,
            at=from_epoch(at),
            question=question,
            answer=answer,
            sufficient=bool(sufficient),
            receipt=json.loads(receipt),
            words=json.loads(words),
        )
