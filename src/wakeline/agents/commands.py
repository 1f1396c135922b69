"""The commands that test, lint, build and release a project, by what last succeeded."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from apsw import Connection

from wakeline.agents.prompt import PromptLine, Topic
from wakeline.core.caches import forgettable
from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Item
from wakeline.core.scope import Scope
from wakeline.language.commands import Purpose, purpose_of
from wakeline.store import item_lookups, items, projects, work

RUNS_READ, FILES_KEPT = 500, 64
CI_FILES = (".github/workflows/", ".gitlab-ci.yml", ".circleci/")
_STEP = lazy_regex(r"^[ \t]*(?:- )?(?:(?:run|command|script): )?(.+)", re.M)
_VALUE = lazy_regex(r"^[ \t]+([A-Z_]+):[ \t]*([\w./ -]*)$", re.M)
_VARIABLE = lazy_regex(r"\$\{\{ *env\.(\w+) *\}\}")
_NARROWED = lazy_regex(r"::|\s(?:-k|-t|-run|--filter|--grep)\s|\s\S+\.[a-z]{1,4}\b")
_purpose_of = forgettable(4 * RUNS_READ)(purpose_of)


def that_work(db: Connection, scope: Scope) -> Iterator[PromptLine]:
    """One for each purpose. CI speaks only where nothing is known to have worked."""
    roots = projects.roots_of(db, scope.project or "")
    found: dict[Purpose, PromptLine] = {}
    for purpose, line in chain(_succeeded(db, scope, roots), _in_ci(db, scope, roots)):
        found.setdefault(purpose, line)
    return (found[purpose] for purpose in Purpose if purpose in found)


def _succeeded(
    db: Connection, scope: Scope, roots: list[str]
) -> Iterator[tuple[Purpose, PromptLine]]:
    """The newest first, and a run of everything before a run of one file or case."""
    worked = work.successful_commands(db, scope, RUNS_READ)
    wanted = set(Purpose)
    for command in sorted(filter(_purpose_of, worked), key=lambda it: bool(_NARROWED.search(it))):
        if (purpose := _purpose_of(command)) in wanted:
            wanted.remove(purpose)
            [run] = items.by_seqs(db, [worked[command]]).values()
            remark, folder = f"to {purpose}, worked on {run.at:%Y-%m-%d}", _subfolder(run, roots)
            text = f"cd {folder} && {run.text}" if folder else run.text
            yield purpose, PromptLine(Topic.COMMANDS, text, run.id, remark)


def _subfolder(run: Item, roots: list[str]) -> str:
    cwd = Path(run.as_command.cwd or "")
    within = (cwd.relative_to(root) for root in roots if Path(root) in cwd.parents)
    return next(map(Path.as_posix, within), "")


def _in_ci(db: Connection, scope: Scope, roots: list[str]) -> Iterator[tuple[Purpose, PromptLine]]:
    for start in (str(Path(root, name)) for root in roots for name in CI_FILES):
        for file in item_lookups.files_starting(db, scope, start):
            for purpose, step in _steps_in(file.text):
                yield (
                    purpose,
                    PromptLine(Topic.COMMANDS, step, file.id, f"to {purpose}, as CI does"),
                )


@forgettable(FILES_KEPT)
def _steps_in(workflow: str) -> list[tuple[Purpose, str]]:
    values = dict(reversed(_VALUE.findall(workflow)))
    filled = _VARIABLE.sub(lambda named: values.get(named[1], named[0]), workflow)
    # A word alone is a job's name, and a variable without a value is CI's own.
    steps = map(str.strip, _STEP.findall(filled))
    commands = (step for step in steps if " " in step and not re.search(r"\$|: |\\$", step))
    return [(purpose, step) for step in commands if (purpose := purpose_of(step))]
