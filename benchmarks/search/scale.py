"""Latency, start-up, memory and disk as the store grows."""

import contextlib
import copy
import statistics
import subprocess
import threading
from argparse import Namespace
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import psutil

from benchmarks.harness import Daemon, Latency, print_table, resident_megabytes, timed
from benchmarks.search import synthetic
from benchmarks.search.peers import Chroma
from benchmarks.search.synthetic import END, Corpus
from wakeline.core.home.settings import Settings
from wakeline.interfaces.daemon.serve import WARM_UP_AFTER_SECONDS
from wakeline.models.embedder import Embedder

LARGEST_FOR_CHROMA = 100_000
STEP = 10_000
IDLE_PERCENT = 5
SINCE = END - timedelta(days=90)
FILTERS = {
    "Query": ({}, None),
    "In a pool of 10%": ({"pools": ["notes"]}, {"pool": "notes"}),
    "In the last 90 days": ({"since": SINCE}, {"at": {"$gte": SINCE.timestamp()}}),
}

Row = tuple[str, float, float | None]


def scale(options: Namespace) -> None:
    print(synthetic.__doc__.partition("\n\n")[2])
    corpus, embedder = Corpus(options.data), Embedder(Settings().embedder)
    embedder.wait()
    ours, count, size = embedder.embed(corpus.sentences), 40 if options.quick else 150, 0
    with Daemon() as daemon, Chroma() as chroma:
        chroma.call("pad", False)
        theirs = np.array(chroma.call("embed", corpus.sentences), np.float32)
        daemon.settle()
        for target in options.sizes:
            peer = chroma if target <= LARGEST_FOR_CHROMA else None
            daemon.call("pause")
            seconds = 0.0
            for first in range(size, target, STEP):
                items = corpus.items(first, min(first + STEP, target))
                seconds += timed(daemon.add, items)
                if peer:
                    _give(peer, items, corpus.vectors(theirs, range(first, first + len(items))))
            rows: list[Row] = [("Added per second, paused", (target - size) / seconds, None)]
            daemon.stop()
            corpus.plant(daemon, ours)
            rows += _measure(daemon, peer, corpus.questions, count)
            _print(size := target, rows)
        daemon.call("resume")
        busy = _while_importing(daemon, corpus, size, corpus.questions[-count:])
        _print(size, [(f"Query during an import, {p}, ms", ms, None) for p, ms in busy])


def _give(chroma: Chroma, items: Sequence[dict[str, Any]], vectors: np.ndarray) -> None:
    details = [
        {"pool": i["pool"], "at": datetime.fromisoformat(i["at"]).timestamp()} for i in items
    ]
    ids, texts = [item["ref"] for item in items], [item["text"] for item in items]
    chroma.call("add", ids, texts, details, [vector.tobytes() for vector in vectors])


def _measure(daemon: Daemon, chroma: Chroma | None, questions: list[str], n: int) -> Iterator[Row]:
    started = timed(daemon.start)
    yield "Start to accepting requests, s", started, None
    yield "Start to first result, s", started + timed(daemon.call, "search", query="warm"), None
    if chroma:  # past that size the rules would need many minutes, so the daemon stays paused
        daemon.call("resume")
        daemon.settle()
    _wait_until_warm(daemon)
    for number, (name, (filters, where)) in enumerate(FILTERS.items()):
        asked = questions[number * n : (number + 1) * n]  # each once, so no cache can help
        ours = Latency.of(timed(daemon.call, "search", query=q, **filters) for q in asked)
        for label, padded in [("", True), (" (Chroma unpadded)", False)][: 1 if where else 2]:
            theirs = _chroma_latency(chroma, asked, where, padded) if chroma else (None, None)
            if chroma or padded:
                for part, *values in zip(Latency._fields, ours, theirs, strict=True):
                    yield f"{name}{label}, {part}, ms", *values
    asked = questions[len(FILTERS) * n :][:5]
    yield (
        "Whole process, ms",
        _process_ms(daemon.command("search"), asked, daemon.environment),
        chroma and _process_ms(chroma.command, asked, None),
    )
    yield (
        "Resident MB",
        daemon.resident_megabytes(),
        chroma and resident_megabytes(chroma.process.pid),
    )
    yield "Disk MB", daemon.disk_megabytes(), chroma and chroma.disk_megabytes()


def _wait_until_warm(daemon: Daemon) -> None:
    """After a start it rehearses answers for some seconds, which is no part of a query's cost."""
    process = psutil.Process(daemon.process.pid)
    while process.cpu_percent(WARM_UP_AFTER_SECONDS) > IDLE_PERCENT:
        pass


def _chroma_latency(chroma: Chroma, asked: list[str], where: Any, padded: bool) -> Latency:
    chroma.call("pad", padded)
    chroma.call("search", "warm", 10, where)
    return Latency.of(chroma.timed("search", question, 10, where) for question in asked)


def _process_ms(command: list[Any], questions: list[str], env: dict[str, str] | None) -> float:
    runs = (timed(subprocess.check_output, [*command, question], env=env) for question in questions)
    return statistics.median(runs) * 1000


def _while_importing(
    daemon: Daemon, corpus: Corpus, size: int, asked: list[str]
) -> list[tuple[str, float]]:
    with _importing(daemon, corpus, size):
        latency = Latency.of(timed(daemon.call, "search", query=question) for question in asked)
    return list(latency._asdict().items())


@contextlib.contextmanager
def _importing(daemon: Daemon, corpus: Corpus, first: int) -> Iterator[None]:
    """Another client adds without a break, and the daemon embeds what it adds."""
    other, done = copy.copy(daemon), threading.Event()
    other.connect()

    def keep_adding(start: int) -> None:
        while not done.is_set():
            other.add(corpus.items(start, start := start + 1_000))

    thread = threading.Thread(target=keep_adding, args=(first,))
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _print(size: int, rows: Sequence[Row]) -> None:
    print_table(
        (f"{size:,} items", "Wakeline", "Chroma", "Ratio"),
        [(name, ours, theirs, theirs and f"{theirs / ours:.1f}x") for name, ours, theirs in rows],
    )
