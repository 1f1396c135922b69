"""The Rules that every Item is read by. Several may serve one predicate, and each fails alone."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from wakeline.core import faults
from wakeline.core.assertions import Assertion, Claim, Predicate
from wakeline.core.plugins import Plugins
from wakeline.core.records import Item
from wakeline.extract.rule import Rule, Similarity
from wakeline.extract.rules import prose
from wakeline.language.commitments.owners import IsUser, nobody

EDITION = 8  # raising it has every Item read again

RULES = Plugins(
    "wakeline.rules",
    Rule,
    {
        "todos": "wakeline.knowledge.todos.matching:RULE",
        "statements": "wakeline.extract.rules.statements:RULE",
        "preferences": "wakeline.extract.rules.preferences:RULE",
        "habits": "wakeline.extract.rules.habits:RULE",
        "contexts": "wakeline.extract.rules.contexts:RULE",
        "standing rules": "wakeline.extract.standing_rules:RULE",
    },
)

T = TypeVar("T")


def guarded(work: Callable[[], T], otherwise: T) -> T:
    try:
        return work()
    except Exception as error:  # noqa: BLE001 - one odd Item or rule must not stop all deriving
        faults.log.error("%s", faults.stack_of(error))
        return otherwise


def _read(rule: Rule, item: Item) -> list[Claim]:
    return guarded(lambda: rule.claims_in(item), list[Claim]())


class Rulebook:
    def __init__(self, is_user: IsUser = nobody) -> None:
        self.is_user = is_user

    @functools.cached_property
    def rules(self) -> list[Rule]:
        return [rule.for_user(self.is_user) for rule in RULES.working().values()]

    @functools.cached_property
    def todos(self) -> Rule:
        return RULES.load("todos").for_user(self.is_user)

    @functools.cached_property
    def editions(self) -> set[str]:
        """When one is new, every Item is read again."""
        return {f"{name} {rule.edition}" for name, rule in RULES.working().items()}

    def claims_in(self, item: Item) -> list[Claim]:
        claims = [c for rule in self.rules if not rule.by_voice for c in _read(rule, item)]
        for voice in guarded(lambda: prose.voices(item, self.is_user), list[Item]()):
            found = (c for rule in self.rules if rule.by_voice for c in _read(rule, voice))
            claims += found if voice.at == item.at else (replace(c, said=voice.at) for c in found)
        return claims

    def compares(self, predicate: Predicate) -> bool:
        return any(rule.same for rule in self._for(predicate))

    def is_same(self, claim: Claim, known: Assertion, similarity: Similarity) -> bool:
        is_equal = (claim.terms, claim.project) == (frozenset(known.terms), known.project)
        return any(
            guarded(functools.partial(rule.same, claim, known, similarity), is_equal)
            for rule in self._for(claim.predicate)
            if rule.same
        )

    def finds_rivals(self, predicate: Predicate) -> bool:
        return any(rule.contradicts for rule in self._for(predicate))

    def contradicts(self, claim: Claim, known: Assertion) -> bool:
        return any(
            guarded(functools.partial(rule.contradicts, claim, known), False)
            for rule in self._for(claim.predicate)
            if rule.contradicts
        )

    def _for(self, predicate: Predicate) -> list[Rule]:
        return [rule for rule in self.rules if rule.predicate == predicate]
