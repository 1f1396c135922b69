"""The Job that runs the rules over each new Item, once, behind a watermark."""

import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import takewhile
from typing import NamedTuple

from apsw import Connection

from wakeline.core.assertions import Claim, Predicate
from wakeline.core.records import ME, Item
from wakeline.core.scope import EVERYTHING
from wakeline.extract.rules import mentions
from wakeline.knowledge import aliases, remembering
from wakeline.knowledge.ledger import Ledger
from wakeline.knowledge.rulebook import EDITION, guarded
from wakeline.knowledge.todos import hindsight
from wakeline.language.mail.senders import lists_on
from wakeline.store import (
    assertion_writes,
    assertions,
    evidence,
    item_lookups,
    items,
    named_values,
    rivals,
)

WATERMARK = "derived"
_FRONT = "derived_front"  # the newest Item read; ahead of the watermark while all are read again
_PREMISES = "derived_from"  # a digest of all that the rules go by, apart from the Items
_READ_BY = "derived_by"  # the Rules that have read every Item up to the watermark
_BATCH = 100
_SECONDS_PER_STEP = 0.1
_TALK_LASTS, _TALK_READ = timedelta(days=30), 5  # messages


class _Reading(NamedTuple):
    item: Item
    claims: list[Claim]
    mentions: list[tuple[Item, list[mentions.Mention]]]  # its own, and of what it answers
    earlier: list[tuple[Item, list[Claim]]]  # read again in the light of this one


class Deriving:
    name = "deriving"

    def __init__(self, ledger: Ledger, me: Callable[[], Sequence[str]]) -> None:
        self._ledger = ledger
        self._store = ledger.store
        self._me = me

    def pending(self) -> int:
        with self._store.read() as db:
            return max(
                0,
                items.last_seq(db)
                - (0 if self._is_outdated(db) else int(named_values.get(db, WATERMARK))),
            )

    def step(self) -> bool:
        with self._store.read() as db:
            is_outdated = self._is_outdated(db)
        if is_outdated:
            self.rebuild()
        with self._store.read() as db:
            # A new Item does not wait for the old ones. It is read again in its turn.
            mark, start = _FRONT, named_values.get(db, _FRONT)
            if not named_values.get(db, WATERMARK) < start < items.last_seq(db):
                mark, start = WATERMARK, named_values.get(db, WATERMARK)
            batch = items.after(db, start, _BATCH)
        if not batch:
            return False
        deadline = time.monotonic() + _SECONDS_PER_STEP
        read = []
        for item in batch:
            read.append(self._read(item))
            if time.monotonic() > deadline:
                break
        self._record(mark, start, read)
        return True

    def rebuild(self) -> None:
        """Read every Item again. Ids, verdicts and history stay; what no rule finds now ends."""
        with self._store.write() as db:
            named_values.put(
                db, _FRONT, max(named_values.get(db, it) for it in (WATERMARK, _FRONT))
            )
            self._advance(db, WATERMARK, 0)
            rivals.drop_unjudged(db)
            named_values.put(db, _PREMISES, self._premises())

    def _is_outdated(self, db: Connection) -> bool:
        """A Rule that has gone missing outdates nothing: what it found stays."""
        read_by = named_values.get(db, _READ_BY, "").split("\n")
        has_new_rule = not self._ledger.rules.editions.issubset(read_by)
        return has_new_rule or named_values.get(db, _PREMISES) != self._premises()

    def _advance(self, db: Connection, mark: str, seq: int) -> None:
        named_values.put(db, mark, seq)
        named_values.put(db, _READ_BY, "\n".join(sorted(self._ledger.rules.editions)))

    def _premises(self) -> bytes:
        return self._store.digest(repr((EDITION, sorted(self._me()))).encode())

    def _read(self, item: Item) -> _Reading:
        rules = self._ledger.rules
        claims = rules.claims_in(item)
        earlier: list[tuple[Item, list[Claim]]] = []
        with self._store.passing_over_bugs(self.name), self._store.read() as db:
            claims, earlier = hindsight.reconsider(db, item, claims, rules)
        return _Reading(item, claims, guarded(lambda: self._named(item), [(item, [])]), earlier)

    def _named(self, item: Item) -> list[tuple[Item, list[mentions.Mention]]]:
        """On a mailing list, the user deals only with those in the threads that they write in."""
        is_user, talk = self._ledger.rules.is_user, list[Item]()
        if lists_on(item.as_message, item.title):
            with self._store.read() as db:
                talk = item_lookups.thread_before(db, item, _TALK_LASTS, _TALK_READ)
        is_with_user = any(each.author == ME for each in (item, *talk))
        answered = takewhile(lambda it: it.author != ME, talk) if item.author == ME else ()
        return [(it, mentions.read(it, is_user, is_with_user)) for it in (item, *answered)]

    def _record(self, mark: str, start: int, read: list[_Reading]) -> None:
        with self._store.write() as db:
            if named_values.get(db, mark) != start:  # a rebuild began meanwhile
                return
            # The rules ran outside the transaction, so an Item may have been forgotten since.
            seqs = [source.seq for each in read for source, _ in each.mentions]
            seqs += [earlier.seq for each in read for earlier, _ in each.earlier]
            stored = items.by_seqs(db, seqs, with_text=False)
            deadline = time.monotonic() + _SECONDS_PER_STEP
            for item, claims, named, earlier in read:
                if item.seq in stored:
                    with self._store.passing_over_bugs(self.name):
                        for source, found in named:
                            if source.seq in stored:
                                aliases.record(self._store, db, source, found)
                        for source, said in ((item, claims), *earlier):
                            if source.seq in stored:
                                self._believe(db, source, said)
                if time.monotonic() > deadline:
                    break
            self._advance(db, mark, item.seq)

    def _believe(self, db: Connection, item: Item, claims: list[Claim]) -> None:
        repeated = self._ledger.record(db, item, claims)
        if any(claim.predicate is Predicate.STATEMENT for claim in claims):
            for each in assertions.by_ids(db, EVERYTHING, repeated):
                remembering.note_rivals(self._ledger, each)
        for assertion_id in evidence.end_unrepeated(db, item, repeated):
            assertion_writes.settle(db, assertion_id)
