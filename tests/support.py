"""Two ways to use a memory in tests: inside the test's process, or as a real daemon."""

import contextlib
import functools
import gc
import json
import os
import subprocess
import sys
import time

import psutil

from wakeline.core.client.connection import find_daemon
from wakeline.core.client.launcher import stop_daemon
from wakeline.core.client.session import Session
from wakeline.core.home.build import write_built
from wakeline.core.patterns import _LazyRegex
from wakeline.interfaces.daemon.keeper import Keeper
from wakeline.operations.catalogue import catalogue
from wakeline.operations.memory import Caller
from wakeline.operations.registry import operations

SHORTEST_PAUSE, LONGEST_PAUSE = 0.02, 0.3
_catalogue = functools.cache(catalogue)


def eventually(condition, seconds=60, pause=None):
    """The first true value that `condition` returns.

    It asks ever less often, since asking takes the processor from the work that is waited for.
    Give a `pause` to catch what is true only for a moment.
    """
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, "the condition never came true"
        time.sleep(pause or min(max(waited / 5, SHORTEST_PAUSE), LONGEST_PAUSE))
    return value


def traces_of(store, word):
    """How often a word is in the decrypted file, free pages included."""
    with store.read() as db:
        content = db.serialize("main")
    assert content.startswith(b"SQLite format 3")
    return content.lower().count(word.lower().encode())


def compile_patterns():
    """All that the modules imported so far have put off."""
    return [it._compiled for it in gc.get_objects() if type(it) is _LazyRegex]


class Client:
    """`call("todo add", text=…)` gives what HTTP would, and raises a refusal as its error."""

    def settle(self, seconds=240):
        eventually(lambda: self.call("status")["pending"] == 0, seconds)

    def add(self, text, **details):
        return self.call("add", items=[{"text": text, **details}])["ids"][0]

    def search(self, query, **inputs):
        return self.call("search", query=query, **inputs)["hits"]

    def connect(self, kind, location=None, **inputs):
        location = location and str(location)
        id = self.call("source add", kind=kind, location=location, **inputs)["id"]
        self.settle()
        return id


class InProcess(Client):
    def __init__(self, home):
        self.home = home
        self.open()

    def open(self):
        self._keeper = Keeper(self.home)

    @property
    def memory(self):
        return self._keeper.memory()

    def close(self):
        self._keeper.close()

    def restart(self):
        self.close()
        self.open()

    def call(self, name, /, as_agent=None, **inputs):
        operation = operations()[name]
        body = json.dumps(inputs, default=str).encode()
        result = operation.run(self.memory, Caller(agent=as_agent), body)
        list(operation.render(result))  # so that every test also proves the rendering runs
        return json.loads(operation.output.dump_json(result, by_alias=True))

    def observe(self, *observations, source="test", passive=False):
        """Store Observations as a Collector would."""
        return self.memory.intake.take(source, observations, passive).ids


class Daemon(Client):
    """Starts at the first call, as it does for a user."""

    def __init__(self, home):
        self.home = home

    @property
    def address(self):
        self.call("status")
        return find_daemon(self.home)

    def call(self, name, /, as_agent=None, **inputs):
        return Session(self.home, as_agent).call(name, **inputs)

    def cli(self, *words, stdin="", env=None, cwd=None):
        if self.home.store.exists() and not self.home.catalogue.exists():
            with contextlib.suppress(OSError):  # as a daemon's warm-up would have
                write_built(self.home.catalogue, _catalogue())
        return subprocess.run(
            [sys.executable, "-m", "wakeline", *map(str, words)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=cwd,
            env=os.environ | {"WAKELINE_HOME": str(self.home.path)} | (env or {}),
        )

    def kill(self):
        psutil.Process(self.address.pid).kill()
        eventually(lambda: find_daemon(self.home) is None)

    def close(self):
        stop_daemon(self.home)

    restart = close
