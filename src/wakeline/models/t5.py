"""A published T5 model, which here writes nothing: it says how likely a given reply is."""

import json
import shutil
from pathlib import Path

import numpy as np

from wakeline.models.cache import WEIGHTS
from wakeline.models.transformer import Vectors, Words, runner, save_words

PIECES = "spiece.model"
SIDES = ("encoder", "decoder")
START, END = 0, 1  # tokens
FARTHEST = 128  # tokens that are this far apart, or more, share one bias


def convert(source: Path, target: Path) -> None:
    """It takes a gigabyte of memory, so run it in a worker."""
    from safetensors import safe_open

    from wakeline.models.graph import t5

    config = json.loads((source / "config.json").read_bytes())
    with safe_open(source / WEIGHTS, "numpy") as file:
        (target / "model.onnx").write_bytes(t5(file.get_tensor, config))
        save_words(file.get_tensor("shared.weight"), target)
        for side in SIDES:
            name = f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
            np.save(target / f"{side}.npy", file.get_tensor(name).T)
    shutil.copyfile(source / PIECES, target / PIECES)


class T5:
    """One loaded model. Any number of threads may use it at once."""

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._run, self._words = runner(folder / "model.onnx"), Words(folder)
        self._pieces = SentencePieceProcessor(model_file=str(folder / PIECES))
        self._encoder, self._decoder = (np.load(folder / f"{side}.npy") for side in SIDES)

    def tokens(self, text: str) -> list[int]:
        return list(self._pieces.encode(text.encode(errors="replace").decode()))

    def read(self, prompt: list[int], reply: list[int]) -> tuple[Vectors, Vectors]:
        """The log chance of any token at each place of the reply and at its end, and the
        decoder's state before the reply begins.
        """
        prompt, reply = [*prompt, END], [START, *reply]
        ahead, half = _offsets(len(prompt)), self._encoder.shape[1] // 2
        both_ways = self._encoder[:, _bucket(abs(ahead), half) + half * (ahead > 0)]
        ahead = _offsets(len(reply))
        backwards = np.where(ahead > 0, -1e9, self._decoder[:, _bucket(abs(ahead), 2 * half)])
        rows = self._run(
            prompt=self._words[prompt],
            reply=self._words[reply],
            prompt_distances=both_ways,
            reply_distances=backwards,
        )
        return rows[:, : len(self._words)], rows[0, len(self._words) :]


def _offsets(length: int) -> np.ndarray:
    """How far each token (column) is ahead of each other (row)."""
    return np.arange(length) - np.arange(length)[:, None]


def _bucket(distances: np.ndarray, buckets: int) -> np.ndarray:
    """Half of the buckets hold one distance each, and the others ever more."""
    near = buckets // 2
    far = near + near * np.log(distances.clip(near) / near) / np.log(FARTHEST / near)
    return np.where(distances < near, distances, far.astype(int).clip(max=buckets - 1))
