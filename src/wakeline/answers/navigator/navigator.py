"""From a question to its readings, each with the chance that it is meant. It names no kind."""

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from wakeline.answers.context import Context
from wakeline.answers.hooks import PluginFailed
from wakeline.answers.kinds import QUESTIONS, QuestionKind, Reading, fallback, question_kinds
from wakeline.answers.navigator import examples
from wakeline.answers.navigator.classifier import CERTAIN, SURE, Classifier
from wakeline.answers.navigator.slots import LOOKED_UP, PARSED, Slots
from wakeline.answers.reading.asked import Wants
from wakeline.core.answer import BUILT_IN
from wakeline.language.dates import find_weekdays, find_window

# Scores of the classifier. Under the first, a question is like no kind's examples.
LEAST_SCORE, NEAR_TIE, CLEAR_LEAD = 0.25, 0.15, 0.2
EVEN, EVEN_SCORE, STEEPNESS = 0.5, 0.47, 10  # a chance, and the score with its lead that gives it
DIGITS_OF_A_DATE = 7
_A_DAY = {"en": "on Tuesday", "ru": "во вторник"}


class BuiltInNavigator:
    name = BUILT_IN

    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    def readings(
        self, question: str, context: Context, wrong: Collection[str]
    ) -> Iterator[Reading]:
        seen = set(wrong)
        for reading in self._by_chance(question, context, wrong):
            if reading.shape not in seen:
                seen.add(reading.shape)
                yield reading

    def _by_chance(
        self, question: str, context: Context, wrong: Collection[str]
    ) -> Iterator[Reading]:
        """Only a plugin can be likelier than a parse, so a count need not wait for the embedder."""
        kinds = question_kinds()
        parsing = [kind for kind in kinds.values() if kind.spec.by_grammar]
        parsed = [*_readings(question, parsing, {}, context)]
        if kinds.keys() <= QUESTIONS.built_in.keys():
            yield from (each for each in parsed if each.chance >= PARSED)
        scores = self._classifier.scores(_with_a_plain_day(question, context))
        scores = {name: score for name, score in scores.items() if name not in wrong}
        others = [kind for kind in kinds.values() if not kind.spec.by_grammar]
        readings = [*parsed, *_readings(question, others, scores, context), plain_search(question)]
        yield from sorted(readings, key=lambda each: -each.chance)


def plain_search(question: str) -> Reading:
    return replace(fallback().reading({"question": question}), chance=LOOKED_UP)


def _with_a_plain_day(question: str, context: Context) -> str:
    """No example has a date in digits, whose many pieces would outweigh the words that ask."""
    window = find_window(question, context.now)
    start, end = window.span if window else (0, 0)
    is_in_digits = sum(map(str.isdigit, question[start:end])) >= DIGITS_OF_A_DATE
    return (
        question[:start] + _A_DAY[context.language] + question[end:] if is_in_digits else question
    )


def _readings(
    question: str, kinds: list[QuestionKind], scores: Mapping[str, float], context: Context
) -> Iterator[Reading]:
    """The classifier guesses at two kinds at most. Each kind then says its own chance."""
    least = max(LEAST_SCORE, max(scores.values(), default=0) - NEAR_TIE)
    likeliest = [name for name, score in scores.items() if score >= least][:2]
    for kind in kinds:
        with suppress(PluginFailed), kind.blamed():
            guess = _guess(kind, scores) if kind.name in likeliest else 0
            own = kind.read(question, context)
            if chance := own.chance(guess):
                slots = _handed_on(own)
                is_guessed = chance == guess
                if not is_guessed or _may_answer(slots, scores[kind.name]):
                    score = scores[kind.name] if is_guessed else SURE * (kind.name in scores)
                    yield from _reading(slots, chance, score)


def _guess(kind: QuestionKind, scores: Mapping[str, float]) -> float:
    """The user installed a plugin for its questions, so it counts for more than a parse."""
    lead = min(scores[kind.name] - scores.get(fallback().name, 0), CLEAR_LEAD)
    chance = 1 / (1 + math.exp(STEEPNESS * (EVEN_SCORE - scores[kind.name] - lead)))
    if kind.name in QUESTIONS.built_in or chance < LOOKED_UP:
        return PARSED * chance
    return PARSED + (1 - PARSED) * chance


def _reading(slots: Slots, chance: float, score: float) -> Iterator[Reading]:
    """A kind such as the dashboard answers whatever it is asked. So one that is known by its
    examples names the words that its Plan leaves out, for its evidence to answer for.
    """
    kind, is_likeliest = slots.kind, chance > LOOKED_UP
    if kind.spec.fallback or (slots.unheeded and not is_likeliest):
        return
    reading = replace(kind.reading(slots.params), chance=chance, unheeded=slots.unheeded)
    if score:
        reading = replace(
            reading,
            chance=chance / (1 + slots.has_part_of_its_topic),
            subjects=slots.subjects(is_certain=score >= CERTAIN),
            left_out=slots.left_out + slots.searched_for * (score < SURE),
        )
    if slots.unheeded:
        yield replace(reading, conclusiveness=1)
    elif reading.subjects or reading.chance < EVEN:
        yield reading
    else:  # finding nothing under a guess must weigh less than any passage that answers
        yield replace(reading, conclusiveness=slots.conclusiveness * (1 if is_likeliest else EVEN))


def _may_answer(slots: Slots, score: float) -> bool:
    """A kind that is never asked "who" or "why" has no answer to it."""
    form = slots.wording.form
    if form is Wants.NUMBER and find_weekdays(slots.question):  # its figure is of one period
        return False
    is_a_request = form is Wants.YES_OR_NO and score >= CERTAIN  # "Is there anything on…"
    has_its_form = is_a_request or examples.is_ever_asked(slots.kind.name, form)
    return has_its_form and not slots.is_about_someone_else


def _handed_on(slots: Slots) -> Slots:
    spec = slots.kind.spec
    is_lacking = spec.needs and slots.params.keys().isdisjoint(spec.needs)
    if other := (spec.otherwise or fallback().name) if is_lacking else slots.instead:
        return _handed_on(question_kinds()[other].read(slots.question, slots.context))
    return slots
