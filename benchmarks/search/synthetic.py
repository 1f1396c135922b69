"""As many distinct messages as needed, with vectors that cost nothing to make.

Embedding a million texts would take hours. So each message joins two real sentences and a rare
word, and each engine is given the sum of its own model's real vectors of the two.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from unittest import mock

import numpy as np

from benchmarks.harness import Daemon
from benchmarks.search import data
from benchmarks.search.data import Item
from wakeline.core.home.secrets import Secrets
from wakeline.language.sentences import sentences
from wakeline.search import keeping
from wakeline.store import passages, vectors
from wakeline.store.database import Store

SENTENCES = 2_000
POOLS = ["messages"] * 6 + ["documents", "browsing", "agents", "notes"]
THREAD_LENGTH = 20
END = datetime(2026, 12, 1)
MINUTES = 2 * 365 * 24 * 60


class Corpus:
    def __init__(self, folder: Path) -> None:
        everyone = data.conversations(folder)
        random = np.random.default_rng(0)
        said = {s for each in everyone for turn in each.items for s in sentences(turn["text"])}
        usable = sorted(sentence for sentence in said if 30 < len(sentence) < 250)
        self.sentences = random.permutation(usable)[:SENTENCES].tolist()
        self.questions = random.permutation(
            [q.text for e in everyone for q in e.questions]
        ).tolist()
        self._authors = sorted({turn["author"] for each in everyone for turn in each.items})
        self._pairs = random.permutation(SENTENCES**2)

    def items(self, first: int, stop: int) -> list[Item]:
        pairs = zip(*(each.tolist() for each in self._sources(np.arange(first, stop))), strict=True)
        return [self._item(number, *pair) for number, pair in enumerate(pairs, first)]

    def _sources(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.divmod(self._pairs[numbers], SENTENCES)

    def _item(self, number: int, one: int, other: int) -> Item:
        thread, turn = divmod(number, THREAD_LENGTH)
        return {
            "ref": str(number),
            "text": f"{self.sentences[one]} {self.sentences[other]} x{number * 7919 % 200_000:x}",
            "pool": POOLS[thread % len(POOLS)],
            "thread": str(thread),
            "author": self._authors[(thread // len(POOLS) + turn % 2) % len(self._authors)],
            "at": (END - timedelta(minutes=thread * 104_729 % MINUTES - turn)).isoformat(),
        }

    def vectors(self, of_sentences: np.ndarray, numbers: Sequence[int]) -> np.ndarray:
        one, other = self._sources(np.asarray(numbers))
        sums = of_sentences[one] + of_sentences[other]
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def plant(self, daemon: Daemon, of_sentences: np.ndarray) -> None:
        """Write the vectors into a stopped daemon's store, which holds these items alone."""
        with mock.patch.dict("os.environ", daemon.environment):
            store = Store(daemon.home.store, Secrets(daemon.home).store_key())
        with store.write() as db:
            held = db.execute(
                f"""SELECT digest, CAST(ref AS INTEGER) FROM passages
                    JOIN items ON seq = passages.id >> {passages.NUMBER_BITS} ORDER BY digest"""
            ).fetchall()
            for first in range(0, len(held), 10_000):
                digests, numbers = zip(*held[first : first + 10_000], strict=True)
                made = vectors.quantise(self.vectors(of_sentences, numbers))
                vectors.put(db, dict(zip(digests, map(bytes, made), strict=True)))
            index = keeping.load(db)
            while keeping.keep_one(db, index):  # as a daemon does that is not paused
                pass
        store.scrub()
        store.close()
