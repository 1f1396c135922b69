"""How well `ask` answers the questions of real memories, and the fit of the weights behind it.

    python -m benchmarks.reading grade --life QUESTIONS BUILT [--life …] [--show wrong]
    python -m benchmarks.reading order --life QUESTIONS BUILT [--life …]
    python -m benchmarks.reading fit --life QUESTIONS BUILT [--life …] [--write]

QUESTIONS is a folder with `questions.jsonl`, and BUILT one with the memory: see `lives.py`.
"""

import argparse
import contextlib
import random
import tempfile
import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import median
from typing import NamedTuple, get_args

import numpy as np
import tomlkit

from benchmarks.harness import print_table
from benchmarks.lives import LEAD, Life, Question, Scores, household
from wakeline.answers import reading
from wakeline.answers.reading import judging, signals
from wakeline.answers.reading.judging import Weights
from wakeline.answers.reading.signals import Signals, Similarity
from wakeline.answers.reading.statements import QUOTE_CHARACTERS, Statement
from wakeline.core.scope import EVERYTHING
from wakeline.language.phrasing import language_of_text, one_line
from wakeline.models.reader import Opinion, Reader
from wakeline.operations.memory import Memory

GRADES = ("right", "buried", "refused", "wrong")
COMPUTED = ("count", "firstlast", "list", "twostep")  # other kinds of question answer these
SHRINKAGE, STEPS = 0.5, 12
PROBE_SHRINKAGE, PROBE_SCALE = 2, 3  # the scale puts it near the other signals
SHARES = ("Right", "Misleads", "Refuses the unanswerable")
MEANS = get_args(reading.Means)
FAILED = {*signals.FAULTS, "name missing", "number missing"} - {"foreign"}  # checks
LEAST_PENALTY = -0.4
HOUSEHOLD_TIMES = 2  # it alone has the short notes that people jot down

Choices = Sequence[Sequence[tuple[Signals, bool]]]  # the options of each, and which are right


@contextlib.contextmanager
def opened(life: Life, options: argparse.Namespace, means: reading.Means) -> Iterator[Memory]:
    settings: dict[str, object] = {"reader": means == "models"}
    if means == "keywords":
        settings["embedder"] = str(life.asked)  # a folder that holds no model
    with life.opened(settings) as memory:
        reader = keeping_scores(memory.answers.reader, options)
        while reader.step():
            pass
        if isinstance(reader.results, Scores) and means != "keywords":
            memory.knowledge.similarity = reader.results.keeping(memory.knowledge.similarity)
        yield memory


def keeping_scores(reader: Reader, options: argparse.Namespace) -> Reader:
    if options.scores:
        reader.results, reader.threads = Scores(options.scores), 1
    return reader


def grade_of(question: Question, answer: str, is_sufficient: bool) -> str:
    if not question.must:
        return "wrong" if is_sufficient else "right"
    if not is_sufficient:
        return "refused"
    if question.is_answered_in(answer[:LEAD]):
        return "right"
    return "buried" if question.is_answered_in(answer) else "wrong"


def shares(graded: Sequence[tuple[Question, str]]) -> tuple[float, float, float]:
    """Right of the answerable, misleading of all, and refused of the unanswerable."""
    answerable = [grade == "right" for question, grade in graded if question.must]
    others = [grade == "right" for question, grade in graded if not question.must]
    misleading = [grade in ("buried", "wrong") for _, grade in graded]
    return tuple(sum(each) / max(len(each), 1) for each in (answerable, misleading, others))


def grade(lives: list[Life], options: argparse.Namespace) -> None:
    rows = []
    for life in lives:
        graded, seconds = [], []
        with opened(life, options, options.means[0]) as memory:
            for question in life.questions:
                if options.kinds and question.kind not in options.kinds:
                    continue
                start = time.perf_counter()
                answer = memory.answers.ask(question.text)
                seconds.append(time.perf_counter() - start)
                graded.append((question, grade_of(question, answer.answer, answer.sufficient)))
                if graded[-1][1] in options.show:
                    print(f"\n{graded[-1][1]}, {question.kind} read as {answer.receipt.kind}:")
                    print(question.text, question.must, answer.answer[:LEAD], sep="\n")
        counts = Counter((question.kind, grade) for question, grade in graded)
        kinds = dict.fromkeys(kind for kind, _ in counts)
        by_kind = [(kind, *(counts[kind, grade] for grade in GRADES)) for kind in kinds]
        print_table((life.name, *GRADES), by_kind)
        rows.append((life.name, *shares(graded), round(1000 * median(seconds))))
    print_table(("Life", *SHARES, "p50, ms"), rows)


