"""All that a Plan runs with. The caller's Scope is here, where no Plan can widen it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from wakeline.answers.names import People, project_called, subject_called
from wakeline.answers.plan import Scoped
from wakeline.core.answer import Language
from wakeline.core.assertions import Assertion, Predicate
from wakeline.core.errors import InvalidInput
from wakeline.core.records import Item
from wakeline.core.scope import Scope
from wakeline.extract.lexicon import meaning
from wakeline.knowledge.service import Knowledge
from wakeline.language.dates import ALL_TIME, Window, find_exact_window
from wakeline.language.terms import terms
from wakeline.models.reader import Reader
from wakeline.search.service import Search
from wakeline.store import assertions, items
from wakeline.store.database import Store

ASSERTIONS_READ = 1_000
SHORT_NAME = 3  # letters


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """What a step or a view may read. Each method keeps to the caller's Scope."""

    store: Store
    search: Search
    knowledge: Knowledge
    reader: Reader | None  # None where its models are not worth loading
    people: People
    scope: Scope
    language: Language
    now: datetime

    def within(self, scope: Scope) -> Self:
        """`scope` is this one's own, for other times or a single project."""
        return replace(self, scope=scope)

    def window(self, when: str, *, forward: bool = False) -> Window | None:
        """A period in words becomes dates only here, so "this month" moves with the calendar."""
        if not when or ALL_TIME.fullmatch(when):
            return None
        if window := find_exact_window(when, self.now, forward=forward):
            return window
        raise InvalidInput('`when` names no period. Try "last week" or "2026-03-31".')

    def scope_of(self, step: Scoped, *, forward: bool = False) -> Scope:
        window = self.window(step.when, forward=forward)
        return self.scope.within(
            project=(self.project_called(step.project) or step.project) if step.project else None,
            since=window.since if window else None,
            until=window.until if window else None,
        )

    def items(self, ids: Collection[str]) -> list[Item]:
        """Those of these Items that the caller may see."""
        with self.store.read() as db:
            return list(items.by_ids(db, ids, self.scope).values())

    def items_with(
        self, terms: Collection[str], pools: Sequence[str], *, at_least: int = 1, limit: int = 100
    ) -> list[Item]:
        """The Items of these pools that hold so many of these terms."""
        seqs = self.search.holding(terms, self.scope.within(pools), at_least, limit)
        with self.store.read() as db:
            return list(items.by_seqs(db, seqs).values())

    def knows(self, term: str) -> bool:
        return bool(self.search.holding([term], self.scope, limit=1))

    def stances(self) -> list[Assertion]:
        """What the user prefers, avoids or must keep to, without its evidence."""
        with self.store.read() as db:
            return assertions.with_stance(db, self.scope, ASSERTIONS_READ)

    def answers_about(self, words: str) -> list[Assertion]:
        """The remembered answers that share any of these words, without their evidence."""
        wanted = assertions.Filter(predicates=[Predicate.ANSWER])
        with self.store.read() as db:
            return assertions.sharing_terms(db, self.scope, meaning(words), wanted, ASSERTIONS_READ)

    def with_evidence(self, found: list[Assertion]) -> list[Assertion]:
        with self.store.read() as db:
            return assertions.with_evidence(db, self.scope, found)

    def assertions_from(self, item_ids: Collection[str]) -> list[Assertion]:
        """What was read from these Items, also if the user has rejected it."""
        return self.knowledge.resting_on(list(item_ids), self.scope)

    def project_called(self, name: str) -> str | None:
        with self.store.read() as db:
            return project_called(db, name, self.scope)

    def project_meant(self, name: str) -> str | None:
        """By its name, or by the few letters of it that its own commits use: "kl" for kiln."""
        if (project := self.project_called(name)) or not 1 < len(name) <= SHORT_NAME:
            return project
        shortened = re.compile(".*".join(map(re.escape, name)), re.IGNORECASE)
        using = {item.project or "" for item in self.items_with(terms(name), ["commits"], limit=20)}
        meant = list(filter(shortened.match, using))
        return meant[0] if len(meant) == 1 else None

    def people_called(self, name: str) -> list[str]:
        with self.store.read() as db:
            return self.people.called(self.store, db, name, self.scope)

    def is_measured(self, name: str) -> bool:
        """Whether this is a language, a project or an application that totals are kept for."""
        with self.store.read() as db:
            return subject_called(db, name, self.scope) is not None
