"""A real daemon that is cheap to start, and that no client restarts behind a test's back."""

import contextlib
import json
import multiprocessing
import os
import time

from tests.support import Client, eventually
from wakeline.core.client.connection import find_daemon, read_response, request
from wakeline.core.errors import Unavailable
from wakeline.core.home.secrets import Secrets
from wakeline.interfaces.daemon.serve import serve
from wakeline.lifecycle.archive import age
from wakeline.store import migrate
from wakeline.store.database import Store

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["tests.system.preloaded"])


def _serve(home, environment, prepare):
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    home.create()
    os.dup2(os.open(home.log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
    if prepare:
        prepare()
    serve(home)
    os._exit(0)


def opened(home):
    """The store itself, beside its daemon or after it."""
    return contextlib.closing(Store(home.store, Secrets(home).store_key()))


def use_migrations(folder):
    migrate.MIGRATIONS = folder


def use_cheap_passphrases():
    age.WORK_FACTOR = 2


class Forked(Client):
    def __init__(self, home, prepare=None):
        """`prepare` runs in the new process, before it serves."""
        self.home = home
        self.process = FORKS.Process(target=_serve, args=(home, dict(os.environ), prepare))
        self.process.start()
        self._address = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.join()

    @property
    def address(self):
        def started():
            if not self.process.is_alive():
                raise Unavailable(f"The daemon ended. {self.home.log.read_text()}")
            address = find_daemon(self.home)
            return address and address.pid == self.process.pid and address

        self._address = self._address or eventually(started, pause=0.02)
        return self._address

    def call(self, name, /, **inputs):
        path, body = f"/api/{name.replace(' ', '/')}", json.dumps(inputs, default=str).encode()
        return json.loads(b"".join(read_response(request(self.address, path, {}, body))))

    def count(self):
        return self.call("status")["observations"]

    def faults(self):
        return [fault for check in self.call("doctor")["checks"] for fault in check["faults"]]
