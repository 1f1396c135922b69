"""What the daemon costs apart from any call: start-up, memory, disk and processor at rest."""

import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.harness import timed
from benchmarks.processor import processor_seconds
from benchmarks.wide.stage import Stage

WARMING_SECONDS = 5  # the daemon rehearses some questions soon after it starts
Row = tuple[str, float]


def starting(stage: Stage) -> Iterator[Row]:
    daemon = stage.daemon
    daemon.stop()
    listening = timed(daemon.start)
    yield "Start-up until it listens, s", listening
    searched = listening + timed(daemon.call, "search", query=stage.question())
    yield "Start-up until a search is answered, s", searched
    yield "Start-up until nothing is pending, s", searched + timed(daemon.settle)
    yield "Processor time of all that, s", processor_seconds(daemon.process.pid)
    time.sleep(WARMING_SECONDS)
    yield "Resident after start-up, MB", daemon.resident_megabytes()
    yield "Store on disk, MB", daemon.disk_megabytes()
    nothing = min(timed(subprocess.run, [sys.executable, "-c", ""]) for _ in range(5))
    yield "Python doing nothing, ms", nothing * 1000


def resting(stage: Stage, seconds: float) -> Iterator[Row]:
    daemon = stage.daemon
    daemon.call("resume")
    daemon.settle()
    before = processor_seconds(daemon.process.pid)
    time.sleep(seconds)
    yield "At rest, % of a core", (processor_seconds(daemon.process.pid) - before) / seconds * 100
    yield "Resident after the interactive cases, MB", daemon.own_megabytes()
    yield "The same with its workers, MB", daemon.resident_megabytes()
