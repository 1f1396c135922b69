"""The memory as plain JSON Lines, for other programs."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import apsw
from pydantic_core import to_json

from wakeline.core.home.paths import replacing
from wakeline.core.scope import EVERYTHING
from wakeline.store import assertions, history, items, notes, reports, workflows
from wakeline.store.database import Store

HEADER = {"record": "wakeline-export", "format": 1}
PAGE = 2_000


def write_export(store: Store, path: Path) -> None:
    with store.read() as db, replacing(path) as file:
        for record in _records(db):
            file.write(to_json(record) + b"\n")


def _records(db: apsw.Connection) -> Iterator[dict[str, Any]]:
    yield HEADER
    seq = 0
    while page := items.after(db, seq, PAGE):
        yield from ({"record": "item"} | _fields(item) for item in page)
        seq = page[-1].seq
    offset = 0
    while held := assertions.select(db, EVERYTHING, assertions.ANY, PAGE, offset):
        yield from ({"record": "assertion"} | _fields(assertion) for assertion in held)
        offset += PAGE
    for note in notes.everything(db):
        about = {"record": "note_revision", "id": note.id, "path": note.path}
        for number in range(1, note.revision + 1):
            if revision := notes.revision(db, note.id, number):
                yield about | _fields(revision)
    yield from ({"record": "turn"} | _fields(turn, "words") for turn in history.everything(db))
    for workflow in workflows.everything(db):
        wordings = list(workflows.wordings(db, workflow.id).values())
        own = {"record": "workflow"} | _fields(workflow, "key", "basis", "shape", "frame")
        yield own | {"plan": json.loads(workflow.plan), "wordings": wordings}
    yield from ({"record": "report_line"} | _fields(line) for line in reports.kept(db, EVERYTHING))


def _fields(record: Any, *left_out: str) -> dict[str, Any]:
    names = (name for name in record.__dataclass_fields__ if name not in left_out)
    return {name: getattr(record, name) for name in names}
