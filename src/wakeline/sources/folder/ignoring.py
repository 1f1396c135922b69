"""Git's ignore rules, which hold inside and outside repositories."""

import os
import stat
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Self

from pathspec import GitIgnoreSpec
from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

from wakeline.sources.projects import shared_git_folder

IGNORE_FILES = (".gitignore", ".wakelineignore")


@dataclass(frozen=True, slots=True)
class Ignores:
    """The rule files above a folder, nearest first, each with the folder that it speaks of."""

    layers: tuple[tuple[str, bytes], ...] = ()

    @classmethod
    def of_checkout(cls, checkout: Path) -> Self:
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        ignores = cls().adding(config / "git" / "ignore", str(checkout))
        shared = shared_git_folder(checkout)
        return ignores.adding(shared / "info" / "exclude", str(checkout)) if shared else ignores

    def adding(self, file: Path, folder: str) -> Self:
        with suppress(OSError):
            if stat.S_ISREG(file.stat().st_mode):
                return type(self)(((folder.rstrip(os.sep), file.read_bytes()), *self.layers))
        return self

    def excludes(self, path: str, *, is_folder: bool) -> bool:
        for folder, rules in self.layers:
            relative = path[len(folder) + 1 :] + "/" * is_folder
            verdict = _compiled(rules).check_file(relative).include
            if verdict is not None:
                return verdict
        return False


@lru_cache(maxsize=1024)
def _compiled(rules: bytes) -> GitIgnoreSpec:
    lines = rules.decode("utf-8-sig", errors="replace").splitlines()
    patterns: list[GitIgnoreSpecPattern] = []
    for line in lines:
        with suppress(ValueError):  # git, too, passes over a malformed line
            patterns.append(GitIgnoreSpecPattern(line))
    return GitIgnoreSpec(patterns)
