"""What a shell command is for, if it tests, lints, builds or releases a project."""

from enum import StrEnum

from wakeline.core.patterns import lazy_regex

_LONGEST = 200


class Purpose(StrEnum):
    TEST = "test"
    LINT = "lint"
    BUILD = "build"
    RELEASE = "release"


# The name of a program that does nothing else, or of a runner's task.
_NAMES = {
    Purpose.TEST: r"tests?|pytest|unittest|nextest|jest|vitest|mocha|rspec|phpunit|ctest|tox|nox",
    Purpose.LINT: r"\w*lint|fmt|format|check|typecheck|vet|clippy|ruff|mypy|pyright|flake8|black"
    r"|prettier|biome|rubocop|shellcheck|pre-commit",
    Purpose.BUILD: r"build|compile|assemble|package|tsc",
    Purpose.RELEASE: r"release|publish|deploy|goreleaser|twine",
}
_NAMED = {of: lazy_regex(rf"(?:run[-_])?(?:{it})(?:[-:_.].*)?") for of, it in _NAMES.items()}
_RUNNER = lazy_regex(
    r"npm|pnpm|yarn|bunx?|npx|deno|cargo|go|make|just|task|mise|uvx?|poetry|pdm|hatch|python[\d.]*"
    r"|bundle|exec|run|rake|rails|mix|mvnw?|gradlew?|dotnet|swift|zig|bazel|docker|composer|flutter"
    r"|dart|sbt|stack|cabal|lein|playwright|bash|sh|time|[-+].*|\w+=.*"
)
# After these, the status is no longer the command's own.
_HIDES_THE_STATUS = lazy_regex(r"[|;\n]|&\s*$")
_RUNS_NOTHING = lazy_regex(r"\s--(?:help|version)\b|(?:^|&& )test ")


def purpose_of(command: str) -> Purpose | None:
    if (
        len(command) > _LONGEST
        or _HIDES_THE_STATUS.search(command)
        or _RUNS_NOTHING.search(command)
    ):
        return None
    for word in command.rpartition("&&")[2].split():
        name = word if "=" in word else word.rpartition("/")[2]
        for purpose, names in _NAMED.items():
            if names.fullmatch(name):
                return purpose
        if not _RUNNER.fullmatch(name):
            return None
    return Purpose.BUILD if command.strip() == "make" else None
