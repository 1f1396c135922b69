"""One pure Rule for each predicate."""

from wakeline.knowledge.rule import Rule

RULES: tuple[Rule, ...] = ()
