"""The parts of a request for a list: where to look, whose words, and what to leave out."""

from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from wakeline.answers.navigator.slots import PARSED, RECOGNISED, Slots
from wakeline.answers.navigator.wording import Wording, trimmed
from wakeline.answers.reading.asked import Wants
from wakeline.answers.words import Word, listed, meanings, stems
from wakeline.core.records import ME

OF_PROJECTS = ("commits", "code", "terminal")


class Exclusion(NamedTuple):
    topic: str = ""
    author: str = ""


class ListingSlots(Slots):
    @cached_property
    def wording(self) -> Wording:
        return Wording(self.question, self.kind.framing, self.context).without_negation()

    @cached_property
    def topic(self) -> str:
        """It follows its cue, even if it sounds like a frame: "on reading habits"."""
        wording, taken = self.wording, [*self.party.name, *self._place, *self._pool_words]
        cued = takewhile(lambda word: word not in taken, wording.words[len(wording.lead) + 1 :])
        return wording.text_of(trimmed(list(cued))) or wording.topic(without=taken)

    @cached_property
    def project(self) -> str:
        return self.project_among(self._place)

    @cached_property
    def pools(self) -> str:
        return next((meanings("pools")[word.stem] for word in self._pool_words), "")

    @property
    def author(self) -> str:
        is_own = self.pools == "commits" and self.wording.has("first_person", "possessives")
        return self.person if self.party.wrote else ME if is_own and not self.person else ""

    @property
    def to(self) -> str:
        return self.person if self.party.received else ""

    @property
    def without(self) -> str:
        return _exclusion_in(self.wording).topic

    @property
    def not_by(self) -> str:
        return _exclusion_in(self.wording).author

    def chance(self, guess: float) -> float:
        """A topic can drown the one word that asks for it, as in "articles on time tracking"."""
        wording = self.wording
        if self._asks_for_a_fact:
            return 0
        names_a_pool = wording.lead != wording.words and wording.lead[-1:] == self._pool_words[-1:]
        if not (names_a_pool and self.topic and wording.form is Wants.THING):
            return guess
        if all(map(wording.frames, wording.lead)):
            return PARSED
        return max(guess, RECOGNISED * all(not word.is_stop for word in wording.lead))

    @property
    def _asks_for_a_fact(self) -> bool:
        """In "what did the bank charge for the card?", the bank is no topic to list things on."""
        wording = self.wording
        return bool(
            wording.asks_what and wording.lead == wording.words and self.topic and self.left_out
        )

    @property
    def has_part_of_its_topic(self) -> bool:
        """In "what did I publish in July?" it would search for the verb."""
        return self.wording.follows(self.topic, "first_person") or super().has_part_of_its_topic

    @property
    def expects_a_person(self) -> bool:
        return self.pools == "messages"

    @property
    def heeds_negation(self) -> bool:
        return bool(self.without or self.not_by)

    @property
    def conclusiveness(self) -> float:
        """A search would blur "from Anna" and "to Anna", and ignore a period or a negation."""
        if self.to and self.pools not in ("", "messages"):  # a link that was sent is in a message
            return False
        is_narrowed = self.person or self.when or self.project or self.wording.negation
        return bool(is_narrowed or self.pools)

    @cached_property
    def _pool_words(self) -> list[Word]:
        """Those that say where to look. In "tell me", the first word asks for no mail."""
        lead = self.wording.lead
        is_a_request = len(lead) > 1 and lead[1].folded in listed("addressee")
        naming = [word for word in lead[is_a_request:] if word.stem in meanings("pools")]
        pools = meanings("pools")
        if self._is_to_nobody:
            naming = [word for word in naming if word.folded not in listed("writing")]
        return [word for word in naming if pools[word.stem] == pools[naming[0].stem]]

    @property
    def _is_to_nobody(self) -> bool:
        """What the user wrote about something may be a note as well as a message."""
        wording = self.wording
        is_on_a_topic = wording.has("first_person") and wording.lead != wording.words
        return is_on_a_topic and not any(map(wording.is_name, wording.lead))

    @cached_property
    def _place(self) -> list[Word]:
        """The project of "commits in kiln". In "articles on kiln" it is a topic."""
        return [
            word
            for cue, word in pairwise(self.wording.words if self.pools in OF_PROJECTS else [])
            if cue.folded in listed("place_cues") and self.context.project_called(word.text)
        ]


def _exclusion_in(wording: Wording) -> Exclusion:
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


def _has(words: list[Word], cues: frozenset[str]) -> bool:
    return any(word.folded in cues for word in words)
