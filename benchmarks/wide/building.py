"""Lives a Life into a home, through the product's own intake and rules. Only vectors are planted.

Every stage goes on from where it stopped, and a finished home is left as it is.
"""

import sys
from collections import defaultdict
from datetime import datetime
from unittest import mock

from benchmarks.harness import Daemon
from benchmarks.search.synthetic import SENTENCES, Corpus
from benchmarks.wide.interfaces import Mcp, Pages
from benchmarks.wide.life import PASSIVE, PROJECTS_AT_ONCE, Life
from tests.answers import world
from wakeline.core import clock
from wakeline.interfaces.daemon.wiring import open_memory
from wakeline.operations.memory import Memory
from wakeline.store import named_values, vectors

BATCH = 2_000
LIVED, PLANTED = "benchmark_lived", "benchmark_planted"
ITEMS_PER_NOTE, ITEMS_PER_TODO, ITEMS_PER_FACT, ITEMS_PER_QUESTION = 400, 1_000, 1_000, 2_000


def build(daemon: Daemon, corpus: Corpus, size: int) -> Life:
    """The daemon is stopped before and after."""
    began, finished = daemon.folder / f"began-{size}", daemon.folder / "finished"
    if not began.exists():
        if daemon.home.path.exists():
            raise SystemExit(f"{daemon.folder} holds another memory. Choose an empty folder.")
        daemon.folder.mkdir(parents=True, exist_ok=True)
        began.write_text(clock.now().isoformat())
    life = Life(corpus, size, datetime.fromisoformat(began.read_text()))
    if not finished.exists():
        with (
            mock.patch.dict("os.environ", daemon.environment),
            open_memory(daemon.home, reopen=mock.Mock()) as memory,
        ):
            _observe(memory, life)
            _plant(memory, corpus)
        daemon.start()
        _use(daemon, life)
        daemon.stop()
        finished.touch()
    return life


def _observe(memory: Memory, life: Life) -> None:
    with memory.store.read() as db:
        lived = named_values.get(db, LIVED)
    for first in range(lived, life.size, BATCH):
        by_source = defaultdict(list)
        for number in range(first, stop := min(first + BATCH, life.size)):
            source, observation = life.observation(number)
            by_source[source].append(observation)
        for age in range(PROJECTS_AT_ONCE):
            manifest = {"pyproject.toml": '[project]\ndependencies = ["httpx", "pytest"]'}
            name = life.project(first, age)
            by_source["files"] += world.project(name, f"The {name} service.", "Python", manifest)
        with memory.store.write() as db:
            for source, observations in by_source.items():
                memory.intake.take(source, observations, passive=source in PASSIVE)
            named_values.put(db, LIVED, stop)
        for job in memory.knowledge.jobs:
            while job.step():
                pass
        print(f"\r{stop:,} of {life.size:,} items", end="", file=sys.stderr, flush=True)
    print(file=sys.stderr)


def _plant(memory: Memory, corpus: Corpus) -> None:
    """Each passage gets the vector of two real sentences, though not of its own words."""
    embedder = memory.search.embedder
    embedder.wait()
    of_sentences = embedder.embed(corpus.sentences)
    with memory.store.write() as db:
        if not named_values.get(db, PLANTED):
            vectors.reset(db, embedder.identity)
            digests = [it for (it,) in db.execute("SELECT DISTINCT digest FROM passages")]
            for first in range(0, len(digests), BATCH):
                some = digests[first : first + BATCH]
                made = corpus.vectors(of_sentences, [each % SENTENCES**2 for each in some])
                vectors.put(db, dict(zip(some, map(bytes, vectors.quantise(made)), strict=True)))
            named_values.put(db, PLANTED, True)


def _use(daemon: Daemon, life: Life) -> None:
    """What the user wrote, decided and asked."""
    sentences, words = life.corpus.sentences, life.words
    for number in range(life.size // ITEMS_PER_NOTE):
        text = f"{sentences[number % SENTENCES]}\n\nSee [[note {number // 2}]]."
        daemon.call("note write", path=f"folder {number % 12}/note {number}.md", text=text)
    for number in range(todos := life.size // ITEMS_PER_TODO):
        text = f"Order the {words[number % len(words)]} for room {number}"
        todo = daemon.call("todo add", text=text, due=f"in {number % 30 + 1} days")
        if number < todos - 30:
            daemon.call("todo done", id=todo["id"])
    for number in range(life.size // ITEMS_PER_FACT):
        daemon.call("remember", key=f"{words[number % len(words)]} host", value=f"h{number}.test")
    for question in life.corpus.questions[: life.size // ITEMS_PER_QUESTION]:
        daemon.call("ask", question=question, new_session=True)
    with Mcp.of(daemon):  # a daemon loads ahead of time what its user has used before
        Pages(daemon)
    daemon.settle()
