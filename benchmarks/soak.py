"""Resident memory over time, with every Collector fed and someone asking. Linux only.

It needs Xvfb, openbox, xterm, xdotool and PulseAudio, and touches no real screen or microphone.
"""

import argparse
import contextlib
import json
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Iterator
from itertools import count, tee
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.harness import MEGABYTE, Daemon, print_table
from benchmarks.processor import processor_seconds
from benchmarks.search.synthetic import Corpus
from tests.plugins.stand_ins import GitHub
from tests.sources import samples
from tests.sources.calendar.samples import calendar, event
from tests.sources.capture.desk import Desk
from tests.sources.capture.studio import Studio, save, speak
from tests.sources.folder.repos import Repo, write
from wakeline.core.clock import now
from wakeline.models.speech import RATE

TURN_SECONDS, LOOK_SECONDS = 15, 1.5
SAMPLES = 24
# Of each ten minutes, two have talk and one has questions. So the models both come and leave.
CYCLE_TURNS, TALKING, ASKING = 40, range(8), range(12, 16)
RECORDINGS, FILES = 6, 40
SINKS = ("room", "speakers")


class Sample(NamedTuple):
    minute: float
    items: int
    daemon: float
    workers: float
    workers_peak: float
    reader_peak: float
    threads: int
    open_files: int
    percent_of_a_core: float


HEADER = (
    *("Minute", "Items", "Daemon, MB", "Workers, MB", "Workers at most", "Reader at most"),
    *("Threads", "Open files", "% of a core"),
)


