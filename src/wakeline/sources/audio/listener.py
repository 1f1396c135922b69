"""Listens to a stream. It runs in a Worker."""

import functools
import itertools
import math
import queue
import threading
import time
from collections.abc import Iterator

from wakeline.core.clock import from_epoch
from wakeline.core.collecting import Event, Gap
from wakeline.core.errors import Unreadable
from wakeline.models.speech import RATE, Sound
from wakeline.models.speech.voice import Gate, Utterance
from wakeline.sources import platforms
from wakeline.sources.audio import Options, Stream, Wanted
from wakeline.sources.audio.echo import Block, Speakers, in_time, without_echo
from wakeline.sources.audio.scribe import Scribe
from wakeline.sources.platforms import Strain
from wakeline.sources.sensing import BACKLOG

SHARE_OF_A_CORE = 0.18
PAUSE_SECONDS = 1  # after the gate has closed
ASLEEP_SECONDS = 30
UNLOAD_SECONDS = 120
MOST_BLOCKS = 30  # of a second each
STALLED_SECONDS = 30


class Inlet:
    """Keeps recording while the recogniser is busy, up to a limit."""

    def __init__(self, sounds: Iterator[Sound]) -> None:
        self._blocks: queue.Queue[Block] = queue.Queue(MOST_BLOCKS)
        self._arrived = time.monotonic()
        self._error: Exception | None = None
        self.is_closed = False
        threading.Thread(target=self._record, args=(sounds,), daemon=True).start()

    def take(self) -> list[Block]:
        """What has been recorded since the last time."""
        if blocks := [self._blocks.get() for _ in range(self._blocks.qsize())]:
            self._arrived = time.monotonic()
        elif self._error:
            raise self._error
        elif time.monotonic() - self._arrived > STALLED_SECONDS:
            raise Unreadable("The audio device gives no sound.")
        return in_time(blocks)

    def _record(self, sounds: Iterator[Sound]) -> None:
        lost_since = None
        try:
            for sound in itertools.takewhile(lambda _: not self.is_closed, sounds):
                block = Block(time.time() - len(sound) / RATE, sound, lost_since)
                try:
                    self._blocks.put_nowait(block)
                    lost_since = None
                except queue.Full:
                    lost_since = lost_since or block.start
        except Exception as error:  # noqa: BLE001 - it is raised again on the taker's thread
            self._error = error


_streams: dict[int, tuple[Inlet, "Listener", Strain]] = {}


def news_of(key: int, options: Options) -> Iterator[list[Event | Wanted]]:
    """The events of each block that has come. A stream opens when it is first asked for."""
    inlet, listener, strain = stream = _streams.pop(key, None) or _open(options)
    try:
        for block in inlet.take():
            yield list(listener.hear(block, strain.slowdown))
        _streams[key] = stream
    finally:
        inlet.is_closed = key not in _streams  # the process may live on for another stream


def _open(options: Options) -> tuple[Inlet, "Listener", Strain]:
    platform = platforms.current()
    is_microphone = options.stream is Stream.MICROPHONE
    record = platform.microphone if is_microphone else platform.system_audio
    listener = Listener(options, _speakers() if is_microphone else None)
    return Inlet(record(options.location)), listener, Strain(platform)


@functools.cache
def _speakers() -> Speakers:
    return Speakers(lambda: platforms.current().system_audio(""))


class Listener:
    """Whisper costs the same for a word as for half a minute, so speech waits for company."""

    def __init__(self, options: Options, speakers: Speakers | None = None) -> None:
        self._gate, self._scribe, self._speakers = Gate(), Scribe(options), speakers
        self._ended: list[Utterance] = []  # for one block, until the speakers' sound is in too
        self._heard_until = math.inf
        self._transcribed = self._cost = 0.0

    def hear(self, block: Block, slowdown: int = 1) -> Iterator[Event | Wanted]:
        if block.lost_since:
            yield Gap(from_epoch(block.lost_since), from_epoch(block.start), BACKLOG)
        is_broken = block.lost_since or block.start - self._heard_until > ASLEEP_SECONDS
        self._heard_until = block.end
        if is_broken:
            self._ended += self._gate.close()
        for utterance in self._ended:
            for own in self._without_echo(utterance):
                yield from self._scribe.add(own)
        if is_broken:
            yield from self._scribe.flush()
        self._ended = self._gate.feed(block.sound, block.start)
        if self._is_due(block.end, slowdown):
            began = time.process_time()
            yield from self._scribe.flush()
            self._transcribed, self._cost = block.end, time.process_time() - began
        elif not self._scribe.waiting and block.end - self._transcribed > UNLOAD_SECONDS:
            self._scribe.unload()

    def _without_echo(self, utterance: Utterance) -> list[Utterance]:
        if not self._speakers:
            return [utterance]
        return without_echo(utterance, self._speakers.around(utterance))

    def _is_due(self, now: float, slowdown: int) -> bool:
        waiting = self._scribe.waiting
        return (
            bool(waiting)
            and not (self._gate.is_open or self._ended)
            and now - waiting[-1].end >= PAUSE_SECONDS
            and abs(now - self._transcribed) >= self._cost * slowdown / SHARE_OF_A_CORE
        )
