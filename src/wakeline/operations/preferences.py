"""Remembered answers and preferences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Annotated

from pydantic import StringConstraints

from wakeline.core.assertions import Assertion
from wakeline.core.errors import Forbidden
from wakeline.knowledge import remembering
from wakeline.knowledge.recalling import Recalled
from wakeline.operations.assertions import Filtering, Words, describe, describe_all
from wakeline.operations.inputs import Input, Name
from wakeline.operations.lines import Bold, Dim, Line, Warn, one_line
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.registry import operation
from wakeline.operations.undoing import BELIEF_TABLES, Undo
from wakeline.store import assertions

Key = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class Recall(Input):
    key: Key
    """What is asked, such as `staging database host`"""
    project: Name | None = None
    """A project's own answer overrides the general one"""


class Remember(Recall):
    value: Words
    """The answer"""
    for_agents: bool = False
    """Let agents recall it, though it is about neither a project nor how to work"""
    beside: bool = False
    """Keep an answer whose key means the same in other words, which is otherwise replaced"""


class PreferenceList(Input):
    project: Name | None = None
    """This project's preferences beside the general ones"""
    containing: Filtering = ""
    """Only those whose text holds each of these words, whole or within another"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Remembered(Assertion):
    replaced: list[str]  # the texts of the answers that it took the place of
    open_to_agents: bool  # it may be so only because one of those was


def render_remembered(answer: Remembered) -> Iterator[Line]:
    yield from describe(answer)
    for text in answer.replaced:
        yield Warn(f"In place of “{one_line(text)}”. `wakeline revert` brings that back.")
    if answer.replaced and answer.open_to_agents:
        yield Warn(f"Agents can read it. `wakeline forget {answer.id}` takes it away.")


def _outcome(request: object, answer: Remembered) -> str | None:
    if not answer.replaced:
        return None
    return "remembered_instead_for_agents" if answer.open_to_agents else "remembered_instead"


@dataclass(frozen=True)
class Preferences:
    preferences: list[Assertion]


def render_recalled(found: Recalled) -> Iterator[Line]:
    if found.value is None:
        yield Warn(f"Unknown. {found.question}")
    else:
        yield Bold(found.value)
        place = f" in {found.project}" if found.project else ""
        yield Dim(f'{found.trust}{", stale" * found.stale}, stored as "{found.key}"{place}')
    if found.note:
        yield Warn(found.note)
    for each in found.candidates:
        yield Dim(f"Also stored: {one_line(each.key)}: {one_line(each.value)}")


def render_preferences(result: Preferences) -> Iterable[Line]:
    hint = "None yet. Connect a repository, or use `wakeline remember KEY VALUE`."
    return describe_all(result.preferences) if result.preferences else [hint]


@operation(
    "remember",
    render=render_remembered,
    agents=True,
    positional=["key", "value"],
    undo=Undo(BELIEF_TABLES, variant=_outcome),
)
def remember(memory: Memory, caller: Caller, request: Remember) -> Remembered:
    """Store an answer, so that nobody has to ask for it again.

    The user's is a Fact. An agent's is an Assertion, and never overrides a Fact.
    """
    scope, key, value = memory.scope(caller), request.key, request.value
    if scope.hides(request.project):
        raise Forbidden("That project is not open to agents.")
    ledger = memory.knowledge.ledger
    answer, replaced = remembering.remember(
        ledger, key, value, request.project, caller.agent, scope, beside=request.beside
    )
    if request.for_agents and not scope.is_for_agent:
        memory.gate.open_answer(answer.id)
    for_agents = memory.gate.scope()
    with memory.store.read() as db:
        is_open = bool(assertions.last_seen(db, for_agents, [answer.id]))
    own = {field.name: getattr(answer, field.name) for field in fields(answer)}
    return Remembered(**own, replaced=[each.text for each in replaced], open_to_agents=is_open)


@operation("recall", render=render_recalled, agents=True, read_only=True, positional=["key"])
def recall(memory: Memory, caller: Caller, request: Recall) -> Recalled:
    """Look up a remembered answer or preference before asking the user.

    A rewording matches; a different qualifier does not.
    """
    return memory.knowledge.recall(request.key, request.project, memory.scope(caller))


@operation("preference list", render=render_preferences, agents=True, read_only=True)
def preference_list(memory: Memory, caller: Caller, request: PreferenceList) -> Preferences:
    """List the preferences that you stated and those that your work shows, with the evidence."""
    scope = replace(memory.scope(caller), project=request.project, with_general=True)
    found, words = memory.knowledge.preferences(scope), request.containing.lower().split()
    return Preferences([it for it in found if all(word in it.text.lower() for word in words)])
