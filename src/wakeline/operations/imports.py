"""Importing a file or an export once."""

import itertools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import Base64Bytes, Field

from wakeline.agents.places import State
from wakeline.core.collecting import Problem, Progress, Run
from wakeline.core.errors import Conflict, InvalidInput, Unreadable, WakelineError
from wakeline.core.records import Kind, Observation
from wakeline.core.workers.scratch import scratch_folder
from wakeline.knowledge.todos.changes import record_finished
from wakeline.lifecycle.cleaning import clean_text
from wakeline.operations.inputs import AbsolutePath, Input, Moment, Name
from wakeline.operations.lines import Line, Warn
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.pools import Wish, closed_among, connected_lines, connecting
from wakeline.operations.registry import operation
from wakeline.operations.sources import IMPORT, source_for, source_now
from wakeline.operations.undoing import Restore, Undo
from wakeline.sources.other_tools import ImportedNote, StoreContents, store_reader_at
from wakeline.sources.registry import kind_named
from wakeline.store import access, items, notes, sources
from wakeline.store.sources import Source

PROGRESS_SECONDS = 0.2
PROBLEMS_LISTED = 100
BATCH = 200


class Import(Input):
    path: AbsolutePath
    """A document, an export, a folder of them, or an OpenContext or MineContext store"""
    me: list[Name] | None = None
    """Your name in these conversations, where the export does not say"""
    agents: Wish | None = None
    """Open it to agents or hide it (default: closed, but mail and chats follow their pool)"""


@dataclass(frozen=True)
class Imported:
    added: int
    source: str
    name: str  # of the file or folder
    problem_count: int
    problems: list[Problem]
    forgotten: int = 0  # turned away by a tombstone
    agents: State | None = None  # None if its pools alone decide
    closed_pools: Sequence[str] = ()  # which keep some of it from agents, though it was opened
    shown_by_pools: Sequence[str] = ()  # open ones that show some of it, though it was not opened


def render(result: Imported) -> Iterator[Line]:
    yield f"Added {result.added:,}." if result.added else "Nothing new."
    if result.forgotten:
        yield Warn(f"{result.forgotten:,} that you forgot stay out: `wakeline blocked list`.")
    for problem in result.problems:
        yield [Warn(f"{problem.ref}: "), problem.cause]
    yield from connected_lines("import", result.source, result.agents, result.closed_pools)
    for pool in result.shown_by_pools:
        hiding = f"`wakeline project hide {result.source}` changes that"
        yield Warn(f"Agents see what it has in the pool `{pool}`, which is open. {hiding}.")


def _outcome(request: object, result: "Imported | Uploaded") -> str:
    if result.forgotten:
        return "kept_out"
    if not result.added:
        return "nothing_new"
    return "imported_in_part" if result.problem_count else "import"


def _before(memory: Memory, source: str) -> Restore | None:
    """What a second import of one path changed is not told from what the first brought."""
    with memory.store.read() as db:
        return None if items.counts_by_source(db).get(source) else source_now(memory, source)


def _before_import(memory: Memory, request: Import) -> Restore | None:
    source = source_for(memory, IMPORT, request.path, {})
    return None if store_reader_at(Path(source.location)) else _before(memory, source.id)


@operation(
    "import",
    render=render,
    streams=True,
    positional=["path"],
    undo=Undo(("agent_choices",), _before_import, _outcome),
)
def import_path(memory: Memory, caller: Caller, request: Import) -> Imported:
    """Read a document or an export, recognised by its content.

    Importing twice adds nothing. An interrupted import goes on by itself.
    """
    if memory.supervisor.is_paused:
        raise Conflict("Wakeline is paused. Run `wakeline resume`, then import again.")
    source = source_for(memory, IMPORT, request.path, {"me": request.me} if request.me else {})
    if request.agents == "hidden" and store_reader_at(Path(source.location)):
        # Its notes become the user's own, and belong to no import.
        raise InvalidInput("Its pool decides: use `wakeline pool open` or `pool hide`.")
    state = connecting(memory, source, request.agents)
    imported = _import(memory, caller, source)
    with memory.store.read() as db:
        pools = access.pools_of_source(db, source.id)
    closed = closed_among(memory, (pool for pool, _ in pools))
    shown = [pool for pool, decides in pools if decides and pool not in closed]
    is_opened = state is State.OPEN
    return replace(
        imported,
        agents=None if all(decides for _, decides in pools) else state,
        closed_pools=closed if is_opened else [],
        shown_by_pools=[] if is_opened else shown,
    )


def _import(memory: Memory, caller: Caller, source: Source) -> Imported:
    supervisor, name = memory.supervisor, Path(source.location).name
    if read := store_reader_at(Path(source.location)):
        added, problems = _take_store(memory, caller, source.id, read())
        return Imported(added, source.id, name, len(problems), problems[:PROBLEMS_LISTED])
    collection = supervisor.connect(source)
    while collection and not collection.ended.wait(PROGRESS_SECONDS):
        if progress := collection.progress:
            caller.advance(progress)
    state = next((each for each in supervisor.states() if each.id == source.id), None)
    if not (collection and state) or collection.is_stopping:
        raise Conflict("The import was interrupted. It goes on when Wakeline runs again.")
    if not state.observations and (collection.error or not state.problems):
        supervisor.disconnect(source.id)  # its path would be all that is kept of it
    if collection.error:
        raise Unreadable(collection.error)
    return Imported(
        collection.added, source.id, name, state.problem_count, state.problems, collection.forgotten
    )


