"""The rule for the `todo` predicate."""

from wakeline.domain.assertions import Predicate
from wakeline.knowledge.rule import Rule
from wakeline.knowledge.todos.matching import is_same
from wakeline.knowledge.todos.reading import claims_in

RULE = Rule(Predicate.TODO, claims_in, is_same)
