"""Files that are never read, whether on disk or in a repository's history."""

import os
import stat

from wakeline.core.errors import Unreadable
from wakeline.core.patterns import lazy_regex

LOCK_FILES = frozenset(
    """bun.lock bun.lockb cargo.lock composer.lock flake.lock gemfile.lock go.sum mix.lock
    npm-shrinkwrap.json package-lock.json pdm.lock pipfile.lock pixi.lock pnpm-lock.yaml
    poetry.lock pubspec.lock uv.lock yarn.lock""".split()  # noqa: SIM905
)

_PRIVATE_FILE = lazy_regex(
    r"""(?ix)
    \.env(?:rc)?(?:[._-].*)? | .*\.env | id_(?:rsa|dsa|ecdsa|ed25519).*
    | .*\.(?:pem|key|p8|p12|pfx|jks|keystore|kdbx|ppk|gpg|asc|ovpn|tfvars|tfstate)(?:\.json)?
    | [._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials) | kubeconfig
    | (?:.*[._-])?(?:secrets?|credentials?|passwords|service[_-]?account(?:[_-]?key)?)
      (?:\.(?:json|ya?ml|toml|ini|cfg|txt|csv|xml|properties))?
    | client_secret.*\.json | (?:token|auth)\.json
    """
)
_PRIVATE_FOLDERS = frozenset({".aws", ".gnupg", ".kube", ".ssh", ".secrets"})
_GENERATED_FILE = lazy_regex(
    r"""(?ix)
    .*(?: [.-]min\.(?:js|css) | \.(?:bundle|chunk)\.js | _pb2(?:_grpc)?\.pyi? | \.pb\.(?:go|cc|h)
        | \.(?:g|freezed)\.dart | [._]generated\.\w+ | \.(?:map|pyc|swp|swo|tmp|bak|orig|msf) | ~ )
    | ~\$.* | \#.*\# | \.\#.* | \.DS_Store
    """
)
_FOREIGN_FOLDER = lazy_regex(
    r"node_modules|bower_components|_?vendor(?:ed)?|third[_-]?party|(?:site|dist)-packages|dist"
    r"|__pycache__|__generated__|Pods|DerivedData|htmlcov|.*\.(?:egg|dist)-info|\.venv|\.\w+_cache"
)
ICLOUD_STUB = ".icloud"  # until macOS 14, `.plan.md.icloud` stood for `plan.md`
_SF_DATALESS = 0x40000000
_RECALLED = 0x1000 | 0x40000 | 0x400000  # OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS
_OWN_EXPORT = lazy_regex(r'\s*\{\s*"record":\s*"wakeline-export"')


def refuse_own_export(text: str) -> None:
    """It holds the hidden pools, and what has been forgotten since."""
    if _OWN_EXPORT.match(text):
        raise Unreadable("Wakeline never reads its own export back. `archive` moves a memory.")


def is_placeholder(name: str, found: os.stat_result) -> bool:
    """Whether only its name is on this disk, so that reading it would download it."""
    if name.startswith(".") and name.endswith(ICLOUD_STUB):
        return True
    # On Windows a folder is marked while any of it is missing, so its files have to tell.
    recalled = getattr(found, "st_file_attributes", 0) & _RECALLED and stat.S_ISREG(found.st_mode)
    return bool(recalled or getattr(found, "st_flags", 0) & _SF_DATALESS)


def is_private(path: str) -> bool:
    """Whether a `/`-separated path is a file of keys or secrets."""
    *folders, name = path.split("/")
    return bool(_PRIVATE_FILE.fullmatch(name)) or not _PRIVATE_FOLDERS.isdisjoint(folders)


def is_foreign_folder(name: str) -> bool:
    return bool(_FOREIGN_FOLDER.fullmatch(name))


def is_generated(path: str) -> bool:
    """Whether a `/`-separated path was vendored or made by a tool."""
    *folders, name = path.split("/")
    return bool(_GENERATED_FILE.fullmatch(name)) or any(map(is_foreign_folder, folders))


def is_written_by_hand(path: str) -> bool:
    return not is_generated(path) and path.rpartition("/")[2].lower() not in LOCK_FILES