def order(lives: list[Life], options: argparse.Namespace) -> None:
    """Whether what is learnt changes any answer: in other orders, and asked a second time."""
    rows = []
    for life in lives:
        texts = [it.text for it in life.questions if it.kind in (options.kinds or [it.kind])]
        shuffled = random.Random(0).sample(texts, len(texts))
        answers = defaultdict(set)
        for questions in (texts * 2, texts[::-1], shuffled):
            with opened(life, options, options.means[0]) as memory:
                for question in questions:
                    answer = memory.answers.ask(question)
                    answers[question].add((answer.sufficient, answer.answer))
        changed = [question for question, given in answers.items() if len(given) > 1]
        print(*changed, sep="\n")
        rows.append((life.name, len(texts), len(changed)))
    print_table(("Life", "Questions", "With more than one answer"), rows)


@dataclass
class Case:
    """A question with all that was read for it, and whether each Statement would be right."""

    life: str
    question: Question
    is_right: dict[Statement, bool]
    similarity: Similarity


class Finalist(NamedTuple):
    opinion: Opinion | None
    signals: Signals
    is_right: bool


def cases_of(life: Life, memory: Memory, means: reading.Means) -> list[Case]:
    """Of the questions that one passage can answer, and those that none can."""
    cases = []
    for question in (each for each in life.questions if each.kind not in COMPUTED):
        context = memory.answers.context(EVERYTHING, language_of_text(question.text))
        statements = reading.statements_for(question.text, context, context.scope, means)
        for each in statements:
            each.signals = signals.for_ranking(each, statements)
        is_right = {each: question.is_answered_in(told(each)) for each in statements}
        cases.append(Case(life.name, question, is_right, cache(memory.knowledge.similarity)))
    return cases


def told(statement: Statement) -> str:
    """The words with which an answer would begin."""
    kind, value = statement.lead or ("", "")
    lead = f"{value:%d %B %Y}" if isinstance(value, date) else value or kind
    part = statement.part
    source = f"{part.item.title[:80]} ({part.author}, {part.at:%d %B %Y}, {part.item.pool})"
    return f"{lead}\n{one_line(statement.quote, QUOTE_CHARACTERS)}\n{source}"[:LEAD]


def fit_weights(cases: Sequence[Case], reader: Reader | None) -> Weights:
    """The order of the Statements, and the chance that each of the best is right.

    That chance is fitted to what a probe says that has not seen the life, as in use.
    """
    cases = [case for case in cases if case.is_right]
    solvable = [case for case in cases if any(case.is_right.values())]
    choices = [[(it.signals, right) for it, right in case.is_right.items()] for case in solvable]
    weights = Weights(sound_weights(choices))
    by_life = defaultdict(list)
    for case in cases:
        ranked = judging.rank(list(case.is_right), weights)
        for each, found in judging.finalists(ranked, weights, case.similarity, reader).items():
            is_right = case.question.is_answered_in(told(each))
            by_life[case.life].append(Finalist(each.opinion, found, is_right))
    decisions = []
    for life, own in by_life.items():
        others = (each for name in by_life if name != life for each in by_life[name])
        unseen = weights._replace(probe=probe_weights(others))
        for opinion, found, is_right in own:
            probed = {"seems right": unseen.probed(opinion) if opinion else 0}
            decisions.append(yes_or_no(found | probed, is_right))
    probe = probe_weights(chain.from_iterable(by_life.values()))
    return Weights(weights.ranking, sound_weights(decisions), probe)


def probe_weights(finalists: Iterable[Finalist]) -> list[float]:
    """A ridge regression from the verifier's state to whether its text was right."""
    verified = [(each.opinion.state, each.is_right) for each in finalists if each.opinion]
    if not verified:
        return []
    states, right = (np.array(each, np.float32) for each in zip(*verified, strict=True))
    mean, spread = states.mean(axis=0), states.std(axis=0)
    scaled = (states - mean) / spread
    shrinkage = PROBE_SHRINKAGE * len(mean) * np.eye(len(mean))
    weights = np.linalg.solve(scaled.T @ scaled + shrinkage, scaled.T @ (right - right.mean()))
    weights = [float(f"{each:.3}") for each in PROBE_SCALE * weights / spread]
    return [*weights, round(-float(mean @ weights), 3)]


