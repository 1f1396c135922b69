"""Turns published Whisper weights into an 8-bit CTranslate2 model, without PyTorch."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import safe_open

PUBLISHED_FILES = ["config.json", "generation_config.json", "model.safetensors", "tokenizer.json"]

Weights = Callable[[str], NDArray[np.float32]]


def convert(source: Path, target: Path) -> None:
    config, generation, tokenizer = (
        json.loads((source / f"{name}.json").read_bytes())
        for name in ("config", "generation_config", "tokenizer")
    )
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    with safe_open(source / "model.safetensors", "numpy") as file:
        _fill(spec, lambda name: file.get_tensor(f"model.{name}").astype(np.float32))
    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.get))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _fill(spec: Any, weights: Weights) -> None:
    def linear(target: Any, *names: str) -> None:
        target.weight = np.concatenate([weights(f"{name}.weight") for name in names])
        target.bias = np.concatenate([bias(name) for name in names])

    def bias(name: str) -> NDArray[np.float32]:
        if name.endswith("k_proj"):  # keys have none
            return np.zeros(len(weights(f"{name}.weight")), np.float32)
        return weights(f"{name}.bias")

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = weights(f"{name}.weight"), weights(f"{name}.bias")

    def attention(target: Any, name: str, *fused: str) -> None:
        norm(target.layer_norm, f"{name}_layer_norm")
        for projection, parts in zip(target.linear, [*map(list, fused), ["out"]], strict=True):
            linear(projection, *(f"{name}.{part}_proj" for part in parts))

    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights(f"{side}.embed_positions.weight")
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", "qkv")
            if side == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = weights("decoder.embed_tokens.weight")
    spec.decoder.projection.weight = spec.decoder.embeddings.weight
