"""The hook that makes a shell report its commands."""

from dataclasses import dataclass
from typing import Literal

from wakeline.operations.inputs import Input
from wakeline.operations.memory import Caller, Memory
from wakeline.operations.registry import operation


class TerminalHook(Input):
    shell: Literal["bash", "zsh", "fish"]


@dataclass(frozen=True)
class Hook:
    script: str


@operation(
    "terminal hook", render=lambda it: it.script.splitlines(), read_only=True, positional=["shell"]
)
def terminal_hook(memory: Memory, caller: Caller, request: TerminalHook) -> Hook:
    """Print the hook that records each command's folder, exit code and duration.

    Save it once, so that opening a shell never waits for Wakeline:
    `wakeline terminal hook bash >> ~/.bashrc`. Then run `wakeline source add terminal`.
    """
    from wakeline.sources.terminal.hook import script

    return Hook(script(request.shell, memory.home.path))
