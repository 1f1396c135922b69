"""A real daemon in a home of its own, called over keep-alive HTTP."""

import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import urlsplit

import psutil

from wakeline.core.home.paths import Home, models_folder

ITEMS_PER_REQUEST = 1_000
MEGABYTE = 2**20


class Daemon:
    """`with Daemon() as daemon: daemon.call("search", query="kiln")`.

    It leaves nothing behind, unless it is given a folder in which to keep its home and key.
    """

    def __init__(self, kept_in: Path | None = None) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="wakeline-benchmark-")
        self.scratch = Path(self._folder.name)
        self.folder = kept_in or self.scratch
        self.home = Home(self.folder / "home")
        self.environment = os.environ | {
            "WAKELINE_HOME": str(self.home.path),
            "WAKELINE_MODELS": str(models_folder()),
            "XDG_CONFIG_HOME": str(self.folder / "config"),
            "WAKELINE_GENTLE": "off",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._folder.cleanup()

    def start(self) -> None:
        self.home.address.unlink(missing_ok=True)  # a kept home may hold one from a crash
        self.process = subprocess.Popen(self.command("serve"), env=self.environment)
        while not self.home.address.exists():
            if self.process.poll() is not None:
                raise RuntimeError("The daemon did not start.")
            time.sleep(0.005)
        self.connect()

    def connect(self) -> None:
        """A connection serves one thread. For another, call this on a `copy.copy`."""
        address = json.loads(self.home.address.read_text())
        self._connection = http.client.HTTPConnection(urlsplit(address["url"]).netloc)
        self._headers = {
            "Authorization": f"Bearer {address['token']}",
            "Content-Type": "application/json",
        }

    def stop(self) -> None:
        self._connection.close()
        self.process.terminate()
        self.process.wait()

    def command(self, *words: str) -> list[str]:
        """The command line as installed. Run it with `env=daemon.environment`."""
        return [str(Path(sys.executable).with_name("wakeline")), *words]

    def call(self, operation: str, /, **inputs: Any) -> Any:
        body = json.dumps(inputs, default=str).encode()
        self._connection.request("POST", "/api/" + operation.replace(" ", "/"), body, self._headers)
        response = self._connection.getresponse()
        result = json.load(response)
        if response.status != 200:
            raise RuntimeError(f"{operation}: {result['error']['message']}")
        return result

    def add(self, items: Sequence[dict[str, Any]]) -> None:
        for first in range(0, len(items), ITEMS_PER_REQUEST):
            self.call("add", items=items[first : first + ITEMS_PER_REQUEST])

    def settle(self, job: str | None = None) -> None:
        """Wait until nothing is pending, or nothing of one background job."""
        while True:
            status = self.call("status")
            if not (status["jobs"][job] if job else status["pending"]):
                return
            time.sleep(0.05)

    def resident_megabytes(self) -> float:
        return resident_megabytes(self.process.pid)

    def own_megabytes(self) -> float:
        """Without its workers."""
        return psutil.Process(self.process.pid).memory_info().rss / MEGABYTE

    def disk_megabytes(self) -> float:
        return sum(file.stat().st_size for file in self.home.path.glob("memory.db*")) / MEGABYTE


class Latency(NamedTuple):
    """In milliseconds."""

    p50: float
    p95: float

    @classmethod
    def of(cls, seconds: Iterable[float]) -> Self:
        cuts = statistics.quantiles(seconds, n=20, method="inclusive")
        return cls(cuts[9] * 1000, cuts[18] * 1000)


def timed(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> float:
    """How many seconds one call takes."""
    start = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - start


def resident_megabytes(pid: int) -> float:
    """Of a process and all its children."""
    process = psutil.Process(pid)
    family = [process, *process.children(recursive=True)]
    return sum(member.memory_info().rss for member in family) / MEGABYTE


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """As Markdown, ready for the docs."""
    for row in chain((header, ["---"] * len(header)), rows):
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)
    print(flush=True)


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value > 1 else f"{value:.3f}"
