"""One question, read as one kind: its parts, and how well that reading suits it.

Each part is kept in the question's own words, so that it is looked up afresh at every run.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from wakeline.answers.context import Context
from wakeline.answers.navigator.wording import Party, Wording
from wakeline.answers.reading.asked import Wants
from wakeline.answers.words import Word, listed, stems
from wakeline.core.patterns import lazy_regex

if TYPE_CHECKING:
    from wakeline.answers.kinds import QuestionKind

# The chance of a reading: if a grammar explains every word; if the memory holds what it names; of
# reading the evidence, which any question may ask for; and of one that is merely worth a try.
PARSED, RECOGNISED, LOOKED_UP, POSSIBLE = 0.95, 0.75, 0.7, 0.3

_NUMBERED = lazy_regex(r"(?:\S+ (?=v?\d+\.\d))?\S*\d\S*")


class Slots:
    """Each parameter of the kind's Plan is filled by the attribute of its name.

    A kind subclasses this to add a part, or to tell the navigator something of its own.
    """

    def __init__(self, question: str, kind: "QuestionKind", context: Context) -> None:
        self.kind, self.context = kind, context
        self.question = self.request = question

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.question, self.kind.framing, self.context)

    @cached_property
    def params(self) -> dict[str, str]:
        return {name: value for name in self.kind.plan.params if (value := getattr(self, name, ""))}

    # The parts that any kind may use.

    @property
    def when(self) -> str:
        return self.wording.when

    @cached_property
    def topic(self) -> str:
        return self.wording.topic()

    @cached_property
    def project(self) -> str:
        return self.project_among(self.wording.unexplained)

    @property
    def person(self) -> str:
        return self.wording.text_of(self.party.name)

    @cached_property
    def party(self) -> Party:
        return self.wording.party(is_expected=self.expects_a_person)

    @property
    def expects_a_person(self) -> bool:
        return "person" in self.kind.plan.params

    def project_among(self, words: Iterable[Word]) -> str:
        return next((word.text for word in words if self.context.project_called(word.text)), "")

    # What the navigator asks of a reading.

    @property
    def instead(self) -> str | None:
        """The name of a kind that suits the question better."""
        return None

    def chance(self, guess: float) -> float:
        """That the question is of this kind. `guess` is the classifier's, and mostly 0."""
        return guess

    @property
    def conclusiveness(self) -> float:
        """The chance that, if this reading is meant, finding nothing is the answer."""
        return not (self.kind.spec.by_grammar or self.wording.unexplained)

    @property
    def left_out(self) -> list[str]:
        """The words that neither frame the question nor go into the Plan."""
        hints = self.kind.spec.hints
        used = stems(" ".join(text for name, text in self.params.items() if name not in hints))
        return [word.text for word in self.wording.unexplained if word.stem not in used]

    @property
    def searched_for(self) -> list[str]:
        """The words of its topic. Whatever a kind does not understand may end up there."""
        topic = stems(self.params.get("topic", ""))
        return [word.text for word in self.wording.unexplained if word.stem in topic]

    @property
    def has_part_of_its_topic(self) -> bool:
        """Whether it would search for "fix" when asked "what fix did I suggest for Windows 7?"."""
        return "topic" in self.params and len(self.left_out) > 1

    def subjects(self, *, is_certain: bool) -> list[str]:
        """The words that its evidence must hold. Others may be new words for the request.

        A topic is searched by meaning, so only its numbers must be there, with what they number.
        """
        left_out, taken = self.left_out, stems(" ".join(self.params.values()))
        return _NUMBERED.findall(self.params.get("topic", "")) + [
            word.text
            for word in self.wording.unexplained
            if word.stem not in taken
            and word.text in left_out
            and self._names_a_subject(word, is_certain)
        ]

    def _names_a_subject(self, word: Word, is_certain: bool) -> bool:
        wording = self.wording
        before = [each.folded for each in wording.words if each.end <= word.start][-2:]
        is_name = wording.is_name(word) and not wording.opens_a_sentence(word)
        is_name |= not word.text.replace("-", "").isalpha()  # such as a file's
        if is_name or not listed("subject_cues").isdisjoint(before):
            return True
        is_a_thing = not listed("determiners").isdisjoint(before[-1:])
        if wording.form is Wants.NUMBER:  # a figure for something else looks like any
            is_a_thing |= before[-1:] in (["many"], ["сколько"])
            return is_a_thing or (not is_certain and self.context.knows(word.stem))
        return is_a_thing and not is_certain and self.context.knows(word.stem)

    @property
    def is_about_someone_else(self) -> bool:
        """Whether it names a person and never the user, of whom alone this kind can tell."""
        wording = self.wording
        if self.kind.spec.about_others or wording.has("first_person", "possessives", "oneself"):
            return False
        names = filter(self.names_someone, wording.unexplained)
        return any(not self.context.is_measured(word.text) for word in names)

    def names_someone(self, word: Word) -> bool:
        return self.wording.is_name(word)

    @property
    def unheeded(self) -> str:
        """The words of a negation that the Plan would take for their opposite."""
        negation = self.wording.negation
        if not negation or self.heeds_negation:
            return ""
        return self.question[negation.cue.start :].rstrip("?!. ")

    @property
    def heeds_negation(self) -> bool:
        """Not if it is an exception, or stands right before a value, as "not today" does."""
        negation, spec = self.wording.negation, self.kind.spec
        if not negation or spec.takes_any_words:
            return True
        if spec.asks_what_is_missing and all(map(self.wording.frames, negation.words)):
            return True
        starts = (word.start for word in negation.words if not word.is_stop)
        reach = next(starts, len(self.question)) - negation.cue.end
        rest = self.question[negation.cue.end :]
        is_turned = any(0 <= rest.find(value) <= reach for value in self.params.values())
        return not (negation.is_exception or is_turned)
