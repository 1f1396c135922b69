"""Pools: the top level of the context tree. With places, they decide what agents may see."""

import re

from wakeline.core.patterns import lazy_regex

POOLS = {
    "code": "Source files, repositories and their working state",
    "commits": "Commit messages, changed files, issues and pull requests",
    "documents": "PDFs, office files, tables and other documents",
    "reading": "Articles and web pages saved on purpose",
    "browsing": "Browser history and bookmarks",
    "messages": "Chats, mail and conversations with people or assistants",
    "agents": "Prompts to coding agents and their conclusions",
    "notes": "Notes, lists, ideas and decisions",
    "calendar": "Events, meetings and reminders",
    "terminal": "Shell commands and how they ended",
    "screen": "Applications, windows and what was on screen",
    "audio": "What was said or heard",
}

FOLDER_POOLS = ("code", "commits", "notes", "documents", "messages")  # what a folder may fill
OPEN_TO_AGENTS = ("code", "commits", "notes", "documents", "reading", "terminal", "agents")

# An Item's `place` says what must be open, beside its pool, for an agent to see it. It is one of
# these, or else the id of its source, which is closed until the user opens it.
BY_POOL = ""
BY_PROJECT = "project"
PRIVATE = "private"  # never opened
HIDDEN_WITH = "hidden with "  # and the id of the import that was hidden: in place of BY_POOL
ANSWERS = "answers"  # of remembered answers that are not about work; no Item has it

_PRIVATE_TAG = lazy_regex("<private>", re.IGNORECASE)


def is_marked_private(text: str) -> bool:
    return bool(_PRIVATE_TAG.search(text))
