"""Who wrote to whom, and what is set against what."""

from typing import NamedTuple

from wakeline.answers.kinds import PERSON
from wakeline.answers.navigator.wording import Wording
from wakeline.answers.words import Word, listed

# Whether the person who follows a cue wrote, and whether they received.
_CUES = {
    "author_cues": (True, False),
    "recipient_cues": (False, True),
    "partner_cues": (True, True),
}


class Party(NamedTuple):
    name: list[Word]
    wrote: bool = False
    received: bool = False


def party_in(wording: Wording, expects_a_person: bool) -> Party:
    """A name that the memory does not know counts only where a person is expected."""
    words = wording.words
    for index, word in enumerate(words):
        if wording.frames(word) or not wording.is_name(word):
            continue
        if not (expects_a_person or wording.is_person(word)):
            continue
        name = [word, *filter(wording.is_name, words[index + 1 : index + 2])]
        for cues, direction in _CUES.items():
            if index and words[index - 1].folded in listed(cues):
                return Party(name, *direction)
        if word in wording.lead or wording.kind == PERSON:
            is_dative = word.folded.endswith(tuple(listed("dative_endings")))
            by_user = wording.has("first_person") or (is_dative and not wording.has("oneself"))
            return Party(name, wrote=not by_user, received=by_user)
    return Party([])


def measured_in(wording: Wording) -> list[str]:
    """The languages, projects and applications that are named. "Go" is one, and "go" is not."""
    named = (word for word in wording.words if not wording.frames(word) or word.text[0].isupper())
    known = {word.stem: word.text for word in named if wording.context.is_measured(word.text)}
    return list(known.values())


def sides_in(wording: Wording) -> list[str]:
    """Two things that have totals, or else the words on either side of "vs"."""
    if len(known := measured_in(wording)) >= 2:
        return known
    for cue in (word for word in wording.words if word.folded in listed("comparison_cues")):
        before = [word.text for word in wording.unexplained if word.start < cue.start]
        after = [word.text for word in wording.unexplained if word.start > cue.start]
        if before and after:
            return [before[-1], after[0]]
    return ["", ""]
