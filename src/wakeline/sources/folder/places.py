"""What a folder is: part of a repository, of some other code, or of the user's notes."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from wakeline.core.patterns import lazy_regex
from wakeline.language.languages import DATA, PROSE, language_of
from wakeline.sources.folder.ignoring import IGNORE_FILES, Ignores
from wakeline.sources.folder.vaults import SETTINGS_FOLDER, Vault
from wakeline.sources.projects import checkout_of, git_folder, main_folder

MANIFESTS = frozenset(
    {
        *("pyproject.toml", "setup.py", "requirements.txt", "package.json", "Cargo.toml", "go.mod"),
        *("pom.xml", "build.gradle", "build.gradle.kts", "CMakeLists.txt", "Package.swift"),
        *("Gemfile", "composer.json", "mix.exs", "pubspec.yaml"),
    }
)
SIGNS_OF_CODE = MANIFESTS | {"__init__.py"}
_NOT_SOURCE = PROSE | DATA | {None, "HTML"}
FEW_SCRIPTS = 5
_NOTEBOOK = lazy_regex(r"(?i)(?:my[-_ ]?)?(?:notes|journal|diary|zettelkasten|заметки|дневник)")


@dataclass(frozen=True, slots=True)
class Place:
    """What a folder hands down to all that is below it."""

    project: str  # the project's folder
    top: str  # what paths are shown relative to: the project's folder, or one of its worktrees
    checkout: str | None = None  # the working tree, if it is connected as a whole
    in_code: bool = False
    in_notebook: bool = False
    holds_projects: bool = False  # as `~/code` does: each of its folders stands alone
    ignores: Ignores = field(default_factory=Ignores)
    vaults: tuple[Vault, ...] = ()  # those around it that exclude anything

    @classmethod
    def around(cls, root: Path) -> Self:
        """The setting of a connected folder. A repository around it lends its name and rules."""
        vaults = tuple(vault for vault in map(Vault.at, root.parents) if vault.filters)
        alone = cls(str(root), str(root), vaults=vaults)
        outer = checkout_of(root)
        if outer is None or outer == root:
            return alone
        ignores = Ignores.of_checkout(outer)
        for folder in reversed(root.parents):
            if folder.is_relative_to(outer):
                for name in IGNORE_FILES:
                    ignores = ignores.adding(folder / name, str(folder))
        if ignores.excludes(str(root), is_folder=True):
            return alone
        return cls(
            str(main_folder(outer)), str(outer), in_code=True, ignores=ignores, vaults=vaults
        )

    def entering(
        self,
        folder: str,
        names: Collection[str],
        is_project: Callable[[str], bool] = lambda _: False,
    ) -> Self:
        """The Place of a folder just below this one, given the names in it."""
        path = Path(folder)
        place = self
        if ".git" in names and git_folder(path):
            place = type(self)(
                str(main_folder(path)),
                folder,
                folder,
                True,
                ignores=Ignores.of_checkout(path),
                vaults=self.vaults,
            )
        elif (
            self.holds_projects
            or not (self.in_code or MANIFESTS.isdisjoint(names))
            or (not self.checkout and is_project(folder))
        ):
            place = replace(self, project=folder, top=folder, holds_projects=False)
        if not place.in_code and _holds_code(names):
            place = replace(place, in_code=True, in_notebook=False)
        if SETTINGS_FOLDER in names and (vault := Vault.at(path)).filters:
            place = replace(place, vaults=(*place.vaults, vault))
        if SETTINGS_FOLDER in names or _NOTEBOOK.fullmatch(path.name):
            place = replace(place, in_notebook=True)
        for name in IGNORE_FILES:
            if name in names:
                place = replace(place, ignores=place.ignores.adding(path / name, folder))
        return place

    def keeps_from_agents(self, path: str) -> bool:
        return any(vault.excludes(path) for vault in self.vaults)

    def as_root(self, folders: Collection[str]) -> Self:
        """A connected folder is one project, unless the folders in it are projects."""
        signs = (".git", *MANIFESTS)
        projects = (_exists(Path(folder, sign)) for folder in folders for sign in signs)
        return replace(self, holds_projects=not self.in_code and any(projects))


def is_source(name: str) -> bool:
    return language_of(name) not in _NOT_SOURCE


def _holds_code(names: Collection[str]) -> bool:
    """A few scripts among notes do not make them code."""
    sources = sum(map(is_source, names))
    return not SIGNS_OF_CODE.isdisjoint(names) or sources > max(FEW_SCRIPTS, len(names) / 2)


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False
