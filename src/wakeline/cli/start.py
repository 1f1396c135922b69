"""`start`, which goes from nothing to a briefing; `serve` and `stop`."""

import argparse
import gc
import os
import sys
import time
from pathlib import Path
from typing import Any

from wakeline.cli import output
from wakeline.cli.calling import print_result
from wakeline.core.client.launcher import stop_daemon
from wakeline.core.client.session import Session
from wakeline.core.home.paths import Home
from wakeline.core.terminal import printable

# Folders are read newest first, so the briefing need not wait for the last old file.
PATIENCE_SECONDS, PATIENCE_WITH_OLD_SECONDS = 7, 3
FIRST_ITEM_SECONDS = 60  # a first start is slow where a scanner inspects each library as it loads
POLL_SECONDS = 0.1
NOT_WAITED_FOR = "embedding"


def start_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help="Folders to connect")
    parser.add_argument("--json", action="store_true", help="Print the briefing as JSON")


def start(home: Home, arguments: argparse.Namespace) -> None:
    session = Session(home)
    for folder in arguments.folders:
        session.call("source add", kind="folder", location=str(Path(folder).expanduser().resolve()))
    status = _wait_for_reading(session)
    if arguments.json:
        output.write(b"".join(session.send("brief", {})) + b"\n")
    else:
        print_result(session, "brief", {})
    for remark in _remarks(status):
        print(printable(remark), file=sys.stderr)


def _wait_for_reading(session: Session) -> Any:
    started = time.monotonic()
    while True:
        status = session.call("status")
        backlog = status["pending"] - status["jobs"].get(NOT_WAITED_FOR, 0)
        if not backlog or status["paused"] or time.monotonic() - started > _patience(status):
            output.clear_progress()
            return status
        progress = [source["progress"] for source in status["sources"] if source["progress"]]
        done, total = (sum(each[key] for each in progress) for key in ("done", "total"))
        if not any(source["reading"] for source in status["sources"]):
            done = total = 1
        output.show_progress(f"{status['observations']:,} read", done, total)
        time.sleep(POLL_SECONDS)


def _patience(status: Any) -> float:
    reading = [source["progress"] for source in status["sources"] if source["reading"]]
    if reading and not status["observations"]:
        return FIRST_ITEM_SECONDS
    only_old = reading and all(progress and progress["only_old"] for progress in reading)
    return PATIENCE_WITH_OLD_SECONDS if only_old else PATIENCE_SECONDS


def _remarks(status: Any) -> list[str]:
    sources = status["sources"]
    remarks = [f"{each['id']} failed: {each['error']}" for each in sources if each["error"]]
    if status["paused"]:
        remarks.append("Wakeline is paused, so nothing new was read. `wakeline resume` goes on.")
    elif any(source["reading"] for source in sources):
        remarks.append("Older files are still being read. `wakeline status` shows how far it is.")
    return [*remarks, *status["notices"]]


def serve(home: Home, arguments: argparse.Namespace) -> None:
    gc.disable()  # all that is imported stays, so looking for garbage in it only slows the start
    from wakeline.interfaces.daemon.serve import serve

    serve(home)
    # All is on disk. A thread that is stuck in a download or a model must not keep the process.
    sys.stderr.flush()
    os._exit(0)


def stop(home: Home, arguments: argparse.Namespace) -> None:
    print("Stopped." if stop_daemon(home) else "The daemon was not running.")
