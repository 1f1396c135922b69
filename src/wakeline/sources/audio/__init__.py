"""What the microphone, system audio and recordings share."""

import functools
import math
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from wakeline.core.collecting import Event, Run, SourceKind
from wakeline.core.errors import WakelineError
from wakeline.core.options import Caption
from wakeline.core.workers import Worker
from wakeline.models.cache import RETRY_SECONDS
from wakeline.models.speech import whisper
from wakeline.sources.sensing import with_gaps

LANGUAGES = ("en", "ru")


class Stream(StrEnum):
    MICROPHONE = "microphone"
    SYSTEM_AUDIO = "system-audio"
    RECORDING = "recording"


@dataclass(frozen=True, slots=True)
class Options:
    stream: Stream
    location: str  # a device or a file
    models: dict[str, str]  # for each language that may be spoken

    @property
    def first_model(self) -> str:
        return next(iter(self.models.values()))


@dataclass(frozen=True, slots=True)
class Wanted:
    """A Worker has heard a language whose model has yet to be fetched."""

    model: str


@dataclass(frozen=True)
class AudioOptions:
    languages: Annotated[
        Sequence[str], Caption("The languages you speak, by code", "Коды ваших языков")
    ] = ()
    model: Annotated[
        str, Caption("A Whisper model, by hub name or folder", "Модель Whisper: имя или папка")
    ] = ""


def options_of(run: Run, stream: Stream, location: str) -> Options:
    chosen = run.options_as(AudioOptions)
    named = " ".join(chosen.languages).replace(",", " ").lower().split() or LANGUAGES
    languages = sorted(named, key=lambda language: language != "en")  # the small download first
    return Options(
        stream, location, {it: chosen.model or whisper.model_for(it) for it in languages}
    )


def prepare_model(model: str, run: Run) -> None:
    if not whisper.is_prepared(model):
        if not Path(model).expanduser().is_dir():
            run.log("request", "speech model download")
        with Worker() as worker:
            list(worker.stream(_prepare, model, stop=run.stop))


def follow(run: Run, stream: Stream) -> Iterator[Event]:
    return with_gaps(_follow(options_of(run, stream, run.location), run), run)


def _follow(options: Options, run: Run) -> Iterator[Event]:
    """Listening goes on with the first model while another is fetched."""
    from wakeline.sources.audio.ear import listen

    prepare_model(options.first_model, run)
    if run.stop.is_set():
        return
    fetching, began = threading.Thread(), -math.inf
    for event in listen(options, run.stop):
        if not isinstance(event, Wanted):
            yield event
        elif not fetching.is_alive() and time.monotonic() - began > RETRY_SECONDS:
            fetching = threading.Thread(target=_fetch, args=(event.model, run), daemon=True)
            began = time.monotonic()
            fetching.start()


def _fetch(model: str, run: Run) -> None:
    try:
        prepare_model(model, run)
    except WakelineError as error:
        run.log("failed", str(error))


def _prepare(model: str) -> list[None]:
    """As a stream, which a pause can stop in the middle of a download."""
    whisper.prepare(model)
    return []


MICROPHONE = SourceKind(
    label=Caption("Microphone", "Микрофон"),
    about=Caption("What you say; no recording is kept", "Ваша речь; запись не хранится"),
    collect=functools.partial(follow, stream=Stream.MICROPHONE),
    open_to_agents=True,
    options=AudioOptions,
    location=Caption("A device's name", "Название устройства"),
    captures=True,
)
SYSTEM_AUDIO = replace(
    MICROPHONE,
    label=Caption("System audio", "Системный звук"),
    about=Caption("What you hear; no recording is kept", "Что вы слышите; запись не хранится"),
    collect=functools.partial(follow, stream=Stream.SYSTEM_AUDIO),
)
