"""One pure Rule for each predicate."""

from wakeline.knowledge.rules import contexts, habits, preferences, statements
from wakeline.knowledge.todos import rule as todos

RULES = (todos.RULE, statements.RULE, preferences.RULE, habits.RULE, contexts.RULE)
