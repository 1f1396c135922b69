"""What the first pass over an import is worth, and the fit of its map.

    python -m benchmarks.search.drafts lives --life QUESTIONS BUILT --life …
    python -m benchmarks.search.drafts fit --life QUESTIONS BUILT [--life …]

The map is fitted to the vectors that the lives hold. Each is judged with a map of the others.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import print_table
from benchmarks.lives import Life, Question
from benchmarks.reading import COMPUTED
from wakeline.core import clock
from wakeline.core.home.settings import Settings
from wakeline.core.scope import EVERYTHING
from wakeline.language.phrasing import language_of_text
from wakeline.models.drafts import FITTED, Drafter
from wakeline.models.embedder import Embedder, Vectors
from wakeline.operations.memory import Memory
from wakeline.search.embedding import texts_of
from wakeline.store import items, vectors

SHORTEST, MOST_OF_A_LIFE, SHRINKAGE = 50, 4_000, 0.03
REFINED_SHARE = 0.2


class Passages(NamedTuple):
    texts: list[str]
    vectors: np.ndarray


def passages_of(life: Life) -> Passages:
    with life.opened({"reader": False}) as memory, memory.store.read() as db:
        index = memory.search.jobs[1].index
        texts = texts_of(db, index, rows := np.arange(index.size))
        return Passages(
            [texts[it] for it in index["digest"].tolist()], index.meanings.vectors(rows)
        )


def sums_of(drafter: Drafter, texts: list[str]) -> Vectors:
    return np.concatenate([drafter.sums(texts[n : n + 500]) for n in range(0, len(texts), 500)])


def fitted_map(lives: list[Passages], sums: list[Vectors]) -> Vectors:
    """By ridge regression."""
    given, wanted = [], []
    for life, own in zip(lives, sums, strict=True):
        rows = np.flatnonzero([len(text) >= SHORTEST for text in life.texts])[:MOST_OF_A_LIFE]
        given.append(np.c_[own[rows], np.ones(len(rows))])
        wanted.append(life.vectors[rows] / np.linalg.norm(life.vectors[rows], axis=1)[:, None])
    x, y = np.concatenate(given), np.concatenate(wanted)
    ridge = SHRINKAGE * len(x) / x.shape[1] * np.eye(x.shape[1])
    return np.linalg.solve(x.T @ x + ridge, x.T @ y).astype(np.float32)


def outcome(memory: Memory, question: Question) -> tuple[bool, bool, bool]:
    """Whether the answer is in the first hit, the first five, and what `ask` may read."""

    def holds(of, text: str) -> bool:
        return question.is_answered_in(f"{of.title} {of.author} {of.at:%F %B %-d %Y %-d %B} {text}")

    hits = [holds(hit, hit.text) for hit in memory.search.find(question.text, limit=5).hits]
    likely = memory.search.passages(question.text, EVERYTHING, clock.now()).passages
    with memory.store.read() as db:
        owners = items.by_seqs(db, {place.seq for each in likely for place in each.exchange})
    read = (
        holds(owners[it.found.seq], " ".join(owners[seq].text[a:b] for seq, a, b in it.exchange))
        for it in likely
    )
    return any(hits[:1]), any(hits), any(read)


def judge(lives: list[Life], held: list[Passages], sums: list[Vectors]) -> None:
    outcomes, is_across = defaultdict(list), []
    for n, life in enumerate(lives):
        mapping = fitted_map(held[:n] + held[n + 1 :], sums[:n] + sums[n + 1 :])
        drafts, whole = vectors.quantise(sums[n] @ mapping[:-1] + mapping[-1]), held[n].vectors
        questions = [it for it in life.questions if it.must and it.kind not in COMPUTED]
        language = language_of_text(" ".join(it.text for it in questions if it.kind != "ru"))
        is_across += [language_of_text(it.text) != language for it in questions]
        with life.opened({"reader": False}) as memory:
            index = memory.search.jobs[1].index
            newest = np.argsort(-index["at"])
            some, none = newest[: int(REFINED_SHARE * len(newest))], newest[:0]
            for stage, (drafted, refined) in {
                "Keywords alone": (none, none),
                "Drafts": (newest, none),
                "Keywords, and the newest fifth in full": (none, some),
                "Drafts, and the newest fifth in full": (newest, some),
                "All in full": (none, newest),
            }.items():
                index.use_model(index.meanings.model, index.meanings.dimensions)
                index.give_meaning(drafted, drafts[drafted], are_drafts=True)
                index.give_meaning(refined, whole[refined])
                outcomes[stage] += [outcome(memory, question) for question in questions]
    for name, chosen in (("All questions", slice(None)), ("Across languages", np.array(is_across))):
        counts = {stage: np.array(found)[chosen] for stage, found in outcomes.items()}
        print_table(
            (name, "Asked", "First hit", "First five", "Among what `ask` reads"),
            [(stage, len(found), *found.sum(axis=0).tolist()) for stage, found in counts.items()],
        )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tasks", nargs="+", choices=("fit", "lives"))
    parser.add_argument("--life", nargs=2, type=Path, action="append", required=True)
    options = parser.parse_args()
    lives, embedder = [Life(*folders) for folders in options.life], Embedder(Settings().embedder)
    embedder.wait()
    held, encoder = list(map(passages_of, lives)), embedder.encoder
    drafter = Drafter(encoder, np.zeros(0, np.float32), np.zeros(0, np.float32))
    tokens = {token for life in held for text in life.texts for token in encoder.model.tokens(text)}
    drafter.centre = drafter.vectors_of(sorted(tokens)).mean(axis=0)
    sums = [sums_of(drafter, life.texts) for life in held]
    if "fit" in options.tasks:
        mapping = fitted_map(held, sums).astype(np.float16)
        np.savez_compressed(FITTED, model=encoder.identity, centre=drafter.centre, mapping=mapping)
    if "lives" in options.tasks:
        judge(lives, held, sums)


if __name__ == "__main__":
    main()
