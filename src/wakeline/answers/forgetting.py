"""The Holders of what was asked and answered: the history, the reports and the workflows."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial

from apsw import Connection

from wakeline.answers.history.log import History
from wakeline.answers.history.unlearning import unlearn
from wakeline.answers.navigator.examples import all_framing
from wakeline.core.assertions import Assertion, Origin, Predicate, Role
from wakeline.core.caches import forgettable
from wakeline.core.records import Item, Removal
from wakeline.core.scope import EVERYTHING
from wakeline.language.phrasing import one_line
from wakeline.language.terms import terms
from wakeline.lifecycle.forgetting.holders import Erasure, Holder, Loss
from wakeline.search.holding import held_by_each
from wakeline.search.service import Search
from wakeline.store import assertions, evidence, history, reports, selection, workflows
from wakeline.store.database import Store
from wakeline.store.reports import Part
from wakeline.store.selection import Stub

SHORTEST_VALUE = 3
_NO_PLAN = json.dumps({"steps": {}})
_FREE_TEXT = (
    *("text", "key", "request", "value", "about", "during", "without"),
    *("author", "to", "not_by", "person", "project", "name", "subjects"),
    *("question", "holding", "place", "after", "before", "first", "then"),
)


class Turns(Holder):
    """An answer goes when anything that it rested on does.

    A question goes too when it has a word that the forgotten text said and nothing else says.
    """

    tables = ("turns", "turn_mentions")

    def __init__(self, store: Store, search: Search, log: History) -> None:
        super().__init__(store)
        self._search, self._log = search, log

    def preview(self, erasure: Erasure) -> list[Loss]:
        self._log.save()
        return super().preview(erasure)

    def held_still(self, erasure: Erasure) -> AbstractContextManager[object]:
        return self._log.erasing()

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        if history.is_empty(db):
            return
        leaving = selection.stubs(db, erasure.items)
        going = assertions.by_ids(db, EVERYTHING, erasure.assertions)
        asked = set[int]()
        if erasure.scope and not (erasure.source or erasure.project):
            asked = history.asked_in(db, erasure.scope)
        answers = _answers(db, erasure, leaving, going)
        telling = self._telling(db, answers, leaving, going) - asked
        answers -= asked | telling
        if answers:
            remark = f"{len(answers):,} answer(s) in the history go too."
            yield Loss(partial(history.erase_answers, seqs=answers), remark)
        if telling:
            remark = f"{len(telling):,} question(s) that have its words go too."
            yield Loss(partial(history.delete_turns, seqs=telling), remark)
        if asked:
            yield Loss(
                lambda db: unlearn(db, history.delete_turns(db, asked), history.questions(db)),
                f"{len(asked):,} question(s) asked in that time go too.",
            )

    def removed(self, db: Connection, items: Sequence[Item], reason: Removal) -> None:
        if reason is Removal.FORGOTTEN:  # an answer may have been given since `find`
            with self._log.erasing():
                history.erase_answers(db, _citing(db, [item.id for item in items]))

    def _telling(
        self, db: Connection, answers: set[int], leaving: list[Stub], going: list[Assertion]
    ) -> set[int]:
        """The questions that would give away a forgotten word."""
        shared = _sharing(db, set(history.words(db)), leaving, going)
        # An answer may quote an earlier version of the text, whose words are known no other way.
        echoed = (
            set(turn.words).intersection(terms(turn.answer or ""))
            for turn in history.by_seqs(db, answers).values()
        )
        said, seqs = set[str]().union(*shared, *echoed), {item.seq for item in leaving}
        gone = [word for word in said if not self._search.is_held_beyond([word], seqs)]
        return set[int]().union(*history.mentioning(db, "word", gone).values())


def _answers(
    db: Connection, erasure: Erasure, leaving: list[Stub], going: list[Assertion]
) -> set[int]:
    ids = {*erasure.items, *erasure.assertions, *erasure.series, *erasure.listings}
    if erasure.scope:
        ids.update(history.items_cited(db, erasure.source, erasure.scope))
        ids.update(evidence.left_over(db, erasure.source, erasure.scope).values())
    answers = _citing(db, ids)
    seqs = {item.seq for item in leaving}
    touched = {item.project for item in leaving} | {erasure.project}
    for project, turns in history.mentioning(db, "project", filter(None, touched)).items():
        if selection.empties(db, project, seqs):
            answers.update(turns)
    # An answer may hold an Assertion's words without citing it.
    values = {one_line(quoted.quote).rstrip("…") for each in going for quoted in each.evidence}
    remembered = (each.value for each in going if each.predicate is Predicate.ANSWER)
    values.update(part.strip() for value in remembered for part in value.split(","))
    return answers.union(history.saying_any(db, [it for it in values if len(it) >= SHORTEST_VALUE]))


def _citing(db: Connection, ids: Collection[str]) -> set[int]:
    """The turns that rest on these, or on what was read from them."""
    resting = evidence.by_owner(db, evidence.of_items(db, ids))
    cited = history.mentioning(db, "id", [*ids, *resting])
    return set[int]().union(*cited.values())


class Reports(Holder):
    tables = ("reports", "journal", "unreported")

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        # A habit is in no source's words, and a correction's sources say something else.
        said_in = {
            quoted.id
            for each in assertions.by_ids(db, EVERYTHING, erasure.assertions)
            if each.predicate is not Predicate.HABIT and each.origin is not Origin.CORRECTED
            for quoted in each.evidence
            if quoted.role is Role.SUPPORTS
        }
        lines = reports.lines_of(db, [*erasure.items, *said_in])
        if erasure.scope:
            within = reports.kept(db, erasure.scope)
            cited = (line.cited for line in within if erasure.source in (None, line.source))
            lines.update((each.id, each.at) for each in cited)

        def erase(db: Connection) -> None:
            reports.drop_lines(db, lines)
            reports.leave_out(db, said_in)

        if lines or said_in:
            yield Loss(erase, f"{len(lines):,} line(s) of reports go too." if lines else "")

    def removed(self, db: Connection, items: Sequence[Item], reason: Removal) -> None:
        """Reports outlive eviction, and a later edit does not undo the day's work on a file."""
        if reason is not Removal.EVICTED:
            spared = [Part.FILE] if reason is Removal.SUPERSEDED else []
            reports.drop(db, [item.id for item in items], spared)


