"""Which folders are entered, which files are read, and in which pool they belong."""

from collections.abc import Collection
from enum import Enum, auto
from pathlib import Path, PurePosixPath

from wakeline.core.collecting import Omission
from wakeline.core.patterns import lazy_regex
from wakeline.language.languages import PROSE, language_of
from wakeline.sources import documents
from wakeline.sources.documents.mail import stores as mail
from wakeline.sources.exclusions import LOCK_FILES, is_foreign_folder, is_generated, is_private
from wakeline.sources.folder.ignoring import IGNORE_FILES
from wakeline.sources.folder.places import MANIFESTS, SIGNS_OF_CODE, Place
from wakeline.sources.folder.vaults import SETTINGS_FOLDER

_HIDDEN_BUT_TELLING = lazy_regex(
    r"\.(?:github|gitlab|circleci|devcontainer|editorconfig|nvmrc|cursorrules|\w+-versions?"
    r"|(?:prettier|eslint|stylelint|babel)rc.*|(?:gitlab-ci|pre-commit-config|golangci)\.ya?ml"
    r"|ruff\.toml|flake8|clang-format|rustfmt\.toml)"
)
# Where Logseq, file servers and systems keep earlier and deleted versions.
_OLD_COPIES = frozenset(
    {"bak", "version-files", "#recycle", "#snapshot", "$RECYCLE.BIN", "Trash", "Recently Deleted"}
)
# What Syncthing, Dropbox, Nextcloud, Obsidian Sync and Seafile name the losing side of a conflict.
_CONFLICT_COPY = lazy_regex(
    r"(?i)[._ -](?:sync-)?conflict-\d{8}|\(SFConflict "
    r"|\([^()]*(?:conflicted copy|конфликтующая копия)"
)
_BUILD_OUTPUT = frozenset({"build", "_build", "target", "out", "obj", "coverage", "venv"})
# A virtual environment, a conda environment, a cache, a Wakeline home.
_SIGNS_OF_TOOLS = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "memory.id"})
# Among code, pictures and archives are icons and test data.
PICTURES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff"})
_ARCHIVES = frozenset({".zip", ".7z", ".rar", ".tar", ".tgz", ".gz", ".bz2", ".xz"})
_PERSONAL = lazy_regex(
    r"(?i)(?:todos?|to-do|notes?|ideas|tasks|plans?|backlog|journal|scratch|next|decisions"
    r"|заметки|задачи|дела|планы?|идеи)(?:[-_. ].*)?"
)
_FOR_READERS = lazy_regex(
    r"(?i)(?:readme|licen[cs]e|copying|notice|changelog|changes|contributing|code_of_conduct"
    r"|authors)(?:[-_.].*)?"
)


class Form(Enum):
    PROSE = auto()
    CODE = auto()
    DOCUMENT = auto()
    LOG = auto()  # read only if it is a chat
    LOCK = auto()  # only its name tells anything
    ARCHIVE = auto()  # not read, but the user is told so


_AMONG_NOTES = {".log": Form.LOG, ".weechatlog": Form.LOG} | dict.fromkeys(_ARCHIVES, Form.ARCHIVE)


def why_skipped(name: str, siblings: Collection[str]) -> Omission | None:
    """None for a folder that is entered."""
    if name.startswith("."):
        is_telling = _HIDDEN_BUT_TELLING.fullmatch(name) or mail.is_maildir_folder(name, siblings)
        return None if is_telling else Omission.HIDDEN
    if "INBOX" in siblings and mail.is_discarded_folder(name):  # as mbsync lays out an account
        return Omission.DISCARDED
    if name in _OLD_COPIES:
        return Omission.COPY
    # Beside code, `build` is output. Among notes it may be about a shed.
    is_output = name in _BUILD_OUTPUT and any(map(_is_code, siblings))
    return Omission.GENERATED if is_output or is_foreign_folder(name) else None


def shapes_its_folder(name: str) -> bool:
    """Whether the presence of this name may change how the files around it are read."""
    is_sign = name in _SIGNS_OF_TOOLS or name in SIGNS_OF_CODE or name.endswith(".msf")
    return is_sign or name in (".git", *IGNORE_FILES, SETTINGS_FOLDER)


def belongs_to_a_tool(names: Collection[str]) -> bool:
    return not _SIGNS_OF_TOOLS.isdisjoint(names)


def form_of(name: str, place: Place) -> Form | Omission:
    """How to read a file, or why not to."""
    if is_private(name):
        return Omission.SECRET
    if _CONFLICT_COPY.search(name):
        return Omission.COPY
    if is_generated(name):
        return Omission.GENERATED
    if name.startswith("."):
        return Form.CODE if _HIDDEN_BUT_TELLING.fullmatch(name) else Omission.HIDDEN
    return _form_by_ending(name, place)


def _form_by_ending(name: str, place: Place) -> Form | Omission:
    if name.lower() in LOCK_FILES:
        return Form.LOCK
    language = language_of(name)
    if language in PROSE:
        return Form.PROSE
    suffix = name[name.rfind(".") :].lower()
    if suffix in documents.SUFFIXES and not (place.in_code and (language or suffix in PICTURES)):
        return Form.DOCUMENT
    if language:
        return Form.CODE
    if suffix in _AMONG_NOTES and (place.in_notebook or not place.in_code):
        return _AMONG_NOTES[suffix]
    if "." in name:
        return Omission.FORMAT
    is_prose = _PERSONAL.fullmatch(name) or _FOR_READERS.fullmatch(name)
    return Form.PROSE if is_prose else Form.CODE


def form_at(path: str, name: str, siblings: Collection[str], place: Place) -> Form | Omission:
    """As `form_of`, but mail programs give their files names that say nothing."""
    form = form_of(name, place)
    if name.startswith(".") or is_private(name):
        return form
    if name.endswith(".emlx") or mail.is_mail_file(path, siblings):
        return Omission.DISCARDED if mail.is_thrown_away(path) else Form.DOCUMENT
    return form


def is_a_note(name: str, place: Place) -> bool:
    """Whether prose is the kind that people write for themselves."""
    if _FOR_READERS.fullmatch(name):
        return False
    return place.in_notebook or not place.in_code or bool(_PERSONAL.fullmatch(name))


def _is_code(name: str) -> bool:
    return name in MANIFESTS or name in (".git", "src") or language_of(name) not in (None, *PROSE)


def is_kept_from_agents(root: Path, relative: str) -> bool:
    """For a file that need not exist any more: whether it is not read, or a vault excludes it."""
    place, path = Place.around(root), root
    for name in PurePosixPath(relative).parts:
        names = [each.name for each in path.glob("*")]
        place, path = place.entering(str(path), names), path / name
        is_folder = path != root / relative
        judged = why_skipped(name, names) if is_folder else form_of(name, place)
        if isinstance(judged, Omission) or place.ignores.excludes(str(path), is_folder=is_folder):
            return True
    return place.keeps_from_agents(str(path))
