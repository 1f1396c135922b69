"""The kinds of question. Each is one folder: `kind.toml`, and a module that exports its `KIND`."""

import hashlib
import pkgutil
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Protocol

from pydantic import BaseModel

from wakeline.answers.context import Context
from wakeline.answers.hooks import blamed_on
from wakeline.answers.navigator.slots import Slots
from wakeline.answers.plan import Name, Plan
from wakeline.answers.views.page import PHRASES, Page
from wakeline.answers.views.tables import tables
from wakeline.answers.words import stems
from wakeline.core.answer import Language
from wakeline.core.patterns import lazy_regex
from wakeline.core.plugins import Plugins
from wakeline.language.packaged import packaged_text
from wakeline.language.phrasing import Phrasebook

_PAST_TENSE = lazy_regex(r"(?<=\w\w[аеиыя])ла?\b")  # the stemmer may part "просил" from "просила"
_SUBJECT = lazy_regex(r"\[.*?\]|\{\w+\}")


class Spec(BaseModel, extra="forbid", frozen=True, defer_build=True):
    """What a `kind.toml` holds."""

    description: str
    params: dict[str, str] = {}
    steps: dict[str, Any]
    phrases: dict[str, dict[Language, str]] = {}
    # Questions, one on a line. [Brackets] or a {slot} mark what one is about; the rest frames it.
    examples: dict[Language, str] = {}
    worded_like: Name | None = None  # with no examples of its own, it is framed like this kind

    needs: list[Name] = []  # the question must fill one of these parameters
    otherwise: Name | None = None  # the kind to take if it does not; by default, the fallback
    hints: list[Name] = []  # parameters that the Plan answers with, whatever they hold
    about_others: bool = False  # it can tell of other people than the user
    takes_any_words: bool = False  # it passes a negation on, or has no filter to get one wrong
    asks_what_is_missing: bool = False  # "without a reply" is its frame, and no negation
    by_grammar: bool = False  # its Slots parse the whole question, and need no examples
    fallback: bool = False  # it takes the whole `question`, and is tried when nothing else fits
    exact: bool = False  # the Local Provider may not reword its answers


@dataclass(frozen=True)
class QuestionKind:
    """A kind of question: the package that holds its `kind.toml`, its view and its Slots.

    Without a view, the tables of its Plan are listed.
    """

    package: str
    view: Callable[[Page], None] = tables
    slots: type[Slots] = Slots
    file: str = "kind.toml"
    name: str = ""  # it takes that of its folder or entry point

    @cached_property
    def source(self) -> str:
        return packaged_text(self.package, self.file)

    @cached_property
    def spec(self) -> Spec:
        return Spec(**tomllib.loads(self.source))

    @cached_property
    def plan(self) -> Plan:
        return Plan(params=self.spec.params, steps=self.spec.steps)

    @cached_property
    def phrases(self) -> Phrasebook:
        """A phrase that has only English is said in English."""
        own = self.spec.phrases.items()
        return PHRASES.extended({name: {"ru": each["en"]} | each for name, each in own})

    @cached_property
    def framing(self) -> frozenset[str]:
        """The stems that frame such a question, as opposed to saying what it is about."""
        if self.spec.worded_like:
            return question_kinds()[self.spec.worded_like].framing
        frames = _SUBJECT.sub(" ", " ".join(self.spec.examples.values()))
        genders = (_PAST_TENSE.sub(ending, frames) for ending in ("л", "ла"))
        return frozenset(stems(" ".join([frames, *genders])))

    def blamed(self) -> AbstractContextManager[None]:
        """The block to call its view or its Slots in."""
        return blamed_on(self.name, is_built_in=self.name in QUESTIONS.built_in)

    def read(self, question: str, context: Context) -> Slots:
        return self.slots(question, self, context)

    def reading(self, params: Mapping[str, str]) -> "Reading":
        return Reading(self.plan.with_params(params), self)


@dataclass(frozen=True, slots=True)
class Reading:
    """A Plan for a question. One that has a kind is worded by that kind's view."""

    plan: Plan
    kind: QuestionKind | None = None
    unheeded: str = ""  # words that rule something out, which the Plan would take for a wish
    chance: float = 1  # that the question means this
    subjects: Sequence[str] = ()  # words that it answers for only if its evidence has them
    left_out: Sequence[str] = ()  # words that cast doubt on it, unless its evidence has them
    conclusiveness: float = 0  # the chance that finding nothing is the answer

    @property
    def kind_name(self) -> str | None:
        return self.kind.name if self.kind else None

    @property
    def shape(self) -> str:
        return self.kind_name or self.plan.shape


class Navigator(Protocol):
    name: str

    def readings(
        self, question: str, context: Context, wrong: Collection[str]
    ) -> Iterator[Reading]:
        """The likeliest first. The next is asked for only if it could still win.

        `wrong` holds the shapes that the user has ruled out for this question.
        """


def _check(name: str, kind: QuestionKind) -> None:
    spec, _, _ = kind.spec, kind.plan, kind.phrases
    named = {spec.otherwise, spec.worded_like} - {None}
    if spec.fallback or not named <= QUESTIONS.built_in.keys():
        raise ValueError("it may not be the fallback, and may name only Wakeline's own kinds")


QUESTIONS = Plugins(
    "wakeline.questions",
    QuestionKind,
    {
        **{it.name: f"{__name__}.{it.name}:KIND" for it in pkgutil.iter_modules(__path__)},
        "meals": "wakeline.plugins.meals.kitchen:MEALS",
        "shopping": "wakeline.plugins.meals.kitchen:SHOPPING",
    },
    _check,
)


@cache
def question_kinds() -> Mapping[str, QuestionKind]:
    """By name, which is also the ID of each one's workflow."""
    return {name: replace(kind, name=name) for name, kind in QUESTIONS.working().items()}


@cache
def fallback() -> QuestionKind:
    return next(kind for kind in question_kinds().values() if kind.spec.fallback)


@cache
def fingerprint() -> str:
    """Changes with any kind, so that what was learnt under the old ones is learnt again."""
    sources = "".join(kind.name + kind.source for kind in question_kinds().values())
    return hashlib.blake2b(sources.encode(), digest_size=8).hexdigest()
