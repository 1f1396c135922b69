"""Plans: declarative, read-only and small. Each step gives a table, and refers only backwards.

A text that is `$name` stands for the parameter of that name; `$$` starts a literal dollar sign.
An empty text means that the field is not given.
"""

import hashlib
import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    GetPydanticSchema,
    StringConstraints,
    model_validator,
)
from pydantic_core import CoreSchema

from wakeline.core.answer import Findings, Table
from wakeline.core.assertions import Predicate
from wakeline.core.errors import InvalidInput
from wakeline.core.plugins import Plugins
from wakeline.core.pools import POOLS

MAX_STEPS, MAX_PARAMS = 16, 24
MAX_ROWS = 500
MAX_TEXT = 2_000

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,31}$")]
StepText = Annotated[str, StringConstraints(max_length=MAX_TEXT)]
Texts = Annotated[list[StepText], Field(max_length=len(POOLS))]
Limit = Annotated[int, Field(ge=1, le=MAX_ROWS)]
Key = Literal["day", "week", "month", "weekday", "hour", "project", "language", "app"]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Step(Strict):
    """The fields of one step of a Plan. A subclass declares its `op` as a Literal."""

    if TYPE_CHECKING:  # not a field here, where it would come first in every Plan's `shape`
        op: str

    @property
    def inputs(self) -> tuple[str, ...]:
        """The steps whose tables this one reads."""
        return ()

    def texts(self) -> Iterator[str]:
        for _, value in self:
            values = value if isinstance(value, list) else [value]
            yield from (text for text in values if isinstance(text, str))

    def bound(self, params: Mapping[str, str]) -> Self:
        """With values in place of parameters. In a list, a value may be several, with commas."""

        def value_of(text: str) -> str:
            return params[name] if (name := _parameter(text)) else text.removeprefix("$")

        values: dict[str, Any] = {}
        for field, value in self:
            if type(value) is str:
                values[field] = value_of(value)
            elif isinstance(value, list) and all(type(text) is str for text in value):
                parts = (part.strip() for text in value for part in value_of(text).split(","))
                values[field] = [part for part in parts if part]
        return self.model_copy(update=values)


class Scoped(Step):
    when: StepText = Field("", description='A period in words, such as "last week", or ISO dates')
    project: StepText = ""


class Derived(Step):
    of: Name = Field(description="An earlier step")

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.of,)


class Find(Scoped):
    """Observations about a text, best first; without a text, the newest."""

    op: Literal["find"]
    text: StepText = ""
    pools: Texts = []
    prefer: Texts = Field([], description="Pools to try before the others")
    author: StepText = ""
    to: StepText = Field("", description="Only what the user wrote to this person")
    during: StepText = Field(
        "", description="Only what happened during the last event of this name"
    )
    without: StepText = Field("", description="Topics or projects to leave out")
    not_by: StepText = Field("", description="Authors to leave out")
    limit: Annotated[int, Field(ge=1, le=100)] = 10
    relevant_only: bool = False


class Read(Scoped):
    """The sentences that may answer a question, the likeliest first, each with its `answer`."""

    op: Literal["read"]
    question: StepText


class Resolve(Scoped):
    """The one Observation that a reference such as "that API refactor" means."""

    op: Literal["resolve"]
    text: StepText
    prefer: Texts = []


class Related(Derived):
    """Observations from the days around the first row of a step, on the same subject."""

    op: Literal["related"]
    text: StepText = Field("", description="More words for the subject")
    pools: Texts = []
    limit: Annotated[int, Field(ge=1, le=100)] = 10


class Measure(Scoped):
    """Totals of the user's commits, time in focus, events or todos."""

    op: Literal["measure"]
    what: Literal["commits", "focus", "events", "todos"]
    by: Annotated[list[Key], Field(max_length=2)] = []
    subjects: Texts = Field([], description="Languages, projects or applications, each apart")
    previous: bool = Field(False, description="Take the period of the same length before `when`")
    limit: Limit = MAX_ROWS


