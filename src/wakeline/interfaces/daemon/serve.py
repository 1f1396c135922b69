"""Runs the daemon in the foreground."""

import contextlib
import gc
import json
import logging
import os
import pkgutil
import secrets
import signal
import socket
import sys
import threading
from collections.abc import Iterator

from wakeline.core import faults
from wakeline.core.errors import StoreError
from wakeline.core.home.build import current_build
from wakeline.core.home.lock import owning
from wakeline.core.home.paths import Home, write_private
from wakeline.core.workers.resources import forbid_core_files, share_heap
from wakeline.interfaces.daemon.keeper import Keeper
from wakeline.interfaces.daemon.server import Server
from wakeline.operations.memory import Memory
from wakeline.store import activity

# Each time a request's thread lets go of the interpreter, it waits this long behind a busy one.
SWITCH_SECONDS = 0.0002
WARM_UP_AFTER_SECONDS = 2  # the call that started the daemon comes first
DIED = "The daemon hit a bug; daemon.log in its home has the place."  # a client shows the last line


def serve(home: Home) -> None:
    os.umask(0o077)
    forbid_core_files()
    share_heap()
    set_up_logging()
    sys.setswitchinterval(SWITCH_SECONDS)
    home.create()
    with owning(home), Keeper(home) as keeper, _marked_as_running(home), _listen(home) as listener:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(32)
        server = Server(keeper, port, token, is_homeless=lambda: not home.lock.exists())
        # uvicorn raises the signal again once it has stopped, which must not skip the clean-up.
        signal.signal(signal.SIGTERM, server.stop)
        signal.signal(signal.SIGINT, server.stop)
        gc.freeze()
        gc.enable()  # the `serve` command turned it off for the imports
        _record(keeper.memory(), "started")
        address = {"pid": os.getpid(), "url": f"http://127.0.0.1:{port}", "token": token}
        with keeper.memory().store.reserve.lent():
            write_private(home.port, str(port))
            write_private(home.address, json.dumps(address | {"build": current_build()}))
        try:
            with _warming(keeper):
                server.run([listener])
        finally:
            home.address.unlink(missing_ok=True)
            _record(keeper.memory(), "stopped")


@contextlib.contextmanager
def _warming(keeper: Keeper) -> Iterator[None]:
    def warm_up() -> None:  # even its imports can wait
        pkgutil.resolve_name("wakeline.interfaces.daemon.warming:warm_up")(keeper.memory())

    timer = threading.Timer(WARM_UP_AFTER_SECONDS, warm_up)
    timer.name, timer.daemon = "warming", True
    if os.environ.get("WAKELINE_WARM_UP") != "off":
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


@contextlib.contextmanager
def _marked_as_running(home: Home) -> Iterator[None]:
    mark = home.running_mark
    with contextlib.suppress(OSError):  # a full disk must not keep the daemon from starting
        mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        mark.touch()
    try:
        yield
    finally:
        if home.store.exists():
            mark.unlink(missing_ok=True)


def _listen(home: Home) -> socket.socket:
    """On last time's port if it is free, so that bookmarks keep working."""
    # Without IPPROTO_TCP asyncio leaves Nagle's algorithm on, and each request stalls for 40 ms.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    reuse = getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR)
    listener.setsockopt(socket.SOL_SOCKET, reuse, 1)
    try:
        listener.bind(("127.0.0.1", int(home.port.read_text())))
    except (OSError, ValueError, OverflowError):
        listener.bind(("127.0.0.1", 0))
    listener.listen(socket.SOMAXCONN)
    return listener


def _record(memory: Memory, event: str) -> None:
    with contextlib.suppress(StoreError), memory.store.write() as db:
        activity.record(db, "daemon", event)


class ContentFree(logging.Formatter):
    """The log holds only Wakeline's own lines, and never an error's message."""

    def format(self, record: logging.LogRecord) -> str:
        line = record.getMessage() if record.name == faults.log.name else f"{record.name} warned"
        if record.exc_info and record.exc_info[1]:
            line += f": {faults.stack_of(record.exc_info[1])}"
        return f"{self.formatTime(record)} {line}"


def set_up_logging() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(ContentFree())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    threading.excepthook = lambda crash: faults.log.error("A thread died", exc_info=crash.exc_value)
    sys.unraisablehook = lambda crash: faults.log.error("Ignored", exc_info=crash.exc_value)
    sys.excepthook = lambda _, error, __: faults.log.error("%s\n%s", faults.stack_of(error), DIED)
