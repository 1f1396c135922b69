"""Seeing what Wakeline believes, and passing verdicts on it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StringConstraints

from wakeline.core.assertions import BELIEVED, Assertion, ContextType, Predicate, Trust
from wakeline.knowledge import corrections, profile, remembering, verdicts
from wakeline.knowledge.conflicts import Disagreement
from wakeline.operations.inputs import Input, Limit, Moment, Name
from wakeline.operations.lines import Bold, Dim, Good, Line, Warn, one_line, when
from wakeline.operations.memory import Caller, Change, Memory
from wakeline.operations.registry import operation
from wakeline.operations.undoing import BELIEFS
from wakeline.store import assertions

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]
Filtering = Annotated[str, Field(max_length=200)]
_QUOTES_SHOWN = 2


class One(Input):
    id: Name
    """The id of a todo or any other Assertion"""


class Correct(One):
    value: Words
    """The right value, or the right text if it has no value"""


class Page(Input):
    project: Name | None = None
    limit: Limit = 50


class AssertionList(Page):
    predicate: Predicate | None = None
    type: ContextType | None = None
    trust: Trust | None = None
    """Default: Facts and Assertions"""
    as_of: Moment | None = None
    """List what was believed at this time"""
    history: bool = False
    """Include what has been superseded"""
    containing: Filtering = ""
    """Only those whose text holds each of these words, whole or within another"""
    offset: int = Field(0, ge=0, le=10**9)


@dataclass(frozen=True)
class Assertions:
    assertions: list[Assertion]


@dataclass(frozen=True)
class Explained:
    assertion: Assertion
    conflicts: list[Disagreement]
    linked: list[Assertion]


@dataclass(frozen=True)
class Review:
    conflicts: list[Disagreement]
    assertions: list[Assertion]


def describe(each: Assertion, indent: str = "") -> Iterator[Line]:
    """The claim, how far it is trusted, and the words it rests on."""
    trust = f"{each.trust} {each.confidence:.0%}" if each.trust is Trust.ASSERTION else each.trust
    notes = [
        each.project and f"in {each.project}",
        each.agent and f"from {each.agent}",
        each.stale and "stale",
        each.valid_until and f"held from {when(each.valid_from)} to {when(each.valid_until)}",
        each.sources > 1 and f"{each.sources} sources",
    ]
    style = Good if each.trust is Trust.FACT else Warn
    said = "".join(f", {note}" for note in notes if note)
    yield [indent, Dim(each.id), "  ", one_line(each.text), "  ", style(trust), Dim(said)]
    for source in each.evidence[:_QUOTES_SHOWN]:
        quote = "" if source.quote in (each.text, source.title) else one_line(source.quote)
        names = (one_line(name or "", 50) for name in (source.author, source.title))
        said = "  ".join(filter(None, [when(source.at), *names, quote]))
        yield Dim(f"{indent}    {source.id}  {said}")


def describe_all(found: Iterable[Assertion], indent: str = "") -> Iterator[Line]:
    for each in found:
        yield from describe(each, indent)


def describe_conflicts(conflicts: Iterable[Disagreement]) -> Iterator[Line]:
    for conflict in conflicts:
        yield [Dim(conflict.id), "  ", Bold(f"Conflict: {one_line(conflict.subject)}")]
        yield from describe_all(conflict.sides, "  ")


def render_list(result: Assertions) -> Iterable[Line]:
    return describe_all(result.assertions) if result.assertions else ["Nothing matches."]


def render_explained(result: Explained) -> Iterator[Line]:
    yield from describe(result.assertion)
    yield from describe_conflicts(result.conflicts)
    if result.linked:
        yield Bold("Linked")
        yield from describe_all(result.linked, "  ")


def render_review(review: Review) -> Iterator[Line]:
    yield from describe_conflicts(review.conflicts)
    yield from describe_all(review.assertions)
    if review.conflicts or review.assertions:
        yield Dim("Answer with `wakeline confirm ID`, `reject ID` or `correct ID VALUE`.")
    else:
        yield "Nothing waits for your verdict."


@operation("assertion list", render=render_list, agents=True, read_only=True)
def assertion_list(memory: Memory, caller: Caller, request: AssertionList) -> Assertions:
    """List what Wakeline believes, or believed at some time, with the evidence."""
    wanted = assertions.Filter(
        predicates=[request.predicate] if request.predicate else None,
        types=[request.type] if request.type else None,
        trust=[request.trust] if request.trust else BELIEVED,
        held=(request.as_of, request.as_of) if request.as_of else None,
        with_superseded=request.history,
        containing=request.containing.split(),
    )
    scope = memory.scope(caller).within(project=request.project)
    with memory.store.read() as db:
        return Assertions(assertions.select(db, scope, wanted, request.limit, request.offset))


@operation("assertion show", render=render_explained, read_only=True, positional=["id"])
def assertion_show(memory: Memory, caller: Caller, request: One) -> Explained:
    """Show an Assertion with its evidence, its conflicts and the contexts linked to it."""
    scope = memory.scope(caller)
    with memory.store.read() as db:
        found = memory.knowledge.ledger.get(request.id, scope)
        near = memory.knowledge.conflicts(scope, around=[found.id])
        conflicts = [each for each in near if found in each.sides]
        return Explained(found, conflicts, profile.linked(db, scope, found))


@operation("review", render=render_review, read_only=True)
def review(memory: Memory, caller: Caller, request: Page) -> Review:
    """List the conflicts and the fresh Assertions that wait for your verdict."""
    scope = memory.scope(caller).within(project=request.project)
    with memory.store.read() as db:
        conflicts = memory.knowledge.conflicts(scope, request.limit)
        waiting = profile.to_review(db, scope, request.limit)
    disputed = {side.id for conflict in conflicts for side in conflict.sides}
    return Review(conflicts, [each for each in waiting if each.id not in disputed])


@operation("confirm", render=describe, positional=["id"], undo=BELIEFS)
def confirm(memory: Memory, caller: Caller, request: One) -> Assertion:
    """Make a suggested todo or any other Assertion a Fact."""
    fact = verdicts.confirm(memory.store, request.id)
    return remembering.note_rivals(memory.knowledge.ledger, fact)


@operation("reject", render=describe, positional=["id"], undo=BELIEFS)
def reject(memory: Memory, caller: Caller, request: One) -> Assertion:
    """Say that an Assertion is wrong. Neither it nor a rewording is proposed again."""
    return verdicts.reject(memory.store, request.id)


@operation("correct", render=describe, positional=["id", "value"], undo=BELIEFS)
def correct(memory: Memory, caller: Caller, request: Correct) -> Assertion:
    """Put an Assertion right. The result is a Fact."""
    return corrections.correct(memory.knowledge.ledger, request.id, request.value)


@operation("undo", render=describe, positional=["id"], undo=BELIEFS)
def undo(memory: Memory, caller: Caller, request: One) -> Assertion:
    """Take back the verdict on one Assertion, however old. `revert` takes back a whole change."""
    return verdicts.undo(memory.store, request.id)


class Revert(Input):
    id: Name | None = None
    """The change, as the web app knows it (default: the last one)"""


@operation("revert", render=lambda change: [f"Undone. {change.name.en}"])
def revert(memory: Memory, caller: Caller, request: Revert) -> Change:
    """Take back your last change, and with each further call the one before it.

    Forgetting and deleting history cannot be taken back, nor can what came before them or before
    the daemon started.
    """
    return memory.changes.take_back(request.id)
