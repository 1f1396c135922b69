"""Reading Assertions. Each is as hidden as its most hidden evidence, so reads take a Scope."""

import glob
import json
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from apsw import Connection

from wakeline.core.assertions import (
    BELIEVED,
    Assertion,
    Claim,
    ContextType,
    Origin,
    Predicate,
    Trust,
)
from wakeline.core.clock import from_epoch
from wakeline.core.pools import ANSWERS
from wakeline.core.scope import Scope
from wakeline.language.context_types import half_life
from wakeline.store import evidence, rivals
from wakeline.store.items import IN_LIST, access_sql

_NEWEST_PER_TERM = 200
_STATEMENTS_SIFTED = 5000
_DOUBT_LEFT_PER_SOURCE = 0.75
_COLUMNS = (
    *("id", "predicate", "type", "project", "origin", "agent", "trust", "text", "subject"),
    *("value", "terms", "data", "edits", "confidence", "at", "recorded_at", "last_seen"),
    *("valid_from", "valid_until", "done_at"),
)

# Closed to agents until the gate has judged it. An index repeats this condition.
USERS_GENERAL_ANSWER = "a.predicate = 'answer' AND a.project IS NULL AND a.agent IS NULL"
_NEWEST_FIRST = "ORDER BY a.last_seen DESC, a.seq DESC"
_SOURCES = "(SELECT total(standing) FROM evidence_counts WHERE assertion = a.seq)"
_PROVEN = """(a.trust != 'assertion' OR coalesce(a.data ->> 'needs'
    <= (SELECT total(total) FROM evidence_counts WHERE assertion = a.seq), 1))"""
_STRUCK_FROM_A_NOTE = """a.valid_until IS NOT NULL AND a.trust != 'fact' AND EXISTS (
    SELECT 1 FROM evidence_counts c
    WHERE c.assertion = a.seq AND c.pool = 'notes' AND c.standing < c.total)"""
