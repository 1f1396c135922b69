"""What the first pass over an import is worth, and the fit of its network.

    python -m benchmarks.search.drafts lives --life QUESTIONS BUILT --life …
    python -m benchmarks.search.drafts fit --life QUESTIONS BUILT [--life …]

The network is fitted to the lives' tokens and the commonest of all languages, and the map to the
lives' vectors. Each life is judged with a map of the others.
"""

import argparse
import tempfile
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
from wakeline.models import drafts
from wakeline.models.embedder import Embedder, Vectors
from wakeline.models.graph import Graph
from wakeline.models.transformer import Transformer, runner
from wakeline.operations.memory import Memory
from wakeline.search.embedding import texts_of
from wakeline.store import items, vectors

SHORTEST, MOST_OF_A_LIFE, SHRINKAGE = 50, 4_000, 0.03
COMMONEST, TOKENS_AT_ONCE, HIDDEN = 10_000, 42, 1_024
STEPS, BATCH, RATE, DECAY = 1_200, 256, 2e-3, 0.1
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


def unit(rows: np.ndarray) -> Vectors:
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def ridge(given: Vectors, wanted: Vectors) -> Vectors:
    """The last row is the bias."""
    x = np.c_[given, np.ones(len(given))]
    penalty = SHRINKAGE * np.square(given).mean() * len(x) * np.eye(x.shape[1])
    return np.linalg.solve(x.T @ x + penalty, x.T @ wanted).astype(np.float32)


def read_alone(model: Transformer, tokens: list[int]) -> Vectors:
    batches = np.array_split(np.array(tokens)[:, None], len(tokens) // TOKENS_AT_ONCE)
    return np.concatenate([model.run(model.inputs(each)).mean(axis=1) for each in batches])


def fitted_network(model: Transformer, tokens: list[int]) -> dict[str, Vectors]:
    """A linear part by ridge regression, and a hidden layer, by Adam, for what that leaves."""
    wanted = read_alone(model, tokens)
    wanted -= wanted.mean(axis=0)
    wanted /= wanted.std()
    words = unit(model.words[tokens])
    centre, spread = words.mean(axis=0), (words - words.mean(axis=0)).std()
    given = (words - centre) / spread
    linear = ridge(given, wanted)[:-1]
    left, chance = wanted - given @ linear, np.random.default_rng(0)
    first = chance.standard_normal((model.dimensions, HIDDEN), np.float32) / 20
    bias, second = np.zeros(HIDDEN, np.float32), np.zeros_like(first.T, order="C")
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in (first, bias, second)]
    for step in range(1, STEPS):
        rows = chance.integers(len(given), size=BATCH)
        hidden = np.maximum(given[rows] @ first + bias, 0)
        error = (hidden @ second - left[rows]) / BATCH
        back = error @ second.T * (hidden > 0)
        slopes = given[rows].T @ back, back.sum(axis=0), hidden.T @ error
        rate = RATE * min(step / 50, 1 - step / STEPS)
        for part, slope, (mean, size) in zip((first, bias, second), slopes, moments, strict=True):
            mean += 0.1 * (slope - mean)
            size += 0.01 * (slope * slope - size)
            part -= rate * (mean / (np.sqrt(size) + 1e-8) + DECAY * part)
    return {
        "centre": centre,
        "linear.weight": linear.T / spread,
        "first.weight": first.T / spread,
        "first.bias": bias,
        "second.weight": second.T,
    }


def graph_of(network: dict[str, Vectors], mapping: Vectors | None = None) -> bytes:
    """Without a map it gives the sums, to which one is fitted."""
    graph = Graph((network | ({} if mapping is None else {"map.weight": mapping[:-1].T})).get, {})
    words = graph.node("Sub", graph.node("LpNormalization", "words"), network["centre"])
    hidden = graph.node("Relu", graph.product(words, "first", network["first.bias"]))
    tokens = graph.node("Add", graph.product(words, "linear"), graph.product(hidden, "second"))
    result = graph.node("LpNormalization", graph.node("MatMul", "weights", tokens))
    if mapping is not None:
        result = graph.product(result, "map", mapping[-1])
    return graph.serialised(result, words=3, weights=3)


def sums_of(
    lives: list[Passages], model: Transformer, network: dict[str, Vectors]
) -> list[Vectors]:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "sums.onnx")).write_bytes(graph_of(network))
        run = runner(file)
    return [
        np.concatenate(
            [drafts.draft(run, model, texts[n : n + 300]) for n in range(0, len(texts), 300)]
        )
        for texts, _ in lives
    ]


def fitted_map(lives: list[Passages], sums: list[Vectors]) -> Vectors:
    given, wanted = [], []
    for life, own in zip(lives, sums, strict=True):
        rows = np.flatnonzero([len(text) >= SHORTEST for text in life.texts])[:MOST_OF_A_LIFE]
        given.append(own[rows])
        wanted.append(unit(life.vectors[rows]))
    return ridge(np.concatenate(given), np.concatenate(wanted))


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
        rough, whole = vectors.quantise(sums[n] @ mapping[:-1] + mapping[-1]), held[n].vectors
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
                index.give_meaning(drafted, rough[drafted], are_drafts=True)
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
    tokens = {token for life in held for text in life.texts for token in encoder.model.tokens(text)}
    network = fitted_network(encoder.model, sorted(tokens.union(range(COMMONEST))))
    sums = sums_of(held, encoder.model, network)
    if "fit" in options.tasks:
        drafts.graph_for(encoder).write_bytes(graph_of(network, fitted_map(held, sums)))
    if "lives" in options.tasks:
        judge(lives, held, sums)


if __name__ == "__main__":
    main()
