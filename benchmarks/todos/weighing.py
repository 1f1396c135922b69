"""Fits the weighing of requests in mail: `python -m benchmarks.todos.weighing DATA`.

It weighs the opinion's chances, so it is run after `fitting`, on sentences which that has not seen.
Before the weights are written, it prints how each inbox is read by a fit that has not seen it.
"""

import argparse
import json
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import OWNERS, key_of
from benchmarks.regression import Example, descend
from benchmarks.todos.fitting import FOLDS, PENALTY, WORTH_OF_A_DOUBT, labels_in, sentences_in
from tests.knowledge.todos.sentences import WRITTEN
from wakeline.extract.todos import weighing
from wakeline.language.commitments.detection import request_in

FEWEST_SIGHTINGS = 10


def examples(data: Path) -> Iterator[Example]:
    for path, marks in labels_in("requests.txt"):
        inbox = "/".join(path.split("/")[:2])
        for text, circumstances, body in sentences_in(data / path, OWNERS[inbox]):
            mark = marks.pop(key_of(text), None)
            found = request_in(text, WRITTEN, circumstances)
            if found and mark is not None:
                signs = weighing.signs(text, found.chance, body, circumstances)
                yield Example(signs, bool(mark), WORTH_OF_A_DOUBT ** (mark == "r"), inbox)


def fit(seen: list[Example]) -> dict[str, float]:
    counts = Counter(sign for each in seen for sign in each.features - {"BY MAIL"})
    names = sorted(name for name, n in counts.items() if n >= FEWEST_SIGHTINGS)
    return descend(seen, names, PENALTY, is_free=lambda name: name == "^")


def cross_validate(seen: list[Example]) -> None:
    """Doubtful sentences count neither way."""
    inboxes, scored = sorted({each.source for each in seen}), []
    for held in (set(inboxes[fold::FOLDS]) for fold in range(FOLDS)):
        weights = fit([each for each in seen if each.source not in held])
        scored += [
            (each, 1 / (1 + math.exp(-sum(weights.get(name, 0) for name in each.features))))
            for each in seen
            if each.source in held and each.weight == 1
        ]
    real = sum(each.is_act for each, _ in scored)
    for bar in (0, weighing.BAR, 0.5, 0.7):
        found = [each for each, chance in scored if chance >= bar]
        right = sum(each.is_act for each in found)
        print(f"over {bar:<4} kept {right / real:.2f} of {real}, right {right / len(found):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    seen = list(examples(parser.parse_args().data))
    cross_validate(seen)
    lines = ["# Written by `python -m benchmarks.todos.weighing`."]
    lines += (f"{json.dumps(name)} = {weight}" for name, weight in fit(seen).items())
    Path(weighing.__file__).with_name(weighing.WEIGHTS).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