class Workflows(Holder):
    """A workflow loses its words when they say something that only the forgotten text said.

    "Articles on RAG" outlives one article among several; "when is the zeppelin tour" goes with
    the only note of it.
    """

    tables = ("workflows", "wordings", "wrong_answers")

    def __init__(self, store: Store, search: Search) -> None:
        super().__init__(store)
        self._search = search

    def find(self, db: Connection, erasure: Erasure) -> Iterator[Loss]:
        known = {each.id: each for each in workflows.everything(db) if each.shape}
        if not known:
            return
        said = {id: set(_terms_of(it.name, it.question, it.plan)) for id, it in known.items()}
        for id, question in workflows.all_wordings(db):
            said[id].update(_terms_of(None, question, _NO_PLAN))
        sayers = defaultdict[str, list[str]](list)
        for id, own in said.items():
            for term in own - all_framing():
                sayers[term].append(id)
        leaving = selection.stubs(db, erasure.items)
        going = assertions.newest_among(db, EVERYTHING, erasure.assertions, assertions.ANY)
        quoted = evidence.words_left_over(db, erasure.items)
        overlaps = {
            (id, shared & said[id])
            for shared in _sharing(db, sayers, leaving, going, *quoted)
            for id in {id for term in shared for id in sayers[term]}
        }
        seqs, is_held = {item.seq for item in leaving}, self._search.is_held_beyond
        if telling := {id for id, words in overlaps if not is_held(words, seqs)}:
            remark = f"{len(telling):,} learnt workflow(s) that have its words are emptied."
            yield Loss(partial(_empty, telling), remark)


def _sharing(
    db: Connection, asked: Collection[str], leaving: list[Stub], going: list[Assertion], *said: str
) -> set[frozenset[str]]:
    """For each thing that goes, the terms that it shares with the questions."""
    unindexed = {f"{it.author or ''} {it.project or ''}" for it in leaving}
    unindexed.update(f"{it.subject} {it.text}" for it in going)
    unindexed.update(said)
    held = held_by_each(db, asked, [item.seq for item in leaving])
    held += ({term for term in terms(text) if term in asked} for text in unindexed)
    return set(map(frozenset, held))


@forgettable(4096)
def _terms_of(name: str | None, question: str | None, plan_json: str) -> frozenset[str]:
    """Of all that its asker wrote: the question, and the free text of its Plan."""
    plan = json.loads(plan_json)
    params = (value for param, value in plan.get("params", {}).items() if param != "pools")
    fields = (str(step.get(field, "")) for step in plan["steps"].values() for field in _FREE_TEXT)
    literals = (text for text in fields if "$" not in text[:3])
    return frozenset(terms(" ".join([name or "", question or "", *params, *literals])))


def _empty(ids: set[str], db: Connection) -> None:
    """Each ID stays and finds nothing, so that whatever polls it does not break."""
    for each in [it for it in workflows.everything(db) if it.id in ids]:
        workflows.drop_wordings(db, each.id)
        blank = replace(each, key=b"", name=None, pinned=False, kind=None, shape="", plan=_NO_PLAN)
        workflows.save(db, replace(blank, question=None, frame=None))