_ENDED = rivals.ended_sql("a")
_SELECTED = ", ".join(_ENDED if name == "valid_until" else f"a.{name}" for name in _COLUMNS)
# An inferred Assertion held while some source said it, which may have been on and off.
_HELD = f"""a.valid_from <= ? AND coalesce({_ENDED} > ?, 1) AND (
    a.origin != 'inferred' OR a.trust = 'fact' OR EXISTS (
        SELECT 1 FROM evidence e
        WHERE e.assertion = a.seq AND e.at <= ? AND coalesce(e.until > ?, 1)))"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """Which Assertions to read. By default, all that are believed now."""

    predicates: Collection[Predicate] | None = None
    types: Collection[ContextType] | None = None
    trust: Collection[Trust] = BELIEVED
    done: bool | None = None
    held: tuple[datetime, datetime] | None = None  # believed at some time between these
    with_superseded: bool = False
    with_unproven: bool = False  # with fewer sources than their rule asks for
    containing: Collection[str] = ()  # each of these is in its text, in either case


CURRENT = Filter()
EVER = Filter(trust=tuple(Trust), with_superseded=True)
ANY = replace(EVER, with_unproven=True)


def get(db: Connection, scope: Scope, assertion_id: str) -> Assertion | None:
    return next(iter(by_ids(db, scope, [assertion_id])), None)


def by_ids(
    db: Connection, scope: Scope, ids: Collection[str], wanted: Filter = ANY
) -> list[Assertion]:
    return with_evidence(db, scope, where(db, scope, wanted, f"a.id {IN_LIST}", [_array(ids)]))


def newest_among(
    db: Connection, scope: Scope, ids: Collection[str], wanted: Filter
) -> list[Assertion]:
    """Without evidence."""
    tables = "json_each(?) chosen CROSS JOIN assertions a ON a.id = chosen.value"
    return where(db, scope, wanted, "1", [_array(ids)], _NEWEST_FIRST, tables)


def declared_texts(db: Connection) -> list[tuple[str, str]]:
    """The id and words of each Fact, and of whatever else was not inferred, in every Scope."""
    rows: Any = db.execute(
        """SELECT id, coalesce(edits ->> 'text', text)
            FROM assertions INDEXED BY assertions_declared
            WHERE (origin != 'inferred' OR trust = 'fact') AND valid_until IS NULL"""
    )
    return list(rows)


def last_seen(db: Connection, scope: Scope, ids: Collection[str]) -> dict[str, float]:
    """Of those that the Scope admits, for choosing which are worth reading whole."""
    admitted, bindings = admitted_sql(scope, ANY)
    query = f"SELECT id, last_seen FROM assertions a WHERE id {IN_LIST} AND {admitted}"
    return dict(db.execute(query, [_array(ids), *bindings]))


def select(
    db: Connection, scope: Scope, wanted: Filter = CURRENT, limit: int = -1, offset: int = 0
) -> list[Assertion]:
    """The most recently seen first."""
    return with_evidence(db, scope, newest(db, scope, wanted, limit, offset))


def newest(
    db: Connection, scope: Scope, wanted: Filter, limit: int, offset: int = 0
) -> list[Assertion]:
    """As `select`, without evidence."""
    return where(db, scope, wanted, "1", [], f"{_NEWEST_FIRST} LIMIT {limit:d} OFFSET {offset:d}")


def with_stance(db: Connection, scope: Scope, limit: int) -> list[Assertion]:
    """Stated and remembered preferences, without evidence. No limit drops an allergy or diet."""
    wanted = Filter(predicates=[Predicate.ANSWER, Predicate.PREFERENCE])
    stance = "a.data ->> 'stance' IN "
    strict = where(db, scope, wanted, stance + "('allergy', 'diet')", [], _NEWEST_FIRST)
    tail = f"{_NEWEST_FIRST} LIMIT {limit:d}"
    return strict + where(db, scope, wanted, stance + "('prefers', 'avoids')", [], tail)


def retractions(db: Connection, scope: Scope, limit: int) -> list[Assertion]:
    """What takes standing rules back, without evidence."""
    wanted = Filter(predicates=[Predicate.RULE], with_unproven=True)
    return where(db, scope, wanted, "a.data ->> 'retracts'", [], f"{_NEWEST_FIRST} LIMIT {limit:d}")


def habits(db: Connection, scope: Scope, of_any_project: str, limit: int) -> list[Assertion]:
    """The general ones, the Scope's project's, and all with one subject. Without evidence."""
    condition = "(a.project IS NULL OR a.project = ? OR a.subject = ?)"
    wanted, tail = Filter(predicates=[Predicate.HABIT]), f"{_NEWEST_FIRST} LIMIT {limit:d}"
    return where(db, scope, wanted, condition, [scope.project, of_any_project], tail)


def unconfirmed_statements(
    db: Connection, scope: Scope, beyond: Collection[str], limit: int
) -> list[Assertion]:
    """The newest that do not rest on these pools alone, without evidence."""
    condition = f"""a.seq IN (SELECT seq FROM assertions WHERE predicate = 'statement'
            {"AND project = ?" if scope.project else ""}
            ORDER BY last_seen DESC LIMIT {_STATEMENTS_SIFTED})
        AND EXISTS (SELECT 1 FROM evidence_counts WHERE assertion = a.seq AND pool NOT {IN_LIST})"""
    wanted, tail = Filter(trust=[Trust.ASSERTION]), f"{_NEWEST_FIRST} LIMIT {limit:d}"
    return where(
        db, scope, wanted, condition, [*filter(None, [scope.project]), _array(beyond)], tail
    )


def resting_on(
    db: Connection, scope: Scope, item_ids: Collection[str], wanted: Filter = CURRENT
) -> list[Assertion]:
    condition = f"a.seq IN (SELECT assertion FROM evidence WHERE item {IN_LIST})"
    return with_evidence(db, scope, where(db, scope, wanted, condition, [_array(item_ids)]))


def replaced_by(db: Connection, scope: Scope, newer_id: str) -> list[Assertion]:
    """What a correction or a newer answer took the place of, without evidence."""
    return where(db, scope, ANY, "a.replaced_by = ?", [newer_id])


def with_meaning(db: Connection, scope: Scope, claim: Claim) -> list[Assertion]:
    """Those with exactly this Claim's terms and project, in any state, without evidence."""
    condition = "a.predicate = ? AND a.terms = ? AND a.project IS ?"
    return where(db, scope, ANY, condition, [claim.predicate, _array(claim.terms), claim.project])


def sharing_terms(
    db: Connection, scope: Scope, terms: Collection[str], wanted: Filter, limit: int = 20
) -> list[Assertion]:
    """Those that share the most and the rarest terms, best first, without evidence."""
    weights: dict[int, float] = {}
    for predicate in wanted.predicates or Predicate:
        for term in terms:
            holders: Any = db.execute(
                "SELECT assertion FROM assertion_terms WHERE predicate = ? AND term = ?"
                " ORDER BY assertion DESC LIMIT ?",
                (predicate, term, _NEWEST_PER_TERM),
            ).fetchall()
            for (seq,) in holders:
                weights[seq] = weights.get(seq, 0) + 1 + 1 / len(holders)
    if not weights:
        return []
    ranked = json.dumps(sorted(weights, key=weights.__getitem__, reverse=True))
    tables = "json_each(?) ranked CROSS JOIN assertions a ON a.seq = ranked.value"
    return where(db, scope, wanted, "1", [ranked], f"ORDER BY ranked.rowid LIMIT {limit:d}", tables)


def with_evidence(db: Connection, scope: Scope, found: list[Assertion]) -> list[Assertion]:
    return [replace(each, evidence=evidence.newest(db, scope, each.id)) for each in found]


