"""A negation as a Plan can take it. One that no Plan can take must not be read as its opposite."""

from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from wakeline.answers.navigator.topics import trimmed
from wakeline.answers.navigator.wording import Wording
from wakeline.answers.words import Word, listed, stems


class Exclusion(NamedTuple):
    topic: str = ""
    author: str = ""


def exclusion_in(wording: Wording) -> Exclusion:
    """One topic, project or author, or several joined by "and"; nothing more involved."""
    if not (negation := wording.negation):
        return Exclusion()
    on_topic = set(stems(" ".join(listed("topic_cues") | listed("place_cues"))))
    by_author, to_someone = listed("author_cues"), listed("recipient_cues") | listed("partner_cues")
    lead = list(takewhile(lambda w: wording.frames(w) or w.stem in on_topic, negation.words))
    cue = next((at + 1 for at, word in enumerate(lead) if word.stem in on_topic), 0)
    named = trimmed(negation.words[cue or len(lead) :])
    if not named or _has(named, by_author | listed("topic_cues")):
        return Exclusion()
    if cue:
        return Exclusion(topic=wording.text_of(named))
    if wording.is_person(named[0]) and (negation.is_exception or _has(lead, by_author)):
        is_recipient = _has([*lead, *wording.words], to_someone - {"for"})
        return Exclusion(author="" if is_recipient else wording.text_of(named))
    return Exclusion(topic=wording.text_of(named) if negation.is_exception else "")


def turns_around(wording: Wording, params: Mapping[str, str]) -> bool:
    """Whether the negation is an exception, or stands right before a value, as "not today" does."""
    if not (negation := wording.negation):
        return False
    rest = wording.question[negation.cue.end :]
    first = next((word.start for word in negation.words if not word.is_stop), len(wording.question))
    reach = first - negation.cue.end
    return negation.is_exception or any(0 <= rest.find(value) <= reach for value in params.values())


def _has(words: list[Word], cues: frozenset[str]) -> bool:
    return any(word.folded in cues for word in words)
