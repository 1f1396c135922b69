"""The one executor, for the Plans of every navigator."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field

from wakeline.answers.briefing import briefing_step
from wakeline.answers.context import Context
from wakeline.answers.hooks import blamed_on
from wakeline.answers.plan import PLUGIN_STEPS, Find, Plan, Resolve, Step
from wakeline.answers.steps import (
    beliefs,
    calendar,
    changes,
    computing,
    finding,
    measuring,
    projects,
    reading,
    relational,
    todos,
)
from wakeline.core.answer import Findings, Row, Table
from wakeline.core.errors import InvalidInput

# A step gives a Table, which suffices if it has rows, or Findings, to judge that for itself or to
# give more tables. Of those, the one named "" takes the step's name.
STEPS: Mapping[str, Callable[..., Table | Findings]] = {
    "find": finding.find,
    "read": reading.read,
    "resolve": finding.resolve,
    "related": finding.related,
    "measure": measuring.measure,
    "tally": computing.tally,
    "moment": computing.moment,
    "chain": computing.chain,
    "change": changes.change,
    "members": computing.members,
    "outline": computing.outline,
    "events": calendar.events,
    "todos": todos.todos,
    "briefing": briefing_step,
    "claims": beliefs.claims,
    "preferences": beliefs.preferences,
    "conflicts": beliefs.conflicts,
    "recall": beliefs.recall,
    "projects": projects.projects,
    "project": projects.project,
    "filter": relational.filter_rows,
    "aggregate": relational.aggregate,
    "join": relational.join,
}


@dataclass(frozen=True, slots=True)
class Run:
    """What each step of a Plan found."""

    plan: Plan
    found: dict[str, Findings] = field(default_factory=dict)

    @property
    def tables(self) -> dict[str, Table]:
        return {
            name or step: table
            for step in self.plan.steps
            for name, table in self.found[step].tables.items()
        }

    def table(self, step: str) -> Table:
        return next(iter(self.found[step].tables.values()), Table([]))

    def rows(self, step: str) -> list[Row]:
        return self.table(step).rows


def execute(plan: Plan, context: Context, threads: Executor) -> Run:
    """Steps run in order, but searches that wait for nothing start together.

    Only a search spends its time outside the interpreter, in the embedder and in SQLite. Any
    other step is over sooner than a thread could take it up.
    """
    run = Run(plan)
    steps = {name: step.bound(plan.params) for name, step in plan.steps.items()}
    searches = [
        name for name, step in steps.items() if isinstance(step, Find | Resolve) and step.text
    ]
    started = {name: threads.submit(_step, name, steps[name], context) for name in searches[1:]}
    for name, step in steps.items():
        inputs = [run.table(each) for each in step.inputs]
        run.found[name] = (
            started[name].result() if name in started else _step(name, step, context, *inputs)
        )
    return run


def _step(name: str, step: Step, context: Context, *inputs: Table) -> Findings:
    try:
        is_built_in = step.op in STEPS or step.op in PLUGIN_STEPS.built_in
        with context.store.read_only(), blamed_on(step.op, is_built_in=is_built_in):
            run = STEPS.get(step.op) or PLUGIN_STEPS.load(step.op).run
            found = run(step, context, *inputs)
    except InvalidInput as error:
        raise InvalidInput(f"Step {name}: {error}") from None
    if isinstance(found, Findings):
        return found
    return Findings(sufficient=bool(found.rows), tables={"": found})
