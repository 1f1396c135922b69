"""Looking at one item."""

from collections.abc import Iterator

from wakeline.domain.errors import NotFound
from wakeline.domain.records import Item
from wakeline.operations.inputs import Input, Name
from wakeline.operations.lines import Bold, Dim, Line, columns, when
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.registry import operation
from wakeline.operations.revisions import file_at_revision
from wakeline.store import item_writes, items


class Show(Input):
    id: Name
    """An id from any result, a ref such as a file's path, or file@revision@repository"""


def render(item: Item) -> Iterator[Line]:
    yield Bold(item.title or item.ref)
    details = {
        "id": item.id,
        "ref": item.ref,
        "pool": item.pool,
        "project": item.project,
        "author": item.author,
        "time": when(item.at),
        "recorded": f"{when(item.recorded_at)} from source {item.source}",
    }
    yield from columns([(Dim(name), value) for name, value in details.items() if value])
    yield ""
    yield item.text


@operation("show", render=render, agents=True, read_only=True, positional=["id"])
def show(memory: Memory, caller: Caller, request: Show) -> Item:
    """Show an item whole, with where it came from."""
    scope = memory.scope(caller)
    with memory.store.read() as db:
        for id in (request.id, item_writes.id_of(memory.store, request.id)):
            if item := items.get(db, id, scope):
                return item
    if item := file_at_revision(memory, scope, request.id):
        return item
    raise NotFound("There is no item with that id. `wakeline search` lists ids.")