class Upload(Input):
    name: str = Field(min_length=1, max_length=255, pattern=r"^[^/\\:\x00]+$")
    """The file's name"""
    content: Base64Bytes
    """Its bytes, in Base64"""
    at: Moment | None = None
    """When it was last changed"""


@dataclass(frozen=True)
class Uploaded:
    stored: int
    added: int  # of those, the new ones
    forgotten: int
    id: str  # of the first item
    source: str
    name: str
    problems: list[str]

    @property
    def problem_count(self) -> int:
        return len(self.problems)


def _source_of(memory: Memory, upload: Upload) -> Source:
    """Two files of one name are two imports, and one file dropped twice is one."""
    digest = memory.store.digest(f"{upload.name}/".encode(errors="replace") + upload.content, 4)
    return Source(f"{IMPORT}-{digest.hex()}", IMPORT, upload.name, finished=True)


@operation(
    "upload",
    streams=True,
    undo=Undo((), lambda memory, it: _before(memory, _source_of(memory, it).id), _outcome),
)
def upload(memory: Memory, caller: Caller, request: Upload) -> Uploaded:
    """Import a document or an export that is given by its content, as when it is dropped."""
    source, ids, problems = _source_of(memory, request), list[str](), list[Problem]()
    added = forgotten = 0
    with memory.store.write() as db:
        sources.save(db, source)
    try:
        events = _read_copy(memory, request)
        while batch := list(itertools.islice(events, BATCH)):
            problems += [each for each in batch if isinstance(each, Problem)]
            taken = memory.intake.take(source.id, [e for e in batch if isinstance(e, Observation)])
            ids += [id for id in taken.ids if id not in taken.forgotten]
            added, forgotten = added + taken.added, forgotten + len(taken.forgotten)
    finally:
        with memory.store.write() as db:
            for problem in problems:
                sources.add_problem(db, source.id, problem)
            sources.drop_spent_imports(db, [source.id])
    if forgotten and not ids:
        raise Conflict("Not stored: you forgot this file. See `wakeline blocked list`.")
    if not ids:
        raise InvalidInput("Nothing was stored: the file holds no text.")
    causes = [each.cause for each in problems]
    return Uploaded(len(ids), added, forgotten, ids[0], source.id, request.name, causes)


def _read_copy(memory: Memory, upload: Upload) -> Iterator[Observation | Problem]:
    """Readers take paths. The copy's is another each time, so nothing may be known by it."""
    origin = f"dropped:{memory.store.digest(upload.content, 6).hex()}"
    with scratch_folder(memory.home.path) as folder:
        copy = Path(folder, upload.name)
        copy.write_bytes(upload.content)
        if upload.at:
            os.utime(copy, (upload.at.timestamp(),) * 2)
        options = {"me": memory.settings.current.me}
        run = Run(location=str(copy), home=str(memory.home.path), options=options)
        for it in kind_named(IMPORT).collect(run):
            if isinstance(it, Problem):
                yield Problem(clean_text(it.ref.removeprefix(f"{folder}{os.sep}")), it.cause)
            elif isinstance(it, Observation):
                ref, key, thread = (
                    name and name.replace(str(folder), origin)
                    for name in (it.ref, it.key, it.thread)
                )
                yield replace(it, ref=ref or "", key=key or "", thread=thread)


def _take_store(
    memory: Memory, caller: Caller, source: str, found: StoreContents
) -> tuple[int, list[Problem]]:
    """How much was new, and what could not be taken."""
    problems, fitting = list(found.problems), list[ImportedNote]()
    for note in found.notes:
        try:
            memory.notes.folder.check_new(note.path, note.text)
            fitting.append(note)
        except WakelineError as error:
            problems.append(Problem(note.path, str(error)))
    added, total = 0, len(fitting) + len(found.observations)
    for first in range(0, len(fitting), BATCH):
        added += memory.notes.adopt(fitting[first : first + BATCH])
        caller.advance(Progress(first, total))
    with memory.store.write() as db:
        described = notes.folder_descriptions(db)
        for path, description in found.folders.items():
            if description and path not in described:
                notes.describe_folder(db, path, clean_text(description))
    for first in range(0, len(found.observations), BATCH):
        added += _observe(memory, source, found.observations[first : first + BATCH])
        caller.advance(Progress(len(fitting) + first, total))
    return added, problems


def _observe(memory: Memory, source: str, observations: Sequence[Observation]) -> int:
    with memory.store.write() as db:
        last_before = items.last_seq(db)
        added = memory.intake.take(source, observations).added
        for item in items.after(db, last_before, BATCH):
            if item.kind is Kind.TASK and item.data.get("done"):
                record_finished(memory.knowledge.ledger, item)
    return added
