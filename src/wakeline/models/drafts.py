"""Rough vectors for the first pass over an import, at a small part of the model's cost.

A network of one layer imitates what the model makes of each token on its own. A text's draft is
the sum over its tokens, weighted by rarity, and moved towards the model's vectors by a linear map.
`python -m benchmarks.search.drafts fit` fits both, for the default model.
"""

import itertools
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from wakeline.models.embedder import Encoder
from wakeline.models.transformer import Transformer, Vectors, runner

Drafter = Callable[[Sequence[str]], Vectors]  # gives a row for each text

_runner = cache(runner)


def graph_for(encoder: Encoder) -> Path:
    return Path(__file__).with_name(f"drafts-{encoder.identity}.onnx")


def drafter(encoder: Encoder) -> Drafter | None:
    """None for a model to which nothing was fitted."""
    graph = graph_for(encoder)
    return partial(draft, _runner(graph), encoder.model) if graph.exists() else None


def draft(run: Callable[..., Vectors], model: Transformer, texts: Sequence[str]) -> Vectors:
    tokens = [model.tokens(text) for text in texts]
    distinct, columns = np.unique(np.fromiter(itertools.chain(*tokens), int), return_inverse=True)
    rows = np.arange(len(texts)).repeat([len(each) for each in tokens])
    weights = np.zeros((len(texts), len(distinct)), np.float32)
    rarity = np.log1p(distinct, dtype=np.float32)  # tokens are numbered from the commonest
    np.add.at(weights, (rows, columns), rarity[columns])
    return run(words=model.words[distinct], weights=weights)
