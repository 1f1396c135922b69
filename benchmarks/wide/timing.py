"""Times the cases, and prints them worst first."""

import statistics
from collections.abc import Callable, Mapping
from typing import NamedTuple

from benchmarks.harness import print_table, timed
from benchmarks.processor import processor_seconds
from benchmarks.wide.browser import until_usable
from benchmarks.wide.cases import Case, subject_of
from benchmarks.wide.interfaces import CommandLine, Http, Mcp, Pages
from benchmarks.wide.stage import Inputs, Stage
from wakeline.interfaces.mcp.tools import TOOLS

TARGET_MS = 100
Interface = Callable[[str, Inputs], None]


class Timing(NamedTuple):
    """In milliseconds. The first call stands apart, since it loads what the others find loaded."""

    median: float
    processor: float  # the daemon's and its workers', in the mean
    first: float


def measure(stage: Stage, interface: Interface, name: str, case: Case, calls: int) -> Timing:
    daemon, waits, work = stage.daemon, [], []
    for _ in range(calls):
        inputs = case(stage)
        # Nothing settles during a pause, and `revert` takes back only the last change.
        if subject_of(name) not in ("pause", "resume", "revert"):
            daemon.call("resume")
            daemon.call("add", text=stage.sentence(), pool="messages")  # no cache stays valid
            daemon.settle()
        before = processor_seconds(daemon.process.pid)
        waits.append(timed(interface, subject_of(name), inputs) * 1000)
        work.append((processor_seconds(daemon.process.pid) - before) * 1000)
    return Timing(_typical(waits), statistics.mean(work[1:] or work), waits[0])


def _typical(waits: list[float]) -> float:
    return statistics.median(waits[1:] or waits)


def report_operations(stage: Stage, cases: Mapping[str, Case], calls: int) -> None:
    http, cli, rows = Http(stage.daemon), CommandLine(stage.daemon), []
    with Mcp.of(stage.daemon) as mcp:
        for name, case in cases.items():
            direct = measure(stage, http, name, case, calls)
            typed = measure(stage, cli, name, case, calls).median
            is_tool = subject_of(name) in TOOLS
            as_tool = measure(stage, mcp, name, case, calls).median if is_tool else None
            rows.append((name, *direct, typed, as_tool, _verdict(direct)))
    header = "Operation, ms", "HTTP", "Daemon CPU", "First call", "CLI", "MCP", f"{TARGET_MS} ms"
    print_table(header, _worst_first(rows))


def report_pages(stage: Stage, cases: Mapping[str, Case], calls: int) -> None:
    pages = Pages(stage.daemon)
    timings = {name: measure(stage, pages, name, case, calls) for name, case in cases.items()}
    usable = {name: _typical(waits) for name, waits in until_usable(stage, cases, calls).items()}
    rows = [(name, *it, usable.get(name), _verdict(it)) for name, it in timings.items()]
    header = "Page, ms", "Served", "Daemon CPU", "First visit", "In Chromium", f"{TARGET_MS} ms"
    print_table(header, _worst_first(rows))


def report_bulk(stage: Stage, cases: Mapping[str, Case]) -> None:
    interfaces, rows = (Http(stage.daemon), CommandLine(stage.daemon)), []
    for name, case in cases.items():
        direct, typed = (measure(stage, each, name, case, calls=1) for each in interfaces)
        rows.append((name, direct.median / 1000, direct.processor / 1000, typed.median / 1000))
    print_table(("Bulk operation, s", "HTTP", "Daemon CPU", "CLI"), _worst_first(rows))


def _verdict(timing: Timing) -> str:
    return "met" if timing.median <= TARGET_MS else "missed"


def _worst_first(rows: list[tuple]) -> list[tuple]:
    return sorted(rows, key=lambda row: row[1], reverse=True)