def yes_or_no(found: Signals, is_yes: bool) -> list[tuple[Signals, bool]]:
    return [(found, is_yes), (dict.fromkeys(found, 0), not is_yes)]


def sound_weights(choices: Choices) -> dict[str, float]:
    """Some checks fail too seldom on the lives to be weighed by them, and must still count."""
    weights = softmax_weights(choices)
    return weights | {name: min(weights[name], LEAST_PENALTY) for name in FAILED & weights.keys()}


def softmax_weights(choices: Choices) -> dict[str, float]:
    """Those under which the right options of each choice are likeliest, by Newton's method."""
    names = list(choices[0][0][0])
    options = [option for choice in choices for option in choice]
    values = np.array([[found[name] for name in names] for found, _ in options], float)
    is_right = np.array([right for _, right in options])
    owner = np.repeat(range(len(choices)), [len(choice) for choice in choices])
    weights, shrinkage = np.zeros(len(names)), SHRINKAGE * np.eye(len(names))
    for _ in range(STEPS):
        odds = np.exp(values @ weights)
        chance, wanted = (it / np.bincount(owner, it)[owner] for it in (odds, odds * is_right))
        means = np.array([np.bincount(owner, chance * column) for column in values.T]).T
        curvature = values.T @ (values * chance[:, None]) - means.T @ means + shrinkage
        weights += np.linalg.solve(curvature, (wanted - chance) @ values - shrinkage @ weights)
    return {name: round(weight, 2) for name, weight in zip(names, weights.tolist(), strict=True)}


def examine(cases: Sequence[Case], weights: Weights, reader: Reader | None) -> tuple[float, ...]:
    graded, leading = [], []
    for case in cases:
        evidence = judging.judge(list(case.is_right), weights, case.similarity, reader)
        answer = "".join(map(told, evidence.statements[:1]))
        graded.append((case.question, grade_of(case.question, answer, evidence.is_sufficient)))
        leading += [case.question.is_answered_in(answer)] * bool(case.question.must)
    return sum(leading) / len(leading), *shares(graded)


def fit(lives: list[Life], options: argparse.Namespace) -> None:
    fitted, rows = {}, []
    for means in options.means:
        reader = keeping_scores(Reader(lambda: True), options) if means == "models" else None
        cases: list[Case] = []
        with tempfile.TemporaryDirectory() as folder:
            invented = household(Path(folder, "household"))
            for life in [*lives, invented]:
                with opened(life, options, means) as memory:
                    times = HOUSEHOLD_TIMES if life is invented else 1
                    cases += cases_of(life, memory, means) * times
        for life in lives:
            weights = fit_weights([case for case in cases if case.life != life.name], reader)
            own = [case for case in cases if case.life == life.name]
            rows.append((means, life.name, *examine(own, weights, reader)))
        fitted[means] = {k: v for k, v in fit_weights(cases, reader)._asdict().items() if v}
    print_table(("Read by", "Left out of the fit", "Leading sentence right", *SHARES), rows)
    if options.write:
        file = Path(reading.__file__).with_name("weights.toml")
        heading = "# Written by `python -m benchmarks.reading fit --write`.\n\n"
        file.write_text(heading + tomlkit.dumps(tomllib.loads(file.read_text()) | fitted))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("task", choices=("grade", "order", "fit"))
    parser.add_argument("--life", nargs=2, type=Path, action="append", required=True)
    parser.add_argument("--scores", type=Path, help="a file that keeps the models' results")
    parser.add_argument("--means", nargs="+", choices=MEANS, default=MEANS, help="to read with")
    parser.add_argument("--kinds", nargs="+", help="grade only the questions of these kinds")
    parser.add_argument("--show", nargs="+", choices=GRADES, default=[], help="print such answers")
    parser.add_argument("--write", action="store_true", help="keep the fitted weights")
    options = parser.parse_args()
    lives = [Life(asked.resolve(), built.resolve()) for asked, built in options.life]
    {"grade": grade, "order": order, "fit": fit}[options.task](lives, options)


if __name__ == "__main__":
    main()
