"""Finishing what is being typed, with words that the memory already holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wakeline.core.patterns import lazy_regex
from wakeline.core.scope import Scope
from wakeline.operations.inputs import Input, Question
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.registry import operation

MOST = 5
WORDS_MATCHED = 3
_LINK_BEGUN = lazy_regex(r"\[\[([^\[\]\n]{0,200})$")
_OPENING_MARKS = '*_`("“«'
_REST_OF_SENTENCE = r"(\S.{2,160}?)(?:(?<=[.!?])(?=\s)|$)"


class Complete(Input):
    text: Question
    """What stands before the cursor"""
    id: str | None = None
    """The note that is being written, which is not offered to itself"""


@dataclass(frozen=True)
class Completion:
    text: str
    replaces: str  # the end of what was typed
    source: str


@dataclass(frozen=True)
class Completions:
    completions: list[Completion]


@operation(
    "note complete",
    render=lambda it: [each.text for each in it.completions],
    read_only=True,
    positional=["text"],
)
def note_complete(memory: Memory, caller: Caller, request: Complete) -> Completions:
    """Offer notes after `[[`, and otherwise how the last words went on elsewhere in the memory."""
    line = request.text.rpartition("\n")[2]
    if begun := _LINK_BEGUN.search(line):
        found = _notes_named(memory, begun[1], request.id)
    else:
        found = _continuations(memory, memory.scope(caller), line, request.id)
    return Completions(list({each.text: each for each in found}.values())[:MOST])


def _notes_named(memory: Memory, typed: str, own: str | None) -> Iterator[Completion]:
    for note in memory.notes.everything():
        if typed.casefold() in note.path.casefold() and not note.deleted and note.id != own:
            yield Completion(f"{note.path.removesuffix('.md')}]]", typed, note.path)


def _continuations(
    memory: Memory, scope: Scope, line: str, own: str | None
) -> Iterator[Completion]:
    words = [word.lstrip(_OPENING_MARKS) for word in line.split()[-WORDS_MATCHED:]]
    if len(words) < WORDS_MATCHED or not line.endswith(" "):
        return
    spaced = r"[ \t]+".join(map(re.escape, words))
    pattern = re.compile(rf"(?<!\w){spaced} +{_REST_OF_SENTENCE}", re.IGNORECASE | re.MULTILINE)
    for hit in memory.search.find(f'"{" ".join(words)}"', scope, 2 * MOST).hits:
        if hit.id != own and (match := pattern.search(hit.text)):
            yield Completion(match[1], "", hit.title or hit.author or hit.pool)
