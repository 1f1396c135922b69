"""From a question to Plans: its kind by meaning, then its parts."""

from collections.abc import Collection, Iterator

from wakeline.answers.context import Context
from wakeline.answers.kinds import FACT, Reading, built_in
from wakeline.answers.navigator.classifier import Classifier
from wakeline.answers.navigator.slots import Slots
from wakeline.domain.answer import BUILT_IN

LEAST_SCORE = 0.25  # under this, a question is like no kind's examples
SURE = 0.6
NEAR_TIE = 0.15
ABOUT_OTHERS_TOO = (FACT, "listing", "compare")


class BuiltInNavigator:
    name = BUILT_IN

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    def readings(
        self, question: str, context: Context, wrong: Collection[str]
    ) -> Iterator[Reading]:
        seen = set(wrong)
        for reading in self._proposals(question, context, wrong):
            if reading.shape not in seen:
                seen.add(reading.shape)
                yield reading

    def _proposals(
        self, question: str, context: Context, wrong: Collection[str]
    ) -> Iterator[Reading]:
        """The likeliest kind, the next if it is nearly as likely, and a plain search.

        A kind such as the dashboard answers whatever it is asked. So when the choice is unsure
        and the question is mostly words that the kind has no use for, the search goes first.
        """
        ranked = self._classifier.scores(question).items()
        scores = {kind: score for kind, score in ranked if kind not in wrong}
        least = max(LEAST_SCORE, max(scores.values(), default=0) - NEAR_TIE)
        likeliest = [kind for kind, score in scores.items() if score >= least][:2]
        for kind in likeliest:
            slots = _slots(question, kind, context)
            if slots.kind not in ABOUT_OTHERS_TOO and slots.is_about_someone_else:
                continue
            if slots.is_mostly_unused and scores[kind] < SURE:
                yield plain_search(question)
                if FACT in likeliest or kind != likeliest[0]:
                    return
            yield Reading(built_in()[slots.kind].plan.with_params(slots.params), slots.kind)
            if _is_last_word(slots, scores[kind]):
                return
        yield plain_search(question)


def _is_last_word(slots: Slots, score: float) -> bool:
    """Whether finding nothing is the answer, where another reading would find the wrong thing.

    A search would blur "from Anna" and "to Anna", and would ignore a period.
    """
    if slots.kind == "listing":
        return bool(slots.person or slots.when or (slots.pools and score >= SURE))
    return slots.kind != FACT and not slots.unexplained


def plain_search(question: str) -> Reading:
    return Reading(built_in()[FACT].plan.with_params({"question": question}), FACT)


def _slots(question: str, kind: str, context: Context) -> Slots:
    slots, shape = Slots(question, kind, context), built_in()[kind]
    if shape.needs and not slots.params.keys() & shape.needs:
        return _slots(question, shape.otherwise, context)
    return slots
