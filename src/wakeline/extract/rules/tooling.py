"""The tools that a project's manifests and lock files show it to use."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from wakeline.core.patterns import lazy_regex
from wakeline.core.records import Item, Kind
from wakeline.extract import lexicon
from wakeline.extract.lexicon import Tool
from wakeline.language import dependencies

_DEEPEST = 3  # below this lie examples, fixtures and vendored code
_CHARACTERS_READ = 50_000
_LEADING_WORD = lazy_regex(r"(?:^|[/@])([a-z][a-z0-9]*)", re.IGNORECASE)
_PURPOSES = {
    *("framework", "frontend framework", "test tool", "lint tool"),
    *("formatter", "type checker", "package manager"),
}
# Files whose name alone shows a tool.
_MARKERS = {
    "Python": {
        "uv": r"uv\.lock",
        "Poetry": r"poetry\.lock",
        "PDM": r"pdm\.lock",
        "Pipenv": r"Pipfile\.lock",
        "pytest": r"pytest\.ini|conftest\.py",
        "Ruff": r"\.?ruff\.toml",
        "flake8": r"\.flake8",
        "Pylint": r"\.?pylintrc",
        "mypy": r"\.?mypy\.ini",
    },
    "JavaScript": {
        "npm": r"package-lock\.json",
        "pnpm": r"pnpm-lock\.yaml",
        "Yarn": r"yarn\.lock",
        "Bun": r"bun\.lockb?",
    },
    "Rust": {"Cargo": r"Cargo\.lock", "Clippy": r"\.?clippy\.toml"},
    "Go": {"golangci-lint": r"\.golangci\.\w+"},
}


def tools_shown(item: Item) -> Iterator[tuple[str, str, Tool]]:
    """Each tool with the language that it serves and the words that show it."""
    path = PurePosixPath(item.as_file.path or PurePosixPath(item.ref).name)
    if item.kind is not Kind.FILE or len(path.parts) > _DEEPEST:
        return
    for language, markers in _MARKERS.items():
        for name, pattern in markers.items():
            if re.fullmatch(pattern, path.name) and (tool := lexicon.tool_named(name)):
                yield language, path.name, tool
    if manifest := dependencies.manifest_named(path.name):
        declared = dependencies.declared(path.name, item.text[:_CHARACTERS_READ], with_tools=True)
        tools = {tool.name: (name, tool) for name in declared if (tool := _tool_in(name))}
        for name, tool in tools.values():
            line = next((line for line in item.text.splitlines() if name in line), name)
            yield manifest.language, line.strip(), tool


def _tool_in(package: str) -> Tool | None:
    """As in `pytest-cov`, `@playwright/test` or `github.com/gin-gonic/gin`."""
    for part in _LEADING_WORD.findall(package):
        tool = lexicon.tool_named("nextjs" if part == "next" else part)
        if tool and tool.purposes <= _PURPOSES:
            return tool
    return None
