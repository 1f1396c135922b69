"""Recordings and screenshots. They are imported on purpose, so they keep their words."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from wakeline.core.clock import from_epoch
from wakeline.core.collecting import Event, Run
from wakeline.core.errors import TooLarge
from wakeline.core.patterns import lazy_regex
from wakeline.core.payloads import WindowData
from wakeline.core.records import Kind, Observation
from wakeline.core.workers import Worker
from wakeline.language.secrets.misread import redact_recognised
from wakeline.sources.screen.exclusions import without_own_output

SOUND_SUFFIXES = frozenset(
    {".aac", ".aif", ".aiff", ".amr", ".caf", ".flac", ".m4a", ".mp3"}
    | {".oga", ".ogg", ".opus", ".wav", ".webm", ".wma"}
)
PIECE_SECONDS = 300  # the longest that half a minute of sound may take to read

PICTURE_SUFFIXES = frozenset({".bmp", ".jpeg", ".jpg", ".png", ".webp"})
MOST_BYTES = 100 * 2**20
HEAD_BYTES = 8192
READ_SECONDS = 180

_NAME = lazy_regex(r"screen[ _-]?(?:shot|cap|grab)|cleanshot|scrot|снимок экрана|скрин", re.I)
_METADATA = lazy_regex(rb"screenshot|spectacle|flameshot|greenshot", re.I)


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in SOUND_SUFFIXES


def read_recording(path: Path, run: Run) -> Iterator[Event]:
    """Nobody is taken to be its speaker."""
    from wakeline.sources.audio import Stream, Wanted, options_of, prepare_model
    from wakeline.sources.audio.files import check, transcribe

    options = options_of(run, Stream.RECORDING, str(path))
    with Worker() as worker:
        worker.call(check, path)  # before a model is downloaded for nothing
    missing: str | None = options.first_model
    while missing:  # a language whose model must be fetched starts the recording over
        prepare_model(missing, run)
        missing = None
        with Worker() as worker:
            for event in worker.stream(transcribe, options, timeout=PIECE_SECONDS, stop=run.stop):
                if isinstance(event, Wanted):
                    missing = event.model
                    break
                yield event


def is_screenshot(path: Path) -> bool:
    """By the name or the metadata that a screenshot tool gives."""
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        return False
    with path.open("rb") as file:
        name = unicodedata.normalize("NFKC", path.name)
        return bool(_NAME.search(name) or _METADATA.search(file.read(HEAD_BYTES)))


def read_screenshot(path: Path, run: Run) -> Iterator[Event]:
    if path.stat().st_size > MOST_BYTES:
        raise TooLarge(f"A screenshot may take up to {MOST_BYTES // 2**20} MB.")
    with Worker() as worker:
        yield from worker.stream(_observe, path, timeout=READ_SECONDS, stop=run.stop)


def _observe(path: Path) -> Iterator[Observation]:
    from wakeline.models.ocr import read_image

    if text := "\n".join(without_own_output(read_image(path.read_bytes()))):
        yield Observation(
            ref=str(path),
            kind=Kind.SCREEN,
            pool="screen",
            title=path.name,
            text=redact_recognised(text),
            at=from_epoch(path.stat().st_mtime),
            data=WindowData(app="Screenshot"),
        )
