"""The libraries that a manifest declares, or that a source file imports."""

import json
import re
import sys
import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from wakeline.core.patterns import lazy_regex

_REQUIREMENT = lazy_regex(r"^[ \t]*([A-Za-z0-9][\w.-]*)(?![\w.+-]*://)", re.MULTILINE)
_IMPORTS = {
    "Python": lazy_regex(r"^(?:from|import) ([A-Za-z]\w*)", re.MULTILINE),
    "JavaScript": lazy_regex(r"""(?:from |require\()["']((?:@[\w-]+/)?[a-z][\w-]*)["'/]"""),
    "Rust": lazy_regex(r"^use (?!std|crate|super|self)(\w+)::", re.MULTILINE),
}
_IMPORTS["TypeScript"] = _IMPORTS["JavaScript"]


Reader = Callable[[str], Iterable[str]]


class Manifest(NamedTuple):
    language: str
    libraries: Reader  # what the program needs to run
    tools: Reader = lambda _: ()  # what its developers need besides


def _at(parse: Callable[[str], Any], *paths: str) -> Reader:
    """The names in some tables or lists of a document. A `*` in a path is every key."""

    def read(text: str) -> Iterator[str]:
        document = parse(text)
        for path in paths:
            found = [document]
            for key in path.split("."):
                tables = [each for each in found if isinstance(each, dict)]
                found = [each[name] for each in tables for name in each if key in (name, "*")]
            for each in found:
                if isinstance(each, list):
                    yield from _REQUIREMENT.findall("\n".join(map(str, each)))
                elif isinstance(each, dict):
                    yield from each

    return read


def _matching(pattern: str) -> Reader:
    return re.compile(pattern, re.MULTILINE).findall


_toml, _json = partial(_at, tomllib.loads), partial(_at, json.loads)
_GRADLE = Manifest("Java", _matching(r"""["'][\w.-]+:([\w.-]+)"""))
_INI = Manifest("Python", _matching(r"^(?:[ \t]+|deps *= *)([A-Za-z][\w.-]*) *(?:$|[\[<>~]|==)"))
MANIFESTS = {
    "pyproject.toml": Manifest(
        "Python",
        _toml("project.dependencies", "tool.poetry.dependencies"),
        _toml(
            *("tool", "project.optional-dependencies.*", "dependency-groups.*"),
            *("tool.poetry.group.*.dependencies", "tool.poetry.dev-dependencies"),
        ),
    ),
    "requirements.txt": Manifest("Python", _REQUIREMENT.findall),
    "Pipfile": Manifest("Python", _toml("packages"), _toml("dev-packages")),
    "setup.py": Manifest("Python", _matching(r"""(?:^|[\[,])\s*["']([A-Za-z][\w.-]*)[<>~=\["']""")),
    "setup.cfg": _INI,
    "tox.ini": _INI,
    "package.json": Manifest("JavaScript", _json("dependencies"), _json("devDependencies")),
    "composer.json": Manifest("PHP", _json("require"), _json("require-dev")),
    "Cargo.toml": Manifest(
        "Rust", _toml("dependencies", "workspace.dependencies"), _toml("dev-dependencies")
    ),
    "go.mod": Manifest("Go", _matching(r"^(?:require)?[ \t]+(\S+) v\S+$")),
    "Gemfile": Manifest(
        "Ruby", _matching(r"""^gem ["']([\w-]+)"""), _matching(r"""^[ \t]+gem ["']([\w-]+)""")
    ),
    "pom.xml": Manifest(
        "Java", _matching(r"<dependency>\s*<groupId>[^<]*</groupId>\s*<artifactId>([^<]+)")
    ),
    "build.gradle": _GRADLE,
    "build.gradle.kts": _GRADLE,
}


def manifest_named(file_name: str) -> Manifest | None:
    """`requirements-dev.txt` reads as `requirements.txt` does."""
    return MANIFESTS.get(re.sub(r"^requirements.*\.txt$", "requirements.txt", file_name))


def declared(file_name: str, text: str, with_tools: bool = False) -> list[str]:
    """A manifest that does not parse declares nothing."""
    if not (manifest := manifest_named(file_name)):
        return []
    try:
        names = [*manifest.libraries(text), *(manifest.tools(text) if with_tools else ())]
    except (ValueError, RecursionError):
        return []
    return [name for name in names if name not in ("python", "php")]


def imported(language: str, text: str) -> list[str]:
    names = _IMPORTS[language].findall(text) if language in _IMPORTS else []
    return [name for name in names if name not in sys.stdlib_module_names]
