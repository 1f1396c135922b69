"""A zip for a bug report. It is built from a list of what is safe, never by filtering."""

import contextlib
import json
import platform
import re
import zipfile
from importlib import metadata
from typing import Any

import wakeline
from wakeline.core.errors import StoreError
from wakeline.core.home.paths import replacing
from wakeline.core.patterns import lazy_regex
from wakeline.operations.doctor import check_all
from wakeline.operations.inputs import AbsolutePath
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.outputs import WritesFile, Written, render_written, writable
from wakeline.operations.registry import operation
from wakeline.store import activity, health

ACTIVITY_ENTRIES = 2_000
# The lines of a logged stack: an error's type, then `folder/file.py:line function`.
STACK_LINE = lazy_regex(
    r"^[\d :,-]+ [A-Z]\w*(?:Error|Exception)$|^  \w+/\w+\.py:\d+ [\w<>]+$", re.M
)


class Diagnostics(WritesFile):
    path: AbsolutePath
    """The zip file to write"""


@operation("diagnostics", render=render_written, streams=True, positional=["path"])
def diagnostics(memory: Memory, caller: Caller, request: Diagnostics) -> Written:
    """Write a zip of versions, counts and states, with no content, title, path or address."""
    path = writable(memory, request.path, request.replace, b"diagnostics.json")
    log = memory.home.log.read_text(errors="replace") if memory.home.log.exists() else ""
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("diagnostics.json", json.dumps(_facts(memory), indent=1, default=str))
        archive.writestr("stacks.txt", "\n".join(STACK_LINE.findall(log)))
    return Written(str(path), path.stat().st_size)


def _facts(memory: Memory) -> dict[str, Any]:
    facts = {
        "wakeline": wakeline.__version__,
        "python": platform.python_version(),
        "system": platform.platform(),
        "packages": {each.name: each.version for each in metadata.distributions()},
        "store_bytes": memory.home.store.stat().st_size,
        "paused": memory.supervisor.is_paused,
        "checks": {check.name: check.ok for check in check_all(memory).checks},
        "retention": memory.settings.current.retention.model_dump(),
        "has_provider": bool(memory.settings.current.provider.url),
    }
    with contextlib.suppress(StoreError):  # a damaged store is when a report matters most
        facts |= _from_store(memory)
    return facts


def _from_store(memory: Memory) -> dict[str, Any]:
    with memory.store.read() as db:
        rows, entries = health.row_counts(db), activity.latest(db, ACTIVITY_ENTRIES)
    return {
        "rows": rows,
        "pending": {each.job.name: each.job.pending() for each in memory.supervisor.jobs},
        "sources": [
            {"id": s.id, "state": s.state, "items": s.observations, "problems": s.problem_count}
            for s in memory.supervisor.states()
        ],
        # A request's detail names a host, so only a failure's code is kept.
        "activity": [
            [e.at, e.actor, e.event, e.detail if e.event == "failed" else ""] for e in entries
        ],
    }
