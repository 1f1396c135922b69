"""The engines that Wakeline is set beside."""

import os
import pickle
import re
import sqlite3
import subprocess
import tempfile
import venv
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import Stemmer

from benchmarks.search.data import Item
from wakeline.core.home.paths import models_folder
from wakeline.language.terms import STOP_WORDS

CHROMA = ["chromadb==1.5.9", "tokenizers<1"]
CHROMA_FOLDER = models_folder().parent / "benchmark-chroma"
MEMPALACE = ["mempalace==3.11.0", *CHROMA]
MEMPALACE_FOLDER = CHROMA_FOLDER.with_name("benchmark-mempalace")
CHUNK = 1_000  # characters; about what Chroma's model reads


class Chroma:
    """Timed inside its own process, so it pays for no transport."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="chroma-benchmark-")
        programs = _installed(CHROMA_FOLDER, CHROMA, "chroma")
        self.command = _chroma_script(programs, self._folder.name)
        self.seconds = 0.0  # of the last call

    def __enter__(self) -> Self:
        self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.call("pad", True)
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()
        self._folder.cleanup()

    def call(self, method: str, *arguments: Any) -> Any:
        pickle.dump((method, arguments), self.process.stdin)
        self.process.stdin.flush()
        result, self.seconds = pickle.load(self.process.stdout)
        return result

    def timed(self, method: str, *arguments: Any) -> float:
        self.call(method, *arguments)
        return self.seconds

    def disk_megabytes(self) -> float:
        return sum(file.stat().st_size for file in Path(self._folder.name).rglob("*")) / 2**20

    def load(self, items: Sequence[Item]) -> None:
        """For recall. Long texts go in as chunks, so that the model reads all of them."""
        chunks = {
            f"{at} {item['ref']}": _labelled(item, item["text"][at : at + CHUNK])
            for item in items
            for at in range(0, len(item["text"]), CHUNK)
        }
        self.call("pad", False)
        vectors = np.array(self.call("embed", list(chunks.values())), np.float32)
        self.call("add", list(chunks), list(chunks.values()), None, [v.tobytes() for v in vectors])

    def search(self, query: str) -> list[str]:
        return list(dict.fromkeys(id.partition(" ")[2] for id in self.call("search", query, 100)))


class MemPalace:
    """Its own programs, unchanged, with a home that holds Chroma's default model."""

    def __init__(self, home: Path) -> None:
        self._programs = _installed(MEMPALACE_FOLDER, MEMPALACE, "mempalace")
        # This fetches the model, which Chroma itself would take from a bucket of its own.
        subprocess.check_output([*_chroma_script(self._programs, home / "unused"), "model"])
        (models := home / ".cache/chroma/onnx_models").mkdir(parents=True)
        (models / "all-MiniLM-L6-v2").symlink_to(CHROMA_FOLDER / "model")
        self.environment = {
            "HOME": str(home),
            "PATH": os.environ["PATH"],
            "ANONYMIZED_TELEMETRY": "False",
            "ORT_DISABLE_TELEMETRY": "1",
            "HF_HUB_OFFLINE": "1",
        }
        self.server = [str(self._programs / "mempalace-mcp")]

    def command(self, *words: str) -> list[str]:
        return [str(self._programs / "mempalace"), *words]


def _installed(folder: Path, packages: list[str], program: str) -> Path:
    """The programs of a peer's own environment."""
    programs = folder / "venv/bin"
    if not (programs / program).exists():
        venv.create(programs.parent, with_pip=True)
        subprocess.run([programs / "pip", "install", "--quiet", *packages], check=True)
    return programs


def _chroma_script(programs: Path, folder: Path | str) -> list[Any]:
    script = Path(__file__).with_name("chroma_peer.py")
    return [programs / "python", "-P", script, folder, CHROMA_FOLDER / "model"]


class Bm25:
    """SQLite's FTS5 over whole items, with Snowball stems and without stop words."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._stemmers = {True: Stemmer.Stemmer("english"), False: Stemmer.Stemmer("russian")}
        self._db = sqlite3.connect(":memory:")
        self._db.execute("CREATE VIRTUAL TABLE items USING fts5(ref UNINDEXED, stems)")
        rows = [(i["ref"], " ".join(self._stems(_labelled(i, i["text"])))) for i in items]
        self._db.executemany("INSERT INTO items VALUES (?, ?)", rows)

    def _stems(self, text: str) -> list[str]:
        words = re.findall(r"[^\W_]+", text.lower())
        return [self._stemmers[w.isascii()].stemWord(w) for w in words if w not in STOP_WORDS]

    def search(self, query: str) -> list[str]:
        match = " OR ".join(f'"{stem}"' for stem in set(self._stems(query))) or '""'
        rows = self._db.execute("SELECT ref FROM items(?) ORDER BY rank LIMIT 10", (match,))
        return [ref for (ref,) in rows]


def _labelled(item: Item, text: str) -> str:
    """Peers are given the author and the title too."""
    label = item.get("author") or item.get("title")
    return f"{label}: {text}" if label else text
