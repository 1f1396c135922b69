"""One pure Rule for each predicate."""

from wakeline.knowledge.rules import contexts, habits, preferences, statements

RULES = (statements.RULE, preferences.RULE, habits.RULE, contexts.RULE)
