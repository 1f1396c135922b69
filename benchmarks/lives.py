"""Real memories with graded questions, opened in this process."""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from unittest import mock

import numpy as np

from wakeline.core import clock
from wakeline.core.home.paths import Home, models_folder
from wakeline.core.home.settings import SettingsFile
from wakeline.interfaces.daemon.wiring import open_memory
from wakeline.models.transformer import Vectors
from wakeline.operations.memory import USER, Memory
from wakeline.operations.registry import operations

LEAD = 400  # characters of an answer that a person reads before judging it


@dataclass(frozen=True)
class Question:
    text: str
    kind: str
    must: list[str]  # patterns that an answer holds; none if the memory cannot answer

    def is_answered_in(self, text: str) -> bool:
        text = re.sub(r"\[[a-z0-9]{12}\]", "", text)  # an id may hold any digits
        return bool(self.must) and all(re.search(each, text, re.IGNORECASE) for each in self.must)


@dataclass(frozen=True)
class Life:
    asked: Path  # holds questions.jsonl
    built: Path  # holds life.json (`now` and `zone`), the home `memory`, and `user` with its key

    @property
    def name(self) -> str:
        return self.asked.name

    @property
    def questions(self) -> list[Question]:
        rows = map(json.loads, (self.asked / "questions.jsonl").read_text().splitlines())
        return [Question(row["question"], row["kind"], row["must"]) for row in rows]

    @contextlib.contextmanager
    def opened(self, settings: Mapping[str, object] = {}) -> Iterator[Memory]:
        """A copy, so that the questions of one run teach the next nothing."""
        with tempfile.TemporaryDirectory() as folder:
            home = Home(shutil.copytree(self.built / "memory", Path(folder, "memory")))
            SettingsFile(home.settings).update(settings)
            with self.living_in(home) as memory:
                yield memory

    @contextlib.contextmanager
    def living_in(self, home: Home) -> Iterator[Memory]:
        """On the day on which its data ends, with no background work."""
        card = json.loads((self.built / "life.json").read_text())
        environment = {name: value for name, value in os.environ.items() if "XDG_" not in name}
        environment |= {"HOME": str(self.built / "user"), "TZ": card["zone"]}
        environment |= {"WAKELINE_MODELS": str(models_folder())}
        with mock.patch.dict(os.environ, environment, clear=True):
            time.tzset()
            now = datetime.fromisoformat(card["now"]).astimezone()
            with (
                mock.patch.object(clock, "now", lambda: now),
                open_memory(home, reopen=lambda: memory) as memory,
            ):
                yield memory


def household(folder: Path) -> Life:
    """Build the invented life in this folder."""
    life = Life(folder, folder)
    story = tomllib.loads(Path(__file__).with_name("data").joinpath("household.toml").read_text())
    (folder / "user").mkdir(parents=True, exist_ok=True)
    (folder / "life.json").write_text(json.dumps({"now": story["now"], "zone": "UTC"}))
    rows = (
        {"question": text, "kind": "value" if must else "none", "must": must}
        for text, *must in story["questions"]
    )
    (folder / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with life.living_in(Home(folder / "memory")) as memory:
        items = [
            {"text": text, "ref": f"item {number}"}
            | {"at": (clock.now() - timedelta(days=days, minutes=-number)).isoformat()}
            | ({"author": author, "thread": thread} if thread else {"pool": "notes"})
            for number, (days, author, thread, text) in enumerate(story["items"])
        ]
        operations()["add"].run(memory, USER, json.dumps({"items": items}).encode())
        while any(job.step() for job in memory.search.jobs):
            pass
    return life


class Scores(MutableMapping[bytes, Vectors]):
    """The models' results, kept in a file from run to run."""

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._db.executescript(
            """PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
            CREATE TABLE IF NOT EXISTS scores (key PRIMARY KEY, value) WITHOUT ROWID"""
        )

    def keeping(self, similarity: Callable[[str, str], float]) -> Callable[[str, str], float]:
        def kept(one: str, other: str) -> float:
            if (key := f"{one}\0{other}".encode()) not in self:
                self[key] = np.array([similarity(one, other)], np.float32)
            return float(self[key][0])

        return kept

    def __getitem__(self, key: bytes) -> Vectors:
        for (value,) in self._db.execute("SELECT value FROM scores WHERE key = ?", (key,)):
            return np.frombuffer(value, np.float32)
        raise KeyError(key)

    def __setitem__(self, key: bytes, value: Vectors) -> None:
        self._db.execute("REPLACE INTO scores VALUES (?, ?)", (key, value.tobytes()))

    def __delitem__(self, key: bytes) -> None:
        self._db.execute("DELETE FROM scores WHERE key = ?", (key,))

    def __iter__(self) -> Iterator[bytes]:
        return iter(())

    def __len__(self) -> int:
        return 0  # so that the reader never thinks it full
