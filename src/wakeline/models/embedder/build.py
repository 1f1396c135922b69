"""Turning a published model into the files that the encoder loads. It runs in a worker."""

import hashlib
import json
import os
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from wakeline.domain.errors import Unavailable
from wakeline.home.paths import models_folder

FORMAT = 1  # raise it when the same model would give other vectors
WEIGHTS = "model.safetensors"
SENTENCEPIECE = "sentencepiece.bpe.model"
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
LIMITS = "sentence_bert_config.json"
PUBLISHED_FILES = ["config.json", WEIGHTS, SENTENCEPIECE, TOKENIZER, POOLING, LIMITS]
ROWS_AT_ONCE = 8192


def built_folder(name: str) -> Path:
    """Its name identifies the vectors, so it changes with the weights in a user's folder."""
    identity = f"{FORMAT} {name}"
    if (weights := Path(name).expanduser() / WEIGHTS).is_file():
        identity += f" {weights.stat().st_size} {weights.stat().st_mtime_ns}"
    return models_folder() / f"embedder-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"


def build(name: str, target: Path) -> None:
    """Several daemons may ask at once: one builds, and the folder appears only when whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if target.exists():
            return
        draft = target.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        _convert(_fetch(name), draft)
        draft.rename(target)


def _fetch(name: str) -> Path:
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=PUBLISHED_FILES))
    except (OSError, ValueError):
        raise Unavailable("it is no folder, and it could not be downloaded") from None


def _convert(source: Path, target: Path) -> None:
    from safetensors import safe_open

    from wakeline.models.embedder.graph import encoder

    config = _read_json(source / "config.json")
    if config.get("model_type") != "bert" or not (source / WEIGHTS).is_file():
        raise Unavailable(f"only BERT models with a {WEIGHTS} are supported")
    with safe_open(source / WEIGHTS, "numpy") as file:
        names = {name.removeprefix("bert."): name for name in file.keys()}  # noqa: SIM118

        def weights(name: str) -> NDArray[np.float32]:
            return np.asarray(file.get_tensor(names[name]), np.float32)

        (target / "encoder.onnx").write_bytes(encoder(weights, config))
        _save_words(weights("embeddings.word_embeddings.weight"), target)
        positions = weights("embeddings.position_embeddings.weight")
        positions = positions + weights("embeddings.token_type_embeddings.weight")[0]
    window = _read_json(source / LIMITS).get("max_seq_length", len(positions))
    np.save(target / "positions.npy", positions[:window])
    tokenizer = SENTENCEPIECE if (source / SENTENCEPIECE).exists() else TOKENIZER
    shutil.copyfile(source / tokenizer, target / tokenizer)
    first_token = _read_json(source / POOLING).get("pooling_mode_cls_token", False)
    (target / "model.json").write_text(json.dumps({"pools_first_token": first_token}))


def _save_words(table: NDArray[np.float32], target: Path) -> None:
    scales = np.maximum(table.max(axis=1), -table.min(axis=1)).clip(1e-9)[:, None] / 127
    np.save(target / "scales.npy", scales)
    with (target / "words.int8").open("wb") as file:
        for start in range(0, len(table), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            file.write(np.round(table[rows] / scales[rows]).astype(np.int8).tobytes())


def _read_json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}
