"""A session with a coding agent, cut down to the user's prompts and the agent's conclusions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum, auto
from pathlib import Path

from wakeline.core.own_output import without_injected
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import CommandData, FileData, MessageData
from wakeline.core.pools import is_marked_private
from wakeline.core.records import ME, Kind, Observation
from wakeline.language.commands import purpose_of
from wakeline.sources.projects import root_of

ANSWER = ":answer"

# What agents put into the user's turn, though the user never typed it.
_BOILERPLATE = lazy_regex(
    r"<(system-reminder|(?:local-)?command-(?:name|message|stdout|stderr|caveat)|bash-\w+"
    r"|task-notification|ide_\w+|user-prompt-submit-hook|environment_context|user_instructions"
    r"|turn_aborted)>(?:(?!<\1>).)*?</\1>|</?command-args>|\[Request interrupted by user[^]]*\]",
    re.DOTALL,
)
_GIVES_A_ROLE = lazy_regex(r"(?i)\W*(?:you are|you're|act as) (?:an?|the) ")
PROGRAM = "A program"  # the author of a prompt that the user did not write


class Role(Enum):
    USER = auto()
    AGENT = auto()
    TOOL = auto()


@dataclass(frozen=True, slots=True)
class Step:
    role: Role
    id: str = ""
    text: str = ""
    at: datetime | None = None
    session: str = ""
    cwd: str = ""
    is_private: bool = False  # it answers a prompt that is marked so
    is_scripted: bool = False  # it came through an SDK, as it also does from some editors
    exit_code: int | None = None  # of a TOOL whose `text` is a shell command

    @property
    def is_by_a_program(self) -> bool:
        """People give each of these signs too, but seldom two at once."""
        signs = (self.is_scripted, bool(_GIVES_A_ROLE.match(self.text)), _is_a_tools(self.cwd))
        return sum(signs) > 1


def observations(agent: str, steps: Iterable[Step]) -> Iterator[Observation]:
    """A conclusion is the last thing said in a turn; what led up to a tool call is narration.

    It is named after its prompt, so that it supersedes whatever was last when the turn was
    read half done.
    """
    prompt, said, is_narration, is_private = None, None, False, False
    for step in steps:
        if step.role is Role.USER:
            yield from _observe(agent, said)
            typed = replace(step, text=_BOILERPLATE.sub("", step.text))
            yield from _observe(agent, typed)
            prompt, said, is_private = step.id, None, is_marked_private(typed.text)
        elif step.role is Role.TOOL:
            is_narration = True
            if step.exit_code is not None and purpose_of(step.text):
                yield _run(agent, step, is_private)
        elif step.text.strip():
            prompt = prompt or step.id
            text = f"{said.text}\n\n{step.text}" if said and not is_narration else step.text
            said = replace(step, id=f"{prompt}{ANSWER}", text=text, is_private=is_private)
            is_narration = False
    yield from _observe(agent, said)


def prompt_of(ref: str) -> str | None:
    """The `ref` of the prompt that a conclusion answers."""
    return ref.removesuffix(ANSWER) if ref.endswith(ANSWER) else None


def _observe(agent: str, step: Step | None) -> Iterator[Observation]:
    if step and (text := without_injected(step.text).strip()):
        service = _service(agent)
        author = agent if step.role is Role.AGENT else PROGRAM if step.is_by_a_program else ME
        yield Observation(
            ref=f"{service}:{step.id}",
            kind=Kind.MESSAGE,
            pool="agents",
            text=text,
            title=agent,
            at=step.at,
            author=author,
            thread=f"{service}:{step.session}",
            root=_project_folder(step.cwd),
            data=MessageData(service=service, assistant=author != ME)
            | FileData(private=step.is_private).filled(),
        )


def _run(agent: str, step: Step, is_private: bool) -> Observation:
    """Of all that an agent runs, only how it tests, lints, builds and releases is kept."""
    return Observation(
        ref=f"{_service(agent)}:{step.id}:run",
        kind=Kind.COMMAND,
        pool="agents",
        text=step.text.strip(),
        at=step.at,
        author=agent,
        thread=f"{_service(agent)}:{step.session}",
        root=_project_folder(step.cwd),
        data=CommandData(cwd=step.cwd or None, exit_code=step.exit_code)
        | FileData(private=is_private).filled(),
    )


def _service(agent: str) -> str:
    return agent.lower().replace(" ", "-")


def _is_a_tools(cwd: str) -> bool:
    """A hidden folder that is neither the user's settings nor a working tree."""
    is_hidden = any(part.startswith(".") and part != ".config" for part in Path(cwd).parts)
    return is_hidden and not root_of(cwd)


def _project_folder(cwd: str) -> str | None:
    if not cwd or Path(cwd) in (Path.home(), *Path.home().parents):
        return None
    return root_of(cwd) or cwd
