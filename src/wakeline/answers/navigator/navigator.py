"""From a question to Plans: its kind by meaning, then its parts."""

from collections.abc import Collection, Iterator

from wakeline.answers.context import Context
from wakeline.answers.kinds import FACT, Reading, built_in
from wakeline.answers.navigator.classifier import Classifier
from wakeline.answers.navigator.slots import Slots
from wakeline.domain.answer import BUILT_IN

LEAST_SCORE = 0.25  # under this, a question is like no kind's examples
NEAR_TIE = 0.15


class BuiltInNavigator:
    name = BUILT_IN

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    def readings(
        self, question: str, context: Context, wrong: Collection[str]
    ) -> Iterator[Reading]:
        """The likeliest kind, the next if it is nearly as likely, and then a plain search."""
        ranked = self._classifier.scores(question).items()
        scores = {kind: score for kind, score in ranked if kind not in wrong}
        least = max(LEAST_SCORE, max(scores.values(), default=0) - NEAR_TIE)
        needs_search = True
        for kind in [kind for kind, score in scores.items() if score >= least][:2]:
            slots = Slots(question, kind, context)
            if (reading := _filled(kind, slots, context)) and reading.kind not in wrong:
                yield reading
                if reading.kind == "listing" and (slots.person or slots.when):
                    return  # a search would blur "from Anna" and "to Anna", or ignore the period
                needs_search = needs_search and reading.kind != FACT and bool(slots.unexplained)
        if needs_search and FACT not in wrong:
            yield plain_search(question)


def plain_search(question: str) -> Reading:
    return Reading(built_in()[FACT].plan.with_params({"question": question}), FACT)


def _filled(kind: str, slots: Slots, context: Context) -> Reading | None:
    shape = built_in()[kind]
    values = {name: value for name in shape.plan.params if (value := getattr(slots, name))}
    if shape.needs and not values.keys() & shape.needs:
        return _filled(shape.otherwise, Slots(slots.question, shape.otherwise, context), context)
    if kind not in (FACT, "listing", "compare", "activity") and slots.is_about_someone_else:
        return None
    return Reading(shape.plan.with_params(values), kind)
