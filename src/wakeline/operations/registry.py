"""An operation is defined once here, and the CLI, HTTP, MCP and the web app all serve it."""

import contextlib
import functools
import importlib
import inspect
import pkgutil
import typing
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

import wakeline.operations
from wakeline.core import faults
from wakeline.core.clock import follow_system_zone
from wakeline.core.errors import Forbidden, InvalidInput, Unavailable
from wakeline.core.home.settings import explain
from wakeline.operations.bodies import parse
from wakeline.operations.inputs import Input
from wakeline.operations.lines import Line, fields
from wakeline.operations.memory import FINAL, Caller, Memory
from wakeline.operations.undoing import Undo
from wakeline.store import projects

Function = TypeVar("Function", bound=Callable[[Memory, Caller, Any], Any])


@dataclass(frozen=True, kw_only=True)
class Operation:
    name: str
    function: Callable[[Memory, Caller, Any], Any]
    render: Callable[[Any], Iterable[Line]]
    agents: bool
    read_only: bool
    streams: bool
    own_receipt: bool
    frees_room: bool
    undo: Undo | None
    positional: tuple[str, ...]
    stdin: str | None

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def path(self) -> str:
        return "/api/" + self.name.replace(" ", "/")

    @functools.cached_property
    def input(self) -> type[Input]:
        return typing.cast("type[Input]", typing.get_type_hints(self.function)["request"])

    @functools.cached_property
    def output(self) -> TypeAdapter[Any]:
        return TypeAdapter(typing.get_type_hints(self.function)["return"])

    def run(self, memory: Memory, caller: Caller, body: bytes | Mapping[str, Any]) -> Any:
        """Check the caller and the input, which is JSON or already parsed, and call."""
        if caller.agent is None:
            return self._call(memory, caller, body)
        if not self.agents:
            raise Forbidden(f"Only the user may call `{self.name}`.")
        leaving = None
        try:
            result = self._call(memory, Caller(caller.agent), body)  # a stream would pass the gate
            whole = self.output.dump_python(result, mode="json", by_alias=True)
            leaving = memory.gate.mask(whole)
            return result if leaving == whole else self.output.validate_python(leaving)
        finally:
            if not self.own_receipt:
                memory.gate.record(caller.agent, self.name, leaving)

    def _call(self, memory: Memory, caller: Caller, body: bytes | Mapping[str, Any]) -> Any:
        follow_system_zone()
        try:
            request = self.input.model_validate(
                parse(body, self.input.most_values) if isinstance(body, bytes) else body
            )
        except ValidationError as error:
            raise InvalidInput(explain(error)) from None
        if project := getattr(request, "project", None):  # a script may still use its old name
            with memory.store.read() as db:
                request = request.model_copy(update={"project": projects.current_name(db, project)})
        # What streams may take long, or wait for the very work that would give way to it.
        with contextlib.nullcontext() if self.streams else memory.pace.serving():
            try:
                with memory.store.reserve.lent() if self.frees_room else contextlib.nullcontext():
                    return self._call_undoably(memory, caller, request)
            except OSError as error:  # a missing file, a refused permission, a full disk
                raise Unavailable(faults.describe(error)) from None

    def _call_undoably(self, memory: Memory, caller: Caller, request: Input) -> Any:
        run = functools.partial(self.function, memory, caller, request)
        if self.read_only or caller.agent or self.name == "revert":
            return run()
        if self.undo:
            return self.undo.around(run, self.name, memory, caller, request)
        result = run()
        memory.changes.add(FINAL)
        caller.changed(FINAL)
        return result


def operation(
    name: str,
    *,
    render: Callable[[Any], Iterable[Line]] = fields,
    agents: bool = False,
    read_only: bool = False,
    streams: bool = False,
    own_receipt: bool = False,
    frees_room: bool = False,
    undo: Undo | None = None,
    positional: Iterable[str] = (),
    stdin: str | None = None,
) -> Callable[[Function], Function]:
    """Mark `function(memory, caller, request)` as an operation; its docstring is its help.

    `agents` lets agents call it, through the gate, which writes a receipt unless it keeps its
    `own_receipt`. `streams` says that it calls `caller.say` or `caller.advance`;
    the rendering should begin with all that was said, unstyled, and a terminal prints the rest.
    `frees_room` lets it write on a full disk, in the room of the reserve.
    `undo` says how `revert` takes back the user's call of it.
    `positional` and `stdin` name the fields that the CLI takes bare, or from a pipe.
    """

    def mark(function: Function) -> Function:
        function.__dict__["operation"] = Operation(
            name=name,
            function=function,
            render=render,
            agents=agents,
            read_only=read_only,
            streams=streams,
            own_receipt=own_receipt,
            frees_room=frees_room,
            undo=undo,
            positional=tuple(positional),
            stdin=stdin,
        )
        return function

    return mark


def operations() -> Mapping[str, Operation]:
    """Every operation in this package, by name."""
    return _operations_in(_modules())


def operation_named(name: str) -> Operation | None:
    """Looks first in the file of its noun, so that a first call does not import all the others."""
    noun = name.partition(" ")[0]
    likely = tuple(module for module in _modules() if module.startswith(noun))
    return _operations_in(likely).get(name) or operations().get(name)


@functools.cache
def _modules() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(wakeline.operations.__path__))


@functools.cache
def _operations_in(modules: tuple[str, ...]) -> Mapping[str, Operation]:
    found = (
        value.__dict__.get("operation")
        for module in modules
        for value in vars(importlib.import_module(f"wakeline.operations.{module}")).values()
        if inspect.isfunction(value)
    )
    return dict(sorted({each.name: each for each in found if each}.items()))
