"""Facts, and the todos and answers that were typed. No stored Item holds their words."""

from collections.abc import Collection, Iterable

import apsw

from wakeline.core.assertions import Assertion, ContextType, Origin, Predicate, Trust
from wakeline.core.caches import forgettable
from wakeline.core.records import ME, Item, Kind
from wakeline.core.scope import Scope
from wakeline.language.terms import terms
from wakeline.search.ranking import matching, weights
from wakeline.search.ranking.candidates import Candidate
from wakeline.search.ranking.keywords import Keywords
from wakeline.store import assertions
from wakeline.store.assertions import Filter

POOL = "knowledge"
TEXTS_KEPT = 20_000
LEAST_COVERAGE = 0.5
# What a short note would earn for each share of the query that it holds, before it is embedded.
_SIGNALS = dict.fromkeys(("keywords", "nearby coverage", "whole keywords", "best keywords"), 1.0)
_SIGNALS |= dict.fromkeys(("meaning", "nearby meaning", "whole meaning"), matching.GUESSED_COSINE)


def matches(
    db: apsw.Connection,
    keywords: Keywords,
    scope: Scope,
    types: Collection[ContextType],
    shown: Collection[str],
    limit: int,
) -> list[tuple[Item, Candidate]]:
    """The best first, without those whose evidence is among the Items that are `shown`."""
    covered = {
        id: share
        for id, text in assertions.declared_texts(db)
        if (share := keywords.coverage_of(_terms(text))) >= LEAST_COVERAGE
    }
    if not covered:
        return []
    found = assertions.newest_among(db, scope, covered, Filter(types=types or None))
    found.sort(key=lambda each: -covered[each.id])
    return [
        (_as_item(each), _candidate(each, covered[each.id]))
        for each in assertions.with_evidence(db, scope, found[:limit])
        if each.origin is not Origin.INFERRED or not any(it.id in shown for it in each.evidence)
    ]


def texts_holding(db: apsw.Connection, scope: Scope, part: str) -> Iterable[str]:
    ids = [id for id, text in assertions.declared_texts(db) if part in text.lower()]
    return (each.text for each in assertions.newest_among(db, scope, ids, Filter()))


def get(db: apsw.Connection, scope: Scope, id: str) -> Item | None:
    return next(map(_as_item, assertions.newest_among(db, scope, [id], Filter())), None)


def _as_item(assertion: Assertion) -> Item:
    """So that it is listed, cited and shown as any other hit is."""
    is_todo, is_fact = assertion.predicate is Predicate.TODO, assertion.trust is Trust.FACT
    if is_todo:
        title = "Done" if assertion.done_at else "Todo"
    else:
        title = "Fact" if is_fact else "Unconfirmed answer"
    return Item(
        id=assertion.id,
        seq=0,
        source=POOL,
        ref=f"{assertion.predicate}:{assertion.id}",
        kind=Kind.TASK if is_todo else Kind.NOTE,
        pool=POOL,
        title=title,
        text=assertion.text,
        at=assertion.last_seen,
        until=None,
        author=assertion.agent or ME,
        thread=None,
        project=assertion.project,
        sections=(),
        data={},
        recorded_at=assertion.recorded_at,
        last_seen=assertion.last_seen,
        times_seen=1,
    )


def _candidate(assertion: Assertion, coverage: float) -> Candidate:
    points = {name: weights.POINTS[name][0] * full * coverage for name, full in _SIGNALS.items()}
    points["fact"] = weights.FACT * coverage * (assertion.trust is Trust.FACT)
    return Candidate(
        seq=0,
        start=0,
        stop=len(assertion.text),
        points=points,
        fit=coverage,
        similarity=None,
        coverage=coverage,
        nearby_coverage=coverage,
        is_turn=False,
        is_foreign=False,
        by_author=False,
    )


@forgettable(TEXTS_KEPT)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))
