"""Forgetting: an item, an Assertion, a note, or all of a source, a project or a period."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

from pydantic import model_validator

from wakeline.domain.errors import NotFound
from wakeline.domain.records import Citation, Removal
from wakeline.domain.scope import EVERYTHING, Scope
from wakeline.ingest.removal import UNSCRUBBED, remove_selection, scrub
from wakeline.notes.service import NOTES
from wakeline.operations.inputs import Input, Location, Moment, Name
from wakeline.operations.lines import Bold, Dim, Line, Warn, columns, one_line, when
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.registry import operation
from wakeline.operations.sources import disconnect, find_source
from wakeline.store import item_writes, items, marks, projects, sources, totals
from wakeline.store import selection as selections
from wakeline.store.selection import Selection

LISTED = 10


class Forget(Input):
    id: Location | None = None
    """An item, Assertion, todo or note; or a ref, such as a file's path"""
    source: Location | None = None
    """All of this source. Given alone, it is disconnected too"""
    project: Name | None = None
    """All of this project"""
    since: Moment | None = None
    """All from this time on"""
    until: Moment | None = None
    """All before this time"""
    dry_run: bool = False
    """Only say what would be removed"""

    @model_validator(mode="after")
    def _names_one_thing(self) -> Self:
        if bool(self.id) == any((self.source, self.project, self.since, self.until)):
            raise ValueError("give an id, or any of source, project, since and until")
        return self


@dataclass(frozen=True)
class Forgotten:
    done: bool  # false for a dry run
    items: int = 0
    assertions: int = 0
    first_items: list[Citation] = field(default_factory=list)
    first_assertions: list[str] = field(default_factory=list)
    note_file: str | None = None  # the one file that forgetting deletes


def render(result: Forgotten) -> Iterator[Line]:
    verb = "Forgot" if result.done else "This would forget"
    yield Bold(f"{verb} {result.items:,} item(s) and {result.assertions:,} Assertion(s).")
    rows = [(Dim(when(it.at)), it.pool, one_line(it.title or it.ref)) for it in result.first_items]
    yield from columns(rows, "  ")
    for text in result.first_assertions:
        yield f"  - {one_line(text)}"
    if result.note_file:
        yield Warn(f"The note's file and its history go too: {result.note_file}")


@operation("forget", render=render, positional=["id"])
def forget(memory: Memory, caller: Caller, request: Forget) -> Forgotten:
    """Remove something for good, with all that rests only on it. It is not collected again.

    Your own files stay where they are, except a note that you name by its id.
    """
    if request.id is None:
        return _forget_many(memory, request)
    with memory.store.read() as db:
        named = items.by_ids(db, ids := [request.id, item_writes.id_of(memory.store, request.id)])
    id = next(iter(named), None) or next(filter(memory.assistant.quotes, ids), request.id)
    note_file = memory.notes.file_of(id)
    is_quoted = memory.knowledge.resting_on([id], EVERYTHING) or memory.assistant.quotes(id)
    if named or note_file or is_quoted:
        return _forget_items(memory, Selection(id=id), {id}, request.dry_run, note_file)
    with memory.store.read() as db:
        is_unreadable_file = id in sources.problems_at(db, id)
    if not is_unreadable_file:
        return _forget_assertion(memory, id, request.dry_run)
    if not request.dry_run:
        memory.intake.forget_problems([id])
    return _forget_items(memory, Selection(id=id), set(), request.dry_run)


def _forget_many(memory: Memory, request: Forget) -> Forgotten:
    scope = Scope(project=request.project, since=request.since, until=request.until)
    with memory.store.read() as db:
        source_id = request.source  # one that was disconnected is still known by its id
        if source_id and source_id not in items.counts_by_source(db):
            source_id = find_source(memory, source_id).id
    if scope == EVERYTHING and not request.dry_run:
        for source in memory.supervisor.sources():
            if source.id == source_id:
                disconnect(memory, source)
    if source_id is None and not request.dry_run:
        with memory.store.write() as db:
            totals.forget(db, scope)
            is_whole_project = request.project and not (request.since or request.until)
            if is_whole_project and (root := projects.root_of(db, request.project or "")):
                memory.intake.forget_problems(sources.problems_at(db, root))
    quoted = memory.knowledge.still_quoted(source_id, scope.since, scope.until, scope.project)
    quoted |= memory.assistant.quoted(source_id, scope)
    selection = Selection(source=source_id, scope=scope, sparing=NOTES)
    return _forget_items(memory, selection, quoted, request.dry_run)


def _forget_items(
    memory: Memory,
    selection: Selection,
    quoted: set[str],
    dry_run: bool,
    note_file: str | None = None,
) -> Forgotten:
    """`quoted` are Items that may have left already, while Facts or answers kept their words."""
    with memory.store.read() as db:
        ids = selections.ids(db, selection)
        first = [item.citation for item in selections.first(db, selection, LISTED)]
        resting = memory.knowledge.resting_only_on(ids, quoted)
    if not dry_run:
        if note_file and selection.id:
            memory.notes.forget(selection.id)
        with memory.store.write() as db:
            memory.assistant.forget_quotes(quoted.difference(ids))
            memory.knowledge.forget_quotes(db, quoted.difference(ids))
        remove_selection(memory.store, memory.intake, selection, Removal.FORGOTTEN)
    texts = [assertion.text for assertion in resting[:LISTED]]
    return Forgotten(not dry_run, len(ids), len(resting), first, texts, note_file)


def _forget_assertion(memory: Memory, id: str, dry_run: bool) -> Forgotten:
    assertion = memory.knowledge.find(id)
    if assertion is None:
        raise NotFound("There is nothing with that id. `wakeline search` lists ids.")
    if not dry_run:
        with memory.store.write() as db:
            memory.assistant.forget_assertion(assertion)
            memory.knowledge.forget_assertion(db, assertion)
            memory.answers.forget_text(db, assertion.text)
            marks.put(db, UNSCRUBBED, True)
        scrub(memory.store)
    return Forgotten(not dry_run, assertions=1, first_assertions=[assertion.text])