class Workday:
    """Someone who types, commits, browses and searches in every turn, and talks or asks in some."""

    def __init__(self, daemon: Daemon, corpus: Corpus, desk: Desk, studio: Studio) -> None:
        self._daemon, self._corpus, self._desk, self._studio = daemon, corpus, desk, studio
        folder = daemon.scratch
        self._repo = Repo(folder / "code/kiln")
        self._places = {
            "folder": folder / "code",
            "terminal": samples.shell(folder, 10),
            "agents": samples.transcript(folder / "agents/kiln", 10).parents[1],
            "browser": samples.firefox(folder, 10),
            "calendar": write(folder / "calendar.ics", calendar()),
        }
        spoken = enumerate(" ".join(corpus.sentences[n:20:RECORDINGS]) for n in range(RECORDINGS))
        self._recordings = [
            save(folder / f"{n}.wav", speak(words)[: (TURN_SECONDS - 2) * RATE])
            for n, words in spoken
        ]
        self._players: dict[str, subprocess.Popen[bytes]] = {}
        for title in ("editor", "shell"):
            desk.terminal(title)

    def connect(self, github: GitHub) -> None:
        for kind, place in self._places.items():
            self._daemon.call("source add", kind=kind, location=place)
        self._daemon.call("source add", kind="github", location=github.url, secret=github.token)
        for kind in ("screen", "screen-time", "microphone", "system-audio"):
            self._daemon.call("source add", kind=kind)

    def turn(self, number: int) -> None:
        words = self._corpus.items(number, number + 1)[0]["text"]
        self._desk.focus(("editor", "shell")[number // 3 % 2])
        self._desk.do("type", "--delay", 1, "--", words + "\n")
        for offset, sink in enumerate(SINKS if number % CYCLE_TURNS in TALKING else ()):
            if sink not in self._players or self._players[sink].poll() is not None:
                recording = self._recordings[(number + offset * RECORDINGS // 2) % RECORDINGS]
                self._players[sink] = self._studio.play(sink, recording)
        self._leave_traces(number, words)
        question = self._corpus.questions[number % len(self._corpus.questions)]
        self._daemon.call("note write", path=f"{number % FILES}.md", text=words)
        self._daemon.call("search", query=question)
        self._daemon.call("brief")
        if number % CYCLE_TURNS in ASKING:
            self._daemon.call("ask", question=question)

    def _leave_traces(self, number: int, words: str) -> None:
        places, moment = self._places, now()
        self._repo.commit(words, {f"part{number % FILES}.py": f"# {words}\n"})
        write(places["calendar"], calendar(event(number, f"DTSTART:{moment:%Y%m%dT%H%M%S}")))
        with places["terminal"].open("a") as history:
            print(f": {moment.timestamp():.0f}:0;make part{number}", file=history)
        turn = {"type": "user", "uuid": f"t{number}", "timestamp": moment.isoformat()}
        with (places["agents"] / "kiln/session.jsonl").open("a") as transcript:
            print(json.dumps(turn | {"message": {"content": words}}), file=transcript)
        with contextlib.closing(sqlite3.connect(places["browser"])) as db, db:
            page = (f"https://kiln.example/{number}", words)
            place = db.execute("INSERT INTO moz_places VALUES (NULL, ?, ?)", page).lastrowid
            visit = (place, int(moment.timestamp() * 10**6))
            db.execute("INSERT INTO moz_historyvisits VALUES (NULL, ?, ?)", visit)


def children_megabytes(daemon: psutil.Process) -> tuple[float, float]:
    """Of the workers with the programs that they run, and apart, of the reader of answers."""
    workers = reader = 0.0
    for child in daemon.children(recursive=True):
        with contextlib.suppress(psutil.Error):  # it has just ended
            megabytes = child.memory_info().rss / MEGABYTE
            if "urgent" in child.cmdline():
                reader += megabytes
            else:
                workers += megabytes
    return workers, reader


def soak(daemon: Daemon, workday: Workday, minutes: float) -> Iterator[Sample]:
    began, turns, process = time.monotonic(), count(), psutil.Process(daemon.process.pid)
    for step in range(1, SAMPLES + 1):
        since, spent, sizes = time.monotonic(), processor_seconds(process.pid), []
        while not sizes or time.monotonic() - began < minutes * 60 * step / SAMPLES:
            due = time.monotonic() + TURN_SECONDS
            workday.turn(next(turns))
            sizes.append(children_megabytes(process))
            while time.monotonic() < due:
                time.sleep(LOOK_SECONDS)
                sizes.append(children_megabytes(process))
        status = daemon.call("status")
        for source in status["sources"]:
            if source["state"] != "running":
                print(f"A source is not running: {source}", flush=True)
        workers, reader = zip(*sizes, strict=True)
        yield Sample(
            (time.monotonic() - began) / 60,
            status["observations"],
            daemon.own_megabytes(),
            statistics.mean(workers),
            max(workers),
            max(reader),
            process.num_threads(),
            process.num_fds(),
            100 * (processor_seconds(process.pid) - spent) / (time.monotonic() - since),
        )


def report(daemon: Daemon, samples: Iterator[Sample]) -> None:
    printed, kept = tee(samples)
    print_table(HEADER, printed)
    sampled = list(kept)
    minutes, _, own, workers, *_ = zip(*sampled[SAMPLES // 2 :], strict=True)
    slopes = [statistics.linear_regression(minutes, each).slope for each in (own, workers)]
    print_table(("In the second half", "Daemon", "Workers"), [("MB a minute", *slopes)])
    pools = daemon.call("tree")["pools"]
    print_table(("Pool", "Items"), [(pool["name"], pool["count"]) for pool in pools])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds conversations/locomo.json")
    parser.add_argument("--minutes", type=float, default=8)
    options = parser.parse_args()
    daemon = Daemon()
    with (
        contextlib.closing(Desk(daemon.scratch)) as desk,
        contextlib.closing(Studio(daemon.scratch)) as studio,
        GitHub() as github,
    ):
        daemon.environment |= studio.variables | {
            "DISPLAY": desk.display,
            "WAYLAND_DISPLAY": "",
            "XDG_SESSION_TYPE": "x11",
            "DBUS_SYSTEM_BUS_ADDRESS": desk.env["DBUS_SYSTEM_BUS_ADDRESS"],
        }
        workday = Workday(daemon, Corpus(options.data), desk, studio)
        with daemon:
            workday.connect(github)
            report(daemon, soak(daemon, workday, options.minutes))


if __name__ == "__main__":
    main()