class Tally(Scoped):
    """All that fits, counted, ordered by time and grouped. Nothing is ranked or left out."""

    op: Literal["tally"]
    what: StepText = Field(
        "",
        description="commits, messages, mail, threads, replies, meetings, releases, notes, commands"
        ", pages or writings (own notes, else messages); if empty, the times that a sentence"
        " tells of `text`",
    )
    text: StepText = Field("", description="Only those named so, or else that hold these words")
    holding: StepText = Field("", description="Only those that hold these words")
    place: StepText = Field("", description="A channel, thread or folder; for commits, a file")
    author: StepText = Field("", description='A name, or "me"')
    to: StepText = Field("", description="With the same `author`, both ways")
    not_by: StepText = ""
    only_people: StepText = Field("", description="If not empty, bots are left out")
    after: StepText = Field("", description='An event, version or day, such as "kiln 2.0"')
    before: StepText = ""
    days: StepText = Field("", description='Days of every week, such as "on weekends"')
    by: StepText = Field(
        "",
        description="author, recipient, project, thread, channel, folder, day, weekday, month"
        " or year",
    )
    order: StepText = Field("", description='"first" or "last", to look from that end only')
    limit: Limit = 20


class Moment(Step):
    """When something happened: a release, an event in the calendar, or what a sentence tells."""

    op: Literal["moment"]
    text: StepText
    ahead: StepText = Field("", description="If not empty, when it is going to happen")


class Chain(Step):
    """Reads the evidence for one question, and then for another that holds its answer."""

    op: Literal["chain"]
    first: StepText = Field("", description="A question that asks who or which, or an event")
    link: StepText = Field(
        description='"who", "which", "as of", "week before", "week after", days from the event'
        ' ("-1"), or "earliest" for the first answer that `then` ever had'
    )
    then: StepText = Field(description="A question, with … where the first answer goes")


class Change(Scoped):
    """The commits that `text` describes, all by one author; or first the release that held them."""

    op: Literal["change"]
    asks: StepText = Field("who", description='"who" or "release"')
    text: StepText = ""
    author: StepText = ""
    release: StepText = Field("", description='A version or "latest", whose notes list the change')


class Members(Scoped):
    """The entries of a written list, or else members each from a line that tells of it."""

    op: Literal["members"]
    question: StepText
    sort: StepText = Field("", description="The question's word for them, which a line may lack")


class Outline(Scoped):
    """The most telling sentence on a subject from each of several days, the oldest first."""

    op: Literal["outline"]
    text: StepText
    limit: Annotated[int, Field(ge=1, le=30)] = 8


class Events(Scoped):
    """Occurrences in the calendar, by their start."""

    op: Literal["events"]
    text: StepText = Field("", description="Only those of this name, in any language")
    person: StepText = Field("", description="Only those that name or invite this person")
    past: bool = Field(False, description='Take "Tuesday" as the last one, not the next')
    limit: Limit = 50


class Todos(Scoped):
    """Open and suggested todos, the most pressing first. `when` bounds their deadlines."""

    op: Literal["todos"]
    text: StepText = Field(
        "", description="Only those that mention this, or came up with this person"
    )
    about: StepText = Field("", description="If any mention this, only those")
    promised: StepText = Field(
        "", description="If not empty, only what the user said they would do"
    )
    deadline: StepText = Field(
        "", description='Only those that are "overdue", "not overdue", "dated" or "undated"'
    )
    waiting: bool = Field(False, description="What the user asked of others, in place of their own")
    limit: Limit = 20


class Claims(Step):
    """Facts and Assertions: those of some predicates, or those read from an earlier step's rows."""

    op: Literal["claims"]
    predicates: Annotated[list[Predicate], Field(max_length=len(Predicate))] = []
    of: Name | None = None
    text: StepText = Field("", description="Only those about this")
    when: StepText = Field("", description="Those that were believed at the end of this period")
    limit: Limit = 50

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.of,) if self.of else ()


class Preferences(Step):
    """What the user has said that they prefer, and the leading habits of their work."""

    op: Literal["preferences"]
    limit: Limit = 50


class Conflicts(Derived):
    """Both sides of each open conflict that an earlier step's rows take part in."""

    op: Literal["conflicts"]


class Recall(Step):
    """The answer that was remembered for a key, or for a rewording of it."""

    op: Literal["recall"]
    key: StepText


class Projects(Step):
    """The projects that are most like a description, with their libraries and layout."""

    op: Literal["projects"]
    text: StepText
    limit: Annotated[int, Field(ge=1, le=10)] = 3


