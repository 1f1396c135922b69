"""The word lists that ship beside this file, and what both languages' readers return."""

import re
from dataclasses import dataclass

from wakeline.core.patterns import lazy_regex
from wakeline.language.packaged import packaged_toml

VERBS = packaged_toml(__package__, "verbs.toml")
ACTS = packaged_toml(__package__, "acts.toml")
_PHRASES = packaged_toml(__package__, "wordings.toml")

TASK_VERBS = frozenset(" ".join([VERBS["tasks"], *ACTS["same"].values()]).split()) - {
    "have",  # these three stand for a task only inside a longer wording
    "ready",
    "owe",
}
KNOWN_VERBS = TASK_VERBS.union(" ".join([ACTS["distinct"], *ACTS["akin"].values()]).split())
IDLE_VERBS = frozenset(VERBS["idle"].split())
LIGHT_VERBS = frozenset(VERBS["light"].split())


@dataclass(frozen=True, slots=True)
class Lead:
    """A place in a sentence where somebody may be taking on, or handing over, a task."""

    cue: int  # where the words that say so begin
    task: int  # where the task's own words begin
    verb: str
    needs_deadline: bool = False  # too weak to count without one
    is_duty: bool = False  # "I need to", as opposed to "I will"


def listed(entries: str) -> list[str]:
    return re.split(r",\s+", entries.strip())


def phrases(name: str) -> str:
    """A pattern for any entry of that list in `wordings.toml`, as whole words."""
    return rf"(?<!\w)(?:{'|'.join(listed(_PHRASES[name]))})(?:(?<!\w)|(?!\w))"


def any_of(*patterns: str) -> re.Pattern[str]:
    return lazy_regex("|".join(patterns))
