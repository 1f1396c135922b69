"""Earlier Items that read differently in the light of a new one."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from apsw import Connection

from wakeline.domain import clock
from wakeline.domain.assertions import Claim, Predicate, Role
from wakeline.domain.records import ME, Item, Kind
from wakeline.knowledge.todos.claims import keys_of
from wakeline.store import neighbours
from wakeline.store.evidence import said_at
from wakeline.text.commitments.replies import reply_in

_REPLY_WITHIN = timedelta(days=2)
_FRESH = timedelta(days=30)  # an old import must not search the commits for each of its todos


def to_read_again(db: Connection, item: Item, claims: list[Claim]) -> list[Item]:
    return [*_answered(db, item), *_committed_since(db, item, claims)]


def _answered(db: Connection, item: Item) -> Iterator[Item]:
    """The message to which the user says yes or no, with that `reply` in its data."""
    if item.kind is not Kind.MESSAGE or item.author != ME or not item.thread:
        return
    reply = reply_in(item.text)
    asked = neighbours.message_before(db, item) if reply else None
    if asked and asked.author != ME and timedelta() <= item.at - asked.at <= _REPLY_WITHIN:
        yield replace(asked, data={**asked.data, "reply": reply})


def _committed_since(db: Connection, item: Item, claims: list[Claim]) -> Iterator[Item]:
    """Commits that were read before a todo was, though they were made after it was written."""
    wanted = {
        term
        for claim in claims
        if claim.predicate is Predicate.TODO and claim.role is Role.SUPPORTS
        for term in claim.terms
    }
    if wanted and clock.now() - said_at(item) < _FRESH:
        for commit in neighbours.own_commits_since(db, said_at(item), item):
            if wanted & keys_of(commit.subject):
                yield commit
