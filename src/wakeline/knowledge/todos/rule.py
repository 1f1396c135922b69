"""The rule for the `todo` predicate."""

from functools import partial

from wakeline.domain.assertions import Predicate
from wakeline.knowledge.rule import Rule
from wakeline.knowledge.todos.matching import is_same
from wakeline.knowledge.todos.reading import claims_in
from wakeline.text.commitments.owners import IsUser


def rule_for(is_user: IsUser) -> Rule:
    return Rule(Predicate.TODO, partial(claims_in, is_user=is_user), is_same)
