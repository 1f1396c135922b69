"""From the Statements that were read to one answer, and the chance that it is right."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from wakeline.answers.reading import signals
from wakeline.answers.reading.asked import Wants
from wakeline.answers.reading.premise import is_contradicted
from wakeline.answers.reading.signals import Belief, Signals, Similarity
from wakeline.answers.reading.statements import Statement
from wakeline.core.overruled import Overruled
from wakeline.language.packaged import packaged_toml
from wakeline.models.reader import Opinion, Reader

SUFFICIENT = 0.55  # a wrong answer costs more than a right one that is shown only as the nearest
EXACT_MATCH = 0.75  # how often one is right on real memories, whatever else was found
PLAUSIBLE, WORTH_VERIFYING = 0.5, 0.15  # of a second answer, taken by itself
RIVALS = 3
DOUBTED = -0.3  # the verifier's logit
OUT_OF_REACH = 3  # logits behind the first
CHANGEABLE = (Wants.THING, Wants.NUMBER, Wants.PERSON, Wants.TIME)


class Weights(NamedTuple):
    ranking: Mapping[str, float]  # the Statements
    deciding: Mapping[str, float] = {}  # whether one of the best is right
    probe: Sequence[float] = ()  # of the verifier's state, and then a constant

    def probed(self, opinion: Opinion) -> float:
        """Its state tells right from wrong better than the words that it would choose."""
        return float(np.append(opinion.state, 1) @ self.probe) if self.probe else 0


@dataclass(frozen=True)
class Evidence:
    statements: list[Statement]  # the likeliest answer first
    confidence: float  # the chance that the first one answers the question
    is_sufficient: bool = False
    earlier: Statement | None = None  # what held before the first, if the value has changed
    overruled: Sequence[Overruled] = ()  # the user's verdicts against what would have answered
    is_contrary: bool = False  # the first denies what the question takes for granted


@cache
def fitted_weights() -> Mapping[str, Weights]:
    """`python -m benchmarks.reading fit` writes them."""
    fitted = packaged_toml(__package__, "weights.toml")
    return {means: Weights(**each) for means, each in fitted.items()}


def judge(
    statements: Sequence[Statement],
    weights: Weights,
    similarity: Similarity,
    reader: Reader | None,
) -> Evidence:
    ranked = rank(statements, weights)
    if not ranked:
        return Evidence([], 0)

    def chance(found: Signals) -> float:
        return 1 / (1 + math.exp(-_weighed(found, weights.deciding)))

    judged = finalists(ranked, weights, similarity, reader)
    if not judged:
        return Evidence(ranked, 0)
    chances = {it: chance(found) for it, found in judged.items()}
    best = max(chances, key=chances.__getitem__)
    ranked = [best, *(each for each in ranked if each.place != best.place)]
    if not reader and signals.is_exact_match(best):
        chances[best] = max(chances[best], EXACT_MATCH)
    if chances[best] < SUFFICIENT:
        return Evidence(ranked, chances[best])
    if is_contradicted(best, reader):
        return Evidence(ranked, 0, is_contrary=True)

    def above(least: float, others: list[Statement]) -> list[Statement]:
        return [
            it for it in others if chance(signals.for_deciding(it, Belief(), similarity)) >= least
        ]

    values = [it for it in _other_values(ranked) if not signals.is_ruled_out(it, similarity)]
    values = _verified(above(WORTH_VERIFYING, values), weights, reader)
    values = [each for each in above(PLAUSIBLE, values) if not _is_disproved(each, best)]
    newest, *older = sorted([best, *values], key=lambda each: each.part.at, reverse=True)
    rest = (each for each in ranked if each.place != newest.place)
    return Evidence([newest, *rest], chances[best], True, next(iter(older), None))


def finalists(
    ranked: Sequence[Statement], weights: Weights, similarity: Similarity, reader: Reader | None
) -> dict[Statement, Signals]:
    """The best and its closest rival, verified, and what decides on each.

    One that is ruled out is no finalist, and disputes nothing.
    """
    first = ranked[0]
    near = (each for each in ranked if each.score > first.score - OUT_OF_REACH)
    chosen = [first, *islice((it for it in near if not (first.shows(it) or it.shows(first))), 1)]
    out = [each for each in {*chosen, *ranked[:RIVALS]} if signals.is_ruled_out(each, similarity)]
    ranked = [each for each in ranked if each not in out]
    chosen = _verified([each for each in chosen if each not in out], weights, reader)
    return {it: signals.for_deciding(it, _belief_in(it, ranked), similarity) for it in chosen}


def _verified(
    statements: list[Statement], weights: Weights, reader: Reader | None
) -> list[Statement]:
    """The verifier reads what the marker could: English, asked about in English."""
    due = [each for each in statements if each.mark]
    if not (reader and due):
        return statements
    found = reader.opinions(due[0].asked.plainly, [each.claim for each in due])
    verified = {
        each: replace(each, opinion=opinion, seems_right=weights.probed(opinion))
        for each, opinion in zip(due, found, strict=True)
    }
    return [verified.get(each, each) for each in statements]


def rank(statements: Sequence[Statement], weights: Weights) -> list[Statement]:
    for each in statements:
        each.signals = each.signals or signals.for_ranking(each, statements)
        each.score = _weighed(each.signals, weights.ranking)
    return sorted(statements, key=lambda it: (signals.is_no_answer(it), -it.score))


def _belief_in(statement: Statement, ranked: Sequence[Statement]) -> Belief:
    odds = {each: math.exp(each.score - ranked[0].score) for each in ranked}
    agreeing = (
        each
        for each in ranked
        if statement.shows(each)
        or (each.lead and each.lead == statement.lead)
        or (each.holds_the_mark and each.span and each.span == statement.span)
    )
    beside = (each for each in ranked if each.passage is statement.passage)
    whole = sum(odds.values())
    return Belief(*(sum(odds[each] for each in some) / whole for some in (agreeing, beside)))


def _other_values(ranked: list[Statement]) -> list[Statement]:
    """Asked how things are, the Statements of other times that may give another answer."""
    best, asked = ranked[0], ranked[0].asked
    if not (asked.is_of_now and asked.wants in CHANGEABLE):
        return []

    def differs(other: Statement) -> bool:
        if other.lead and (best.lead or asked.wants_latest):
            return other.lead != best.lead
        # With no sure words to compare, it must be newer, and mark others or be found no worse.
        is_as_good = other.passage.found.score >= best.passage.found.score
        is_as_good |= bool(other.span and best.span) and other.span not in best.quote
        return is_as_good and other.part.at > best.part.at

    of_passages = {each.passage.text: each for each in reversed(ranked)}.values()
    others = (it for it in ranked if it in of_passages and it.part.at != best.part.at)
    return list(filter(differs, others))[:RIVALS]


def _is_disproved(other: Statement, best: Statement) -> bool:
    """Whether the verifier finds no other value in it."""
    if not other.opinion:
        return False
    return other.opinion.answers < DOUBTED or other.lead in (None, best.lead)


def _weighed(found: Signals, weights: Mapping[str, float]) -> float:
    return sum(weight * found[name] for name, weight in weights.items())