def where(
    db: Connection,
    scope: Scope,
    wanted: Filter,
    condition: str,
    values: list[Any],
    tail: str = "",
    tables: str = "assertions a",
) -> list[Assertion]:
    """For other modules of the store: a condition on `a`. The result has no evidence yet."""
    admitted, bindings = admitted_sql(scope, wanted)
    rows = db.execute(
        f"SELECT {_SELECTED}, {_SOURCES} FROM {tables} WHERE {condition} AND {admitted} {tail}",
        [*values, *bindings],
    )
    return [_assertion(dict(zip(_COLUMNS, row, strict=False)), int(row[-1])) for row in rows]


def admitted_sql(scope: Scope, wanted: Filter) -> tuple[str, list[Any]]:
    clauses = [*_scope_clauses(scope), *_filter_clauses(wanted)]
    return " AND ".join(sql for sql, _ in clauses), [each for _, bound in clauses for each in bound]


def _scope_clauses(scope: Scope) -> list[tuple[str, list[Any]]]:
    none_with = "NOT EXISTS (SELECT 1 FROM evidence_counts c WHERE c.assertion = a.seq AND {})"
    clauses: list[tuple[str, list[Any]]] = []
    if scope.pools is not None:
        clauses.append((none_with.format(f"c.pool NOT {IN_LIST}"), [_array(scope.pools)]))
        if not scope.pools:
            clauses.append(("0", []))
    if access := scope.agent:
        is_open, bindings = access_sql(access, "c")
        clauses.append((none_with.format(f"NOT {is_open}"), bindings))
        clauses.append((f"NOT ({_STRUCK_FROM_A_NOTE})", []))
        hidden = _array(access.hidden_projects)
        clauses.append((f"coalesce(a.project, '') NOT {IN_LIST}", [hidden]))
        if ANSWERS not in access.places:
            clauses.append((f"coalesce(a.is_for_agents, NOT ({USERS_GENERAL_ANSWER}))", []))
    if scope.project:
        general = " OR a.project IS NULL" if scope.with_general else ""
        clauses.append((f"(a.project = ?{general})", [scope.project]))
    if scope.since:
        clauses.append(("a.last_seen >= ?", [scope.since.timestamp()]))
    if scope.until:
        clauses.append(("a.valid_from < ?", [scope.until.timestamp()]))
    return clauses


def _filter_clauses(wanted: Filter) -> list[tuple[str, list[Any]]]:
    choices = {"predicate": wanted.predicates, "type": wanted.types}
    clauses: list[tuple[str, list[Any]]] = [
        (f"a.{column} IN ({', '.join('?' * len(allowed))})", list(allowed))
        for column, allowed in choices.items()
        if allowed is not None
    ]
    trusted = f"IN ({', '.join('?' * len(wanted.trust))})"
    if wanted.held:  # a later verdict does not change what was believed then
        trust_then = "iif(a.judged_at > ?, coalesce(a.trust_before, a.trust), a.trust)"
        clauses.append((f"{trust_then} {trusted}", [wanted.held[0].timestamp(), *wanted.trust]))
    else:
        clauses.append((f"a.trust {trusted}", list(wanted.trust)))
    if wanted.done is not None:
        clauses.append(("(a.done_at IS NOT NULL) = ?", [wanted.done]))
    if wanted.held:
        since, until = (moment.timestamp() for moment in wanted.held)
        clauses.append((_HELD, [until, since] * 2))
    elif not wanted.with_superseded:
        clauses.append((f"{_ENDED} IS NULL", []))
    if not wanted.with_unproven:
        clauses.append((_PROVEN, []))
    text = "coalesce(a.edits ->> 'text', a.text) GLOB ?"
    return clauses + [(text, [_in_either_case(word)]) for word in wanted.containing]


def _in_either_case(word: str) -> str:
    """A GLOB pattern, since LIKE knows the cases of Latin letters alone."""
    letters = (f"[{it.lower()}{it.upper()}]" if it.isalpha() else glob.escape(it) for it in word)
    return f"*{''.join(letters)}*"


def _array(values: Collection[str]) -> str:
    return json.dumps(sorted(values))


def _assertion(row: dict[str, Any], sources: int) -> Assertion:
    edits = json.loads(row.pop("edits"))
    trust, kind = Trust(row["trust"]), ContextType(row["type"])
    half_lives = max(0.0, time.time() - max(row["last_seen"], row["at"])) / half_life(kind)
    doubt = (1 - row["confidence"]) * _DOUBT_LEFT_PER_SOURCE ** max(0, sources - 1)
    confidence = 1.0 if trust is Trust.FACT else min(0.99, 1 - doubt) * 0.5**half_lives
    for column in ("at", "recorded_at", "last_seen", "valid_from", "valid_until", "done_at"):
        row[column] = None if row[column] is None else from_epoch(row[column])
    row.update(
        predicate=Predicate(row["predicate"]),
        type=kind,
        trust=trust,
        origin=Origin(row["origin"]),
        text=edits.pop("text", row["text"]),
        terms=tuple(json.loads(row["terms"])),
        data=json.loads(row["data"]) | edits,
        confidence=round(confidence, 2),
    )
    stale = trust is not Trust.FACT and half_lives > 1
    return Assertion(**row, stale=stale, sources=sources, evidence=())
