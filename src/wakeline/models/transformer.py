"""A published BERT or RoBERTa model: converting it once, and running what that leaves on disk."""

import json
import mmap
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wakeline.core.errors import Unavailable
from wakeline.models import tokenizer
from wakeline.models.cache import WEIGHTS

Vectors = NDArray[np.float32]

FORMAT = 1  # raise it when the same model would give other numbers
GRAPH = "encoder.onnx"
POOLING = "1_Pooling/config.json"
LIMITS = "sentence_bert_config.json"
PUBLISHED_FILES = ["config.json", WEIGHTS, *tokenizer.PUBLISHED_FILES, POOLING, LIMITS]
FIRST_POSITION = {"bert": 0, "roberta": 2, "xlm-roberta": 2}
HEADS = ("classifier.", "qa_outputs.")
ROWS_AT_ONCE = 8192


def convert(source: Path, target: Path) -> None:
    """It takes a gigabyte of memory, so run it in a worker."""
    from safetensors import safe_open

    from wakeline.models.graph import bert

    config = _read_json(source / "config.json")
    if config.get("model_type") not in FIRST_POSITION or not (source / WEIGHTS).is_file():
        raise Unavailable(f"only BERT and RoBERTa models with a {WEIGHTS} are supported")
    with safe_open(source / WEIGHTS, "numpy") as file:
        names = {_short(name): name for name in file.keys()}  # noqa: SIM118

        def weights(name: str) -> Vectors:
            return np.asarray(file.get_tensor(names[name]), np.float32)

        (target / GRAPH).write_bytes(bert(weights, config, "classifier.dense.weight" in names))
        save_words(weights("embeddings.word_embeddings.weight"), target)
        positions = weights("embeddings.position_embeddings.weight")
        positions = positions[FIRST_POSITION[config["model_type"]] :]
        positions = positions + weights("embeddings.token_type_embeddings.weight")[0]
        for name in names:
            if name.startswith(HEADS):
                np.save(target / f"{name}.npy", weights(name))
    window = _read_json(source / LIMITS).get("max_seq_length", len(positions))
    np.save(target / "positions.npy", positions[:window])
    tokenizer.save(source, target)
    first_token = _read_json(source / POOLING).get("pooling_mode_cls_token", False)
    (target / "model.json").write_text(json.dumps({"pools_first_token": first_token}))


def _short(name: str) -> str:
    return name.removeprefix("bert.").removeprefix("roberta.")


def save_words(table: Vectors, target: Path) -> None:
    scales = np.maximum(table.max(axis=1), -table.min(axis=1)).clip(1e-9)[:, None] / 127
    np.save(target / "scales.npy", scales)
    with (target / "words.int8").open("wb") as file:
        for start in range(0, len(table), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            file.write(np.round(table[rows] / scales[rows]).astype(np.int8).tobytes())


def _read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _session(graph: Path | bytes, provider: str = "CPUExecutionProvider") -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # so the work runs at the calling thread's priority
    options.enable_mem_pattern = options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, [provider])


def runner(graph: Path) -> Callable[..., Vectors]:
    """Runs the graph on one text, whose inputs are given by name."""
    session = _session(graph)
    return lambda **inputs: session.run(None, {k: it[None] for k, it in inputs.items()})[0][0]


class Words:
    """The word table is most of a model and few of its rows are used, so it stays on disk."""

    def __init__(self, folder: Path) -> None:
        self._scales: Vectors = np.load(folder / "scales.npy")
        with (folder / "words.int8").open("rb") as file:
            self._mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._table = np.frombuffer(self._mapping, np.int8).reshape(len(self._scales), -1)

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, tokens: list[int] | NDArray[np.intp]) -> Vectors:
        rows = self._table[tokens] * self._scales[tokens]
        if hasattr(mmap, "MADV_DONTNEED"):
            self._mapping.madvise(mmap.MADV_DONTNEED)
        return rows


class Transformer:
    """One loaded model. Any number of threads may use it at once."""

    def __init__(self, folder: Path) -> None:
        self._graph, self.words = folder / GRAPH, Words(folder)
        self._session = _session(self._graph)
        self._turn: AbstractContextManager[object] = nullcontext()
        self.tokenizer = tokenizer.load(folder)
        self._positions: Vectors = np.load(folder / "positions.npy")
        self._heads: dict[str, Vectors] = {
            file.stem: np.load(file) for head in HEADS for file in folder.glob(f"{head}*")
        }
        self.window: int = len(self._positions)
        self.dimensions: int = self._positions.shape[1]

    def tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(text.encode(errors="replace").decode())

    def accelerate(self, provider: str) -> None:
        """Move to one of onnxruntime's execution providers, or raise and stay as it is."""
        import onnxruntime

        if provider not in onnxruntime.get_available_providers():
            raise Unavailable("the installed onnxruntime does not offer it")

        from wakeline.models.graph import in_floats

        try:
            session = _session(in_floats(self._graph.read_bytes()), provider)
            session.run(None, {"tokens": self.inputs([[]])})
        except Exception:  # noqa: BLE001 - onnxruntime's errors share no narrower base
            raise Unavailable("the model did not run on it") from None
        if provider not in session.get_providers():
            raise Unavailable("its driver did not load")
        self._session, self._turn = session, threading.Lock()  # DirectML takes one call at a time

    def states(self, tokens: Sequence[int]) -> Vectors:
        """A row for the opening token, for each of these, and for the closing one."""
        states: Vectors = self.run(self.inputs([tokens]))[0]
        return states

    def inputs(self, texts: Sequence[Sequence[int]]) -> Vectors:
        """Of texts of one length. Those that are run together share a scale, which shifts each."""
        ids = np.array([[self.tokenizer.opening, *it, self.tokenizer.closing] for it in texts])
        return self.words[ids] + self._positions[: ids.shape[1]]

    def run(self, inputs: Vectors) -> Vectors:
        with self._turn:
            states: Vectors = self._session.run(None, {"tokens": inputs})[0]
        return states

    def head(self, name: str, states: Vectors) -> Vectors:
        """One of the dense layers that the model was given for its task."""
        # Not `@`, for which NumPy would wake a thread on every core.
        product: Vectors = np.einsum("...i,oi->...o", states, self._heads[f"{name}.weight"])
        return product + self._heads[f"{name}.bias"]
