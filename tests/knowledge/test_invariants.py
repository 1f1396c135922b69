"""Trust and forgetting hold over random sequences of what a user and the daemon do."""

import tempfile
from pathlib import Path
from types import SimpleNamespace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from wakeline.domain.assertions import Predicate, Trust
from wakeline.domain.errors import Conflict
from wakeline.domain.records import ME, Kind, Observation, Removal
from wakeline.domain.scope import EVERYTHING, Scope
from wakeline.ingest.intake import BY_HAND, Intake
from wakeline.knowledge import verdicts
from wakeline.knowledge.service import Knowledge
from wakeline.store import assertions, items
from wakeline.store.database import Store

WORDINGS = (
    "The {0} budget is {1} euros, see {2}.",
    "Budget for the {0} is €{1}, per {2}.",
    "I'll paint the {0} shed by Friday. Anna owns the {0} audit, says {2}.",
    "Met with {2} about the {0}.",
)
AGENT = Scope(pools=frozenset({"notes"}))
NO_INDEX = SimpleNamespace(added=lambda db, items: None, removed=lambda db, items, reason: None)
picks = st.integers(0, 50)


class Memory(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.marks = {}  # for each Item, a word unique to each of its versions
        self.forgotten = set()
        self.confirmed, self.rejected = set(), set()
        self.open()

    def open(self):
        self.store = Store(Path(self.folder.name) / "memory.db", "a" * 64)
        self.knowledge = Knowledge(self.store, None, SimpleNamespace(available=False))
        self.intake = Intake(self.store, NO_INDEX, [self.knowledge])
        self.is_derived = False

    def teardown(self):
        self.store.close()
        self.folder.cleanup()

    def known(self, scope=EVERYTHING, wanted=assertions.EVER):
        with self.store.read() as db:
            found = assertions.select(db, scope, wanted)
        return sorted(found, key=lambda each: (each.recorded_at, each.text))

    def stored(self):
        with self.store.read() as db:
            return items.after(db, 0, 100)

    @rule(
        ref=st.sampled_from("abcd"),
        wording=st.sampled_from(WORDINGS),
        subject=st.sampled_from(["kiln", "loom"]),
        amount=st.sampled_from([500, 700]),
        pool=st.sampled_from(["notes", "messages"]),
        then_derive=st.booleans(),
    )
    def add_or_edit(self, ref, wording, subject, amount, pool, then_derive):
        count = len(self.forgotten) + sum(map(len, self.marks.values()))
        mark = f"Zq{chr(97 + count // 26)}{chr(97 + count % 26)}k"
        text = wording.format(subject, amount, mark)
        said = Observation(ref=ref, kind=Kind.NOTE, pool=pool, text=text, author=ME)
        (id,) = self.intake.take(BY_HAND, [said]).ids
        self.marks.setdefault(id, []).append(mark.lower())
        self.is_derived = False
        if then_derive:
            self.derive()

    @rule()
    def derive(self):
        while self.knowledge.jobs[0].step():
            pass
        self.is_derived = True

    @precondition(lambda self: self.known())
    @rule(pick=picks, verdict=st.sampled_from([verdicts.confirm, verdicts.reject, verdicts.undo]))
    def judge(self, pick, verdict):
        known = self.known()
        try:
            judged = verdict(self.store, known[pick % len(known)].id)
        except Conflict:
            return
        for ids, trust in ((self.confirmed, Trust.FACT), (self.rejected, Trust.REJECTED)):
            (ids.add if judged.trust is trust else ids.discard)(judged.id)

    @precondition(lambda self: self.stored())
    @rule(pick=picks, reason=st.sampled_from([Removal.FORGOTTEN, Removal.EVICTED, Removal.GONE]))
    def remove(self, pick, reason):
        stored = self.stored()
        item = stored[pick % len(stored)]
        before = {each.id for each in self.known()}
        announced = {each.id for each in self.knowledge.resting_only_on([item.id])}
        self.intake.remove([item], reason)
        if reason is Removal.FORGOTTEN:
            assert {id for id in before if not self.knowledge.find(id)} == announced
            self.forgotten.update(self.marks.pop(item.id))
            self.confirmed -= announced

    @rule()
    def restart(self):
        self.store.close()
        self.open()

    @rule()
    def rebuilding_changes_nothing(self):
        def beliefs():
            self.derive()
            return {(e.id, e.trust, e.valid_until) for e in self.known(wanted=assertions.ANY)}

        before = beliefs()
        self.knowledge.rebuild()
        assert beliefs() == before

    @invariant()
    def only_the_user_makes_facts_and_verdicts_hold(self):
        believed = self.known(wanted=assertions.CURRENT)
        assert {each.id for each in believed if each.trust is Trust.FACT} == self.confirmed
        assert self.rejected.isdisjoint(each.id for each in believed)

    @invariant()
    def everything_has_evidence_and_inferences_follow_it(self):
        texts = {item.id: item.text for item in self.stored()}
        for each in self.known():
            assert each.evidence
            if self.is_derived and each.trust is Trust.ASSERTION and not each.valid_until:
                standing = [source for source in each.evidence if source.current]
                assert all(source.quote in texts[source.id] for source in standing)

    @invariant()
    def agents_see_nothing_with_hidden_evidence(self):
        for each in self.known(AGENT):
            assert {source.pool for source in each.evidence} == {"notes"}

    @invariant()
    def a_conflict_has_different_believed_sides(self):
        for conflict in self.knowledge.conflicts(EVERYTHING):
            assert len({side.terms for side in conflict.sides}) > 1
            for side in conflict.sides:
                assert side.predicate is Predicate.STATEMENT
                assert side.trust is not Trust.REJECTED and side.valid_until is None

    @invariant()
    def forgotten_words_are_in_no_table(self):
        with self.store.read() as db:
            tables = db.execute(
                "SELECT name FROM pragma_table_list WHERE type = 'table'"
            ).fetchall()
            dump = repr([db.execute(f"SELECT * FROM {name}").fetchall() for (name,) in tables])
        assert [mark for mark in self.forgotten if mark in dump.lower()] == []


TestMemory = Memory.TestCase
TestMemory.settings = settings(max_examples=25, stateful_step_count=25)


def test_deriving_one_item_takes_no_more_work_in_a_larger_store(monkeypatch):
    monkeypatch.setattr(assertions, "_NEWEST_PER_TERM", 20)  # so that a small store reaches it
    memory = Memory()

    def add(numbers):
        texts = (WORDINGS[n % len(WORDINGS)].format(f"kiln{n}", n, "Anna") for n in numbers)
        notes = [Observation(ref=t, kind=Kind.NOTE, pool="notes", text=t) for t in texts]
        memory.intake.take(BY_HAND, notes)
        memory.derive()

    def instructions(first):
        steps = []
        with memory.store.write() as db:
            db.set_progress_handler(lambda: bool(steps.append(1)), 100)
            add(range(first, first + len(WORDINGS)))
            db.set_progress_handler(None)
        return len(steps)

    add(range(200))
    small = instructions(10_000)
    add(range(200, 800))
    assert instructions(20_000) < 1.3 * small
    memory.teardown()
