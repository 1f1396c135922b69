"""Files that operations write at the user's request."""

from pathlib import Path

from wakeline.domain.errors import Conflict, InvalidInput
from wakeline.operations.memory import Memory


def writable(memory: Memory, path: str, replaces: bytes) -> Path:
    """Only an earlier file of the same kind, which begins with `replaces`, is ever overwritten."""
    target = Path(path).resolve()
    if not target.parent.is_dir() or target.is_dir():
        raise InvalidInput("Name a file in a folder that exists.")
    if memory.home.path in target.parents:
        raise InvalidInput("Choose a place outside Wakeline's home.")
    if target.exists() and not (
        target.is_file() and _start(target, len(replaces)) in (replaces, b"")
    ):
        raise Conflict("Another kind of file is there already. Choose another name.")
    return target


def _start(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)
