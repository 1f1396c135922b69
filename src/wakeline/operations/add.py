"""Adding text directly."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from wakeline.core import network
from wakeline.core.errors import TooLarge
from wakeline.core.records import ME, OWN_REF, Kind, Observation
from wakeline.language.secrets import redact
from wakeline.lifecycle.intake import BY_HAND
from wakeline.operations.inputs import Input, Moment, Name
from wakeline.operations.lines import Line, Warn
from wakeline.operations.links import read_page
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.registry import operation

KEPT_OUT = "Not stored: you forgot this. See `wakeline blocked list`."
MOST_CHARACTERS = 10_000_000
MOST_ITEMS = 100_000
MOST_POOLS = 100

Text = Annotated[str, Field(max_length=MOST_CHARACTERS, pattern=r"\S")]

KIND_OF_POOL = {
    "notes": Kind.NOTE,
    "messages": Kind.MESSAGE,
    "agents": Kind.MESSAGE,
    "reading": Kind.PAGE,
    "browsing": Kind.PAGE,
    "commits": Kind.COMMIT,
    "terminal": Kind.COMMAND,
    "calendar": Kind.EVENT,
    "code": Kind.FILE,
    "screen": Kind.SCREEN,
    "audio": Kind.SPEECH,
}


class Details(Input):
    title: str | None = Field(None, max_length=4_096)
    ref: Name | None = None
    """The item's identity: the same ref with new text supersedes"""
    at: Moment | None = None
    """When it happened (default: now)"""
    author: Name | None = None
    """Who wrote it; `me` is you"""
    thread: Name | None = None
    """The conversation that it belongs to"""
    pool: Name | None = None
    """Where to file it (default: Wakeline picks)"""
    project: Name | None = None


class NewItem(Details):
    text: Text


class Add(Details):
    most_values = 10 * MOST_ITEMS

    text: Text | None = None
    """The text, or a web address to read"""
    items: list[NewItem] = Field([], max_length=MOST_ITEMS, fail_fast=True)
    """Many items at once, as JSON"""

    @model_validator(mode="after")
    def _has_something(self) -> Self:
        if self.text is None and "items" not in self.model_fields_set:
            raise ValueError("give `text` or `items`")
        return self


@dataclass(frozen=True)
class Added:
    ids: list[str]
    forgotten: list[str]  # those that were not stored, because the user had forgotten them


def render(added: Added) -> Iterator[Line]:
    for id in added.ids:
        yield Warn(KEPT_OUT) if id in added.forgotten else id


@operation("add", render=render, positional=["text"], stdin="text")
def add(memory: Memory, caller: Caller, request: Add) -> Added:
    """Remember a piece of text or a web page.

    It is on disk and findable by keyword on return.
    """
    pieces: list[tuple[str, Details]] = [(item.text, item) for item in request.items]
    if request.text is not None:
        pieces.append((request.text, request))
    pools = {details.pool for _, details in pieces if details.pool}
    if len(pools) > MOST_POOLS:
        raise TooLarge(f"A request may name {MOST_POOLS} pools. Use `project` or `thread` instead.")
    for pool in pools:
        memory.search.check_pool(pool)
    # An address among many items, or with an author, is somebody's words and is never fetched.
    read = _read_link if len(pieces) == 1 and _is_link(*pieces[0]) else _observe
    taken = memory.intake.take(BY_HAND, [read(memory, *piece) for piece in pieces])
    return Added(taken.ids, taken.forgotten)


def _is_link(text: str, details: Details) -> bool:
    return network.is_address(text) and not (details.ref or details.author or details.thread)


def _read_link(memory: Memory, address: str, details: Details) -> Observation:
    given = details.model_dump(include={"title", "at", "pool", "project"}, exclude_none=True)
    return replace(read_page(memory, address.strip()), **given)


def _observe(memory: Memory, text: str, details: Details) -> Observation:
    author = ME if details.author and details.author.casefold() == ME else details.author
    pool = details.pool or memory.search.pick_pool(
        text, ref=details.ref or "", author=author, thread=details.thread
    )
    ref = redact(details.ref) if details.ref else _own_ref(memory, text, details)
    return Observation(
        ref=ref,
        key=details.ref if details.ref != ref else None,
        kind=KIND_OF_POOL.get(pool, Kind.DOCUMENT),
        pool=pool,
        text=text,
        title=details.title or "",
        at=details.at,
        author=author,
        thread=details.thread,
        project=details.project,
    )


def _own_ref(memory: Memory, text: str, details: Details) -> str:
    """The same words with the same details are the same item, seen again."""
    identity = details.model_dump_json(include=set(Details.model_fields)) + text
    return OWN_REF + memory.store.digest(identity.encode(), 10).hex()
