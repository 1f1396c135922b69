"""Chroma with its default model. This runs in Chroma's own environment, never in Wakeline's.

With a query after the folders it is a whole "Chroma script"; otherwise it serves calls on stdin.
"""

import os
import pickle
import shutil
import sys
import time
from pathlib import Path

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}

import chromadb
from chromadb.utils.embedding_functions import ONNXMiniLM_L6_V2

MODEL_FILES = "config.json special_tokens_map.json tokenizer_config.json tokenizer.json vocab.txt"
ADDED_AT_ONCE = 5_000


class Peer:
    def __init__(self, folder, model):
        _fetch(Path(model) / "onnx")
        ONNXMiniLM_L6_V2.DOWNLOAD_PATH = Path(model)
        self._model = ONNXMiniLM_L6_V2()  # one instance: the default reloads it for each call
        client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
        self._collection = client.get_or_create_collection("items", embedding_function=self._model)

    def pad(self, padded):
        """By default every text is padded to 256 tokens. The vectors are the same without."""
        self._model.tokenizer.enable_padding(length=256 if padded else None)

    def embed(self, texts):
        return [self._model([text])[0].tolist() for text in texts]

    def add(self, ids, texts, details=None, vectors=None):
        for first in range(0, len(ids), ADDED_AT_ONCE):
            part = slice(first, first + ADDED_AT_ONCE)
            self._collection.add(
                ids[part],
                documents=texts[part],
                metadatas=details and details[part],
                embeddings=vectors and [memoryview(v).cast("f").tolist() for v in vectors[part]],
            )

    def search(self, query, limit=10, where=None):
        return self._collection.query(query_texts=[query], n_results=limit, where=where)["ids"][0]


def _fetch(target):
    if not (target / "model.onnx").exists():
        from huggingface_hub import hf_hub_download

        target.mkdir(parents=True, exist_ok=True)
        for name in [*MODEL_FILES.split(), "onnx/model.onnx"]:
            shutil.copy(hf_hub_download("Xenova/all-MiniLM-L6-v2", name), target / Path(name).name)


def _serve(peer):
    while sys.stdin.buffer.peek():
        method, arguments = pickle.load(sys.stdin.buffer)
        start = time.perf_counter()
        result = getattr(peer, method)(*arguments)
        pickle.dump((result, time.perf_counter() - start), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _, folder, model, *query = sys.argv
    print(Peer(folder, model).search(*query)) if query else _serve(Peer(folder, model))
