"""Published models are fetched and converted once, into a folder that appears only when whole."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from wakeline.core.errors import Unavailable
from wakeline.core.home.paths import models_folder
from wakeline.core.network import hub
from wakeline.core.workers import Worker

WEIGHTS = "model.safetensors"
# What a publisher changes later must not change Wakeline's answers.
REVISIONS = {
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": "1427fd652930e4ba29e8149678df786c240d8825",
    "deepset/tinyroberta-squad2": "12b287c9df677e28b07f0a023850dba68c997dbf",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
}
PROGRESS_SECONDS, RETRY_SECONDS = 0.25, 600

T = TypeVar("T")
Convert = Callable[[Path, Path], None]  # from the published files' folder into an empty one


def folder_for(kind: str, format: int, name: str) -> Path:
    """It changes with the format of the conversion, and with the weights in a user's folder."""
    identity = f"{format} {name}"
    if (weights := Path(name).expanduser() / WEIGHTS).is_file():
        identity += f" {weights.stat().st_size} {weights.stat().st_mtime_ns}"
    return models_folder() / f"{kind}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"


def build_once(target: Path, fill: Callable[[Path], None]) -> None:
    """Several processes may ask at once, and one of them builds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if target.exists():
            return
        draft = target.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            fill(draft)
            draft.rename(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def load(model: Callable[[Path], T], folder: Path) -> T:
    try:
        return model(folder)
    except Exception:  # noqa: BLE001 - onnxruntime's errors share no narrower base
        shutil.rmtree(folder, ignore_errors=True)
        raise Unavailable("its cached files did not load, and will be built again") from None


def fetch(
    name: str, files: list[str], advance: Callable[[int, int], None] = lambda done, size: None
) -> Path:
    """The folder of a model that is named by its path or by its name on the hub.

    `advance` is told how many bytes have come, and of how many.
    """
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    return hub.download(name, REVISIONS.get(name), files, advance)


class Builder:
    """Fetches and converts models in a worker, and knows how far the download is."""

    def __init__(self, files: list[str], convert: Convert, on_download: Callable[[], None]) -> None:
        self._files, self._convert, self._on_download = files, convert, on_download
        self._worker = Worker()
        self._bytes = (0, 0)

    @property
    def progress(self) -> str:
        """To follow a few words about the model: " (120 of 471 MB)", or nothing."""
        done, size = self._bytes
        return f" ({done / 1e6:.0f} of {size / 1e6:.0f} MB)" if size > 1e6 else ""

    def build(self, name: str, target: Path) -> None:
        if target.exists():
            return
        if not Path(name).expanduser().is_dir():
            self._on_download()
        try:
            with self._worker as worker:
                for reached in worker.stream(_build, name, target, self._files, self._convert):
                    self._bytes = reached
        finally:
            self._bytes = (0, 0)

    def close(self) -> None:
        self._worker.close()


def _build(
    name: str, target: Path, files: list[str], convert: Convert
) -> Iterator[tuple[int, int]]:
    reached = [0, 0]

    def advance(done: int, size: int) -> None:
        reached[:] = max(done, reached[0]), max(size, reached[1])

    with ThreadPoolExecutor(1) as thread:
        built = thread.submit(
            build_once, target, lambda draft: convert(fetch(name, files, advance), draft)
        )
        while wait([built], PROGRESS_SECONDS).not_done:
            yield reached[0], reached[1]
    built.result()
