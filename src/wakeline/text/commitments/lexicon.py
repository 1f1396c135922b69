"""The words of `words.toml`, and what both languages' readers return."""

import re
from dataclasses import dataclass

from wakeline.text.packaged import packaged_toml

_WORDS = packaged_toml(__package__, "words.toml")

ANY_ACT = "any"
ACTS: dict[str, str] = {
    verb: act for act, verbs in _WORDS["same"].items() for verb in verbs.split()
}
TASK_VERBS = frozenset(_WORDS["tasks"].split()).union(ACTS) - {"have", "ready", "owe"}
IDLE_VERBS = frozenset(_WORDS["idle"].split())
LIGHT_VERBS = frozenset(_WORDS["light"].split())
NOT_VERBS = frozenset(_WORDS["not_verbs"].split())
NOT_NAMES = frozenset(_WORDS["not_names"].split())
IDIOM = re.compile(rf"({'|'.join(idiom.strip() for idiom in _WORDS['idioms'].split(','))})\b")
JARGON = re.compile(
    rf"(?P<stem>{'|'.join(_WORDS['jargon'].split())})и?(?P<ending>[ую]|у?ть|те|[ийь])?"
)


@dataclass(frozen=True, slots=True)
class Lead:
    """A place in a sentence where somebody may be taking on, or handing over, a task."""

    cue: int  # where the words that say so begin
    task: int  # where the task's own words begin
    verb: str
    needs_deadline: bool = False  # too weak to count without one
    is_duty: bool = False  # "I need to", as opposed to "I will"
