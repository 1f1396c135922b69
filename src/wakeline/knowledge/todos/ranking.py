"""What is next, by deadline and urgency."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from apsw import Connection

from wakeline.core import clock
from wakeline.core.answer import Language
from wakeline.core.assertions import Assertion, Trust
from wakeline.core.scope import Scope
from wakeline.extract.todos.claims import Reason, Urgency
from wakeline.knowledge.todos.hindsight import occasion_of
from wakeline.knowledge.todos.todo import State, Todo, snoozed, state_of, todo_of
from wakeline.store import assertions, todos
from wakeline.store.database import Store
from wakeline.store.todos import Listing

# A suggestion that was neither said nor due this recently is old. A handful of old ones is shown;
# more than that is an import, and all of them are folded away.
FRESH_FOR = timedelta(days=30)
HANDFUL = 8
MOST_RANKED = 10_000
SPARE = 60  # read beyond what is asked for, since some will be snoozed or merely seen

# Ranking gives every todo a deadline, and moves it by urgency.
_UNDATED_DUE_IN = timedelta(days=14)
_URGENT_DUE_IN = timedelta(days=1)
_RELAXED_BY = timedelta(days=7)
_MISSED_FOR = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Agenda:
    todos: list[Todo]
    more: bool = False  # some are snoozed, old, lapsed or past the limit


def agenda(
    store: Store,
    scope: Scope,
    state: State | None = None,
    limit: int = 100,
    *,
    waiting: bool = False,
    everything: bool = False,
    asleep: bool = False,
    language: Language = "en",
) -> Agenda:
    """Todos in one state, or by default the suggested and the open ones.

    With `waiting`, what the user asked of others takes the place of their own. With `asleep`,
    only the snoozed ones are listed.
    """
    now, everything = clock.now(), everything or asleep
    with store.read() as db:
        if state in (State.DONE, State.REJECTED):
            found = (todos.done if state is State.DONE else todos.rejected)(db, scope, limit + 1)
            return Agenda(list(_shown(db, scope, found[:limit], language)), len(found) > limit)
        listings = [Listing.AWAITED if waiting else Listing.OWN]
        if everything:
            listings += [] if waiting else [Listing.AWAITED]
            listings += [Listing.LAPSED, Listing.WITHDRAWN]
        cutoff, most_aged = now - FRESH_FOR, (limit if everything else HANDFUL) + 1
        fresh = [
            todo
            for listing in listings
            for todo in _ranked(todos.fresh(db, scope, cutoff, MOST_RANKED, listing), now)
        ]
        aged = [
            todo for each in listings for todo in todos.aged(db, scope, cutoff, most_aged, each)
        ]
        wanted = [
            each
            for each in (*fresh, *aged)
            if state in (None, state_of(each))
            and (each.as_todo.awaited or not waiting)
            and (snoozed(each, now) or not asleep)
        ]
        folded = {each.id for each in aged} if len(aged) > HANDFUL else set()
        listed = [
            each for each in wanted if everything or not (each.id in folded or snoozed(each, now))
        ]
        shown = list(_shown(db, scope, listed[:limit], language))
        if not everything:
            shown.sort(key=lambda todo: bool(todo.completion))
        has_lapsed = not everything and todos.any_of(db, scope, Listing.LAPSED)
        return Agenda(shown, len(shown) < len(wanted) or has_lapsed)


def waiting_for(
    store: Store, scope: Scope, limit: int = 5, language: Language = "en"
) -> list[Todo]:
    """What the user asked of others of late, and has had no answer to."""
    now = clock.now()
    with store.read() as db:
        found = todos.fresh(db, scope, now - FRESH_FOR, limit + SPARE, Listing.AWAITED)
        return _worth_doing(db, scope, found, now, limit, language)


def next_up(
    store: Store,
    scope: Scope,
    limit: int = 5,
    language: Language = "en",
    leaving_out: Collection[Reason] = (),
) -> list[Todo]:
    """What is worth doing now: nothing old, snoozed, merely seen or probably finished."""
    now = clock.now()
    with store.read() as db:
        found = todos.pressing(db, scope, now - FRESH_FOR, now - _MISSED_FOR, limit + SPARE)
        found = [each for each in found if each.as_todo.reason not in leaving_out]
        return _worth_doing(db, scope, found, now, limit, language)


def _worth_doing(
    db: Connection,
    scope: Scope,
    found: list[Assertion],
    now: datetime,
    limit: int,
    language: Language,
) -> list[Todo]:
    awake = (
        each for each in _ranked(found, now) if not (snoozed(each, now) or _is_only_seen(each))
    )
    return list(islice((t for t in _shown(db, scope, awake, language) if not t.completion), limit))


def finished(store: Store, scope: Scope, limit: int = 100, language: Language = "en") -> list[Todo]:
    """Todos finished within the Scope's dates, the latest first."""
    with store.read() as db:
        return list(_shown(db, scope, todos.done(db, scope, limit), language))


def _shown(
    db: Connection, scope: Scope, found: Iterable[Assertion], language: Language
) -> Iterator[Todo]:
    for each in found:
        [todo] = assertions.with_evidence(db, scope, [each])
        yield todo_of(todo, language, occasion_of(db, scope, todo))


def _ranked(found: list[Assertion], now: datetime) -> list[Assertion]:
    own = {each.terms for each in found if not _is_only_seen(each)}
    distinct = [each for each in found if not (_is_only_seen(each) and each.terms in own)]
    return sorted(distinct, key=lambda each: _rank(each, now))


def _rank(todo: Assertion, now: datetime) -> tuple[bool, int, bool, bool, datetime, float]:
    stated, urgency = todo.as_todo.due_at, todo.as_todo.urgency
    due = stated or now + _UNDATED_DUE_IN
    is_suggested = todo.trust is not Trust.FACT
    if is_suggested and due < now - _MISSED_FOR:
        due = now + FRESH_FOR  # never confirmed and long past: most likely done, or dropped
    elif urgency == Urgency.HIGH:
        due = min(due, now + _URGENT_DUE_IN)
    elif urgency == Urgency.LOW and not stated:
        due += _RELAXED_BY
    day = max(due.toordinal(), now.toordinal() - 1)
    is_calm = urgency != Urgency.HIGH
    return _is_only_seen(todo), day, is_calm, is_suggested, due, -todo.last_seen.timestamp()


def _is_only_seen(todo: Assertion) -> bool:
    return todo.as_todo.reason == Reason.ON_SCREEN and todo.trust is not Trust.FACT
