"""Checks on a memory, each with its cure."""

from collections.abc import Callable, Iterator
from functools import partial

from wakeline.agents.setup.catalogue import AGENTS
from wakeline.agents.setup.checking import check as check_agent
from wakeline.answers.hooks import HOOKS
from wakeline.answers.kinds import QUESTIONS
from wakeline.answers.plan import PLUGIN_STEPS
from wakeline.core.home.secrets import STORE_KEY
from wakeline.knowledge.rulebook import RULES
from wakeline.lifecycle.archive.salvaging import damage_in
from wakeline.operations.checkup import Checkup, permission_faults, render, run_checks, store_faults
from wakeline.operations.inputs import Input
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.registry import operation
from wakeline.sources.exports.registry import IMPORTERS
from wakeline.sources.other_tools import STORE_IMPORTERS
from wakeline.sources.registry import SOURCES
from wakeline.store import health


class Doctor(Input):
    rebuild: bool = False
    """First rebuild all that is derived: indexes, counts and Assertions. Your verdicts stay"""


def _indexes(memory: Memory) -> Iterator[str]:
    with memory.store.read() as db:
        if stray := health.stray_rows(db):
            yield f"{stray:,} rows disagree with the items. Run `wakeline doctor --rebuild`."


def _key(memory: Memory) -> Iterator[str]:
    if memory.secrets.get(STORE_KEY) != memory.store.key:
        yield (
            "The key is no longer kept, so the store will not open again. Before stopping, pass "
            "the first line of `wakeline key show` to `wakeline key recover`."
        )


def _models(memory: Memory) -> Iterator[str]:
    if problem := memory.search.embedder.problem:
        yield f"{problem} Check the network and the settings, then `wakeline stop`."


def _sources(memory: Memory) -> Iterator[str]:
    for source in memory.supervisor.states():
        if source.error:
            yield f"{source.id}: {source.error} It is retried; `wakeline source remove` ends that."
    for thread in memory.supervisor.jobs:
        if thread.error:
            yield f"{thread.job.name}: {thread.error} Try `wakeline doctor --rebuild`."


def _plugins(memory: Memory) -> Iterator[str]:
    for plugins in (SOURCES, IMPORTERS, STORE_IMPORTERS, RULES, QUESTIONS, PLUGIN_STEPS, HOOKS):
        for failure in plugins.failures():
            yield f"{failure} Upgrade or uninstall its package, then run `wakeline stop`."


def _agents(memory: Memory) -> Iterator[str]:
    return filter(None, (check_agent(memory.home, name).fault for name in AGENTS))


CHECKS: dict[str, Callable[[Memory], Iterator[str]]] = {
    "store": lambda memory: store_faults(memory.home, memory.store.key),
    "indexes": _indexes,
    "key": _key,
    "permissions": lambda memory: permission_faults(memory.home),
    "settings": lambda memory: iter(memory.settings.faults()),
    "models": _models,
    "sources": _sources,
    "plugins": _plugins,
    "agents": _agents,
}


def check_all(memory: Memory) -> Checkup:
    return run_checks({name: partial(check, memory) for name, check in CHECKS.items()})


@operation("doctor", render=render, streams=True)
def doctor(memory: Memory, caller: Caller, request: Doctor) -> Checkup:
    """Check the store, indexes, key, models, sources and agents, and say how to mend each fault."""
    if request.rebuild and not damage_in(memory.home.store, memory.store.key):
        with memory.store.write() as db:
            health.recount(db)
        memory.search.rebuild()
        memory.knowledge.rebuild()
    return check_all(memory)
