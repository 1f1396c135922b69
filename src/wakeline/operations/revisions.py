"""References of the form `file@revision@repository`, which `show` resolves through git."""

from dataclasses import replace
from pathlib import Path

from wakeline.core.patterns import lazy_regex
from wakeline.core.pools import PRIVATE, is_marked_private
from wakeline.core.records import Item
from wakeline.core.scope import Scope
from wakeline.core.workers import Worker
from wakeline.operations.memory import Memory
from wakeline.sources.folder.selection import is_kept_from_agents
from wakeline.sources.git.reader import GitReader, project_ref
from wakeline.store import item_writes, items, projects

_REVISION = lazy_regex(r"(?=@(\w[\w./~^-]*)@)")


def file_at_revision(memory: Memory, scope: Scope, reference: str) -> Item | None:
    """None unless the reference names a connected repository that the caller may see."""
    # Paths may hold `@` too, so each way of splitting the reference is tried.
    for match in _REVISION.finditer(reference):
        path, repository = reference[: match.start()], reference[match.end(1) + 1 :]
        with memory.store.read() as db:
            name = projects.once_called(db, repository) or repository
            root = projects.root_of(db, name) or repository
            project = items.get(db, item_writes.id_of(memory.store, project_ref(root)), scope)
        if project:
            return _read(memory, scope, project, path, match[1])
    return None


def _read(memory: Memory, scope: Scope, project: Item, path: str, revision: str) -> Item | None:
    root = project.as_project.path
    ref = str(Path(root, path))
    with memory.store.read() as db:
        # Not by its id, which a renamed file takes along, and not an imported copy.
        current = next((it for it in items.with_refs(db, [ref]) if it.project), None)
    # Of a file that has left, nothing tells whether it was private or is now ignored elsewhere.
    is_open = current and scope.admits(current)
    if scope.is_for_agent and (not is_open or is_kept_from_agents(Path(root), path)):
        return None
    with Worker() as worker:
        old = GitReader(worker).revision(root, path, revision)
    item = replace(
        project,
        id=old.ref,
        ref=old.ref,
        kind=old.kind,
        pool=current.pool if current and old.pool == "code" else old.pool,
        title=old.title,
        text=old.text,
        at=old.at or project.at,
        author=old.author,
        data=dict(old.data),
    )
    is_private = (current and current.place == PRIVATE) or is_marked_private(old.text)
    item = replace(item, place=PRIVATE) if is_private else item
    is_forgotten = memory.intake.is_forgotten(replace(item, ref=ref))  # blocks know it by its path
    return item if scope.admits(item) and not is_forgotten else None