class Project(Step):
    """One project, with its libraries and layout, and the people who commit to it."""

    op: Literal["project"]
    name: StepText


class Briefing(Scoped):
    """What the user was working on, and what is next."""

    op: Literal["briefing"]
    sections: Texts = Field([], description="Only the sections with these tables, and at length")
    leading: str = Field("", description="The table whose section opens the whole briefing")


class Filter(Derived):
    """The rows that pass a test, if one is given, in an order, if one is given."""

    op: Literal["filter"]
    column: Name | None = None
    test: Literal["=", "!=", "<", "<=", ">", ">=", "contains"] = "="
    value: StepText | bool | float | None = None
    order: Name | None = None
    descending: bool = False
    limit: Limit = MAX_ROWS


class Aggregate(Derived):
    """One row for each group, with its `count` and, if a column is given, a figure of it."""

    op: Literal["aggregate"]
    by: Annotated[list[Name], Field(max_length=3)] = []
    column: Name | None = None
    function: Literal["sum", "mean", "min", "max"] = "sum"


class Join(Step):
    """The rows of two steps, paired by a column."""

    op: Literal["join"]
    left: Name
    right: Name
    on: Name
    keep: Literal["matched", "left", "all"] = "matched"

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.left, self.right


@dataclass(frozen=True)
class StepKind:
    """A plugin's own step: its fields, and a function from the step and a Context to its table."""

    model: type[Step]
    run: Callable[..., Table | Findings]


def _check_step(name: str, kind: StepKind) -> None:
    if _op_of(kind.model) != name or name in map(_op_of, _OWN_STEPS):
        raise ValueError("a step's `op` must be its entry point's name, and none of Wakeline's")
    kind.model.model_json_schema()


def _op_of(model: type[Step]) -> str:
    return str(get_args(model.model_fields["op"].annotation)[0])


def step_models() -> list[type[Step]]:
    return [*_OWN_STEPS, *(kind.model for kind in PLUGIN_STEPS.working().values())]


def _any_step(_: object, handler: GetCoreSchemaHandler) -> CoreSchema:
    """Called when the first Plan is read, so that no plugin is imported before it is needed."""
    union = reduce(operator.or_, step_models())
    return handler.generate_schema(Annotated[union, Field(discriminator="op")])


_OWN_STEPS: tuple[type[Step], ...] = (
    *(Find, Read, Resolve, Related, Measure, Events, Todos, Claims, Preferences, Conflicts),
    *(Tally, Moment, Chain, Change, Members, Outline),
    *(Recall, Projects, Project, Briefing, Filter, Aggregate, Join),
)
PLUGIN_STEPS = Plugins(
    "wakeline.steps", StepKind, {"kitchen": "wakeline.plugins.meals.kitchen:STEP"}, _check_step
)
AnyStep = Annotated[Step, GetPydanticSchema(_any_step)]


class Plan(Strict):
    params: Annotated[dict[Name, StepText], Field(max_length=MAX_PARAMS)] = {}
    steps: Annotated[dict[Name, AnyStep], Field(max_length=MAX_STEPS)]

    @model_validator(mode="after")
    def _references_resolve(self) -> Self:
        earlier: set[str] = set()
        for name, step in self.steps.items():
            for needed in set(step.inputs) - earlier:
                raise ValueError(f"step {name} reads {needed}, which is not an earlier step")
            for needed in set(filter(None, map(_parameter, step.texts()))) - set(self.params):
                raise ValueError(f"step {name} uses ${needed[:32]}, which is not in params")
            earlier.add(name)
        return self

    @property
    def shape(self) -> str:
        """The same for Plans that differ only in the values of their parameters."""
        steps = self.model_dump_json(include={"steps"}, exclude_defaults=True)
        return hashlib.blake2b(steps.encode(), digest_size=8).hexdigest()

    def with_params(self, values: Mapping[str, str]) -> Self:
        for name in values.keys() - self.params.keys():
            known = ", ".join(self.params) or "none"
            raise InvalidInput(f"There is no parameter {name[:32]!r}. This Plan has: {known}.")
        return self.model_copy(update={"params": {**self.params, **values}})


def _parameter(text: str) -> str | None:
    return text[1:] if text.startswith("$") and not text.startswith("$$") else None
