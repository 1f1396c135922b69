"""One Worker listens to all the streams, so that they share a speech model."""

import contextlib
import itertools
import math
import queue
import threading
import time
from collections.abc import Iterator

from wakeline.core.clock import now
from wakeline.core.collecting import CaughtUp, Event, Gap
from wakeline.core.errors import Unavailable
from wakeline.core.workers import Worker
from wakeline.core.workers.worker import STOP_CHECK_SECONDS
from wakeline.sources.audio import Options, Wanted
from wakeline.sources.sensing import HEARTBEAT_SECONDS, HUNG_SECONDS

ROUND_SECONDS = 0.5
INTERRUPTED = "another audio source stopped"

Outlet = queue.SimpleQueue[list[Event | Wanted] | Exception]


class Ear:
    """Asks its Worker for each stream's news in turn. A missing device costs the others nothing."""

    def __init__(self) -> None:
        self.streams: dict[int, tuple[Options, Outlet]] = {}
        self.ended = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self.ended.set()
        self._thread.join()

    def _serve(self) -> None:
        with Worker() as worker:
            while not self.ended.wait(ROUND_SECONDS):
                for key, (options, outlet) in self.streams.copy().items():
                    if self.ended.is_set():
                        return
                    news = worker.stream(_hear, key, options, timeout=HUNG_SECONDS, stop=self.ended)
                    try:
                        for events in news:
                            outlet.put(events)
                    except Exception as error:  # noqa: BLE001 - the stream's thread raises it
                        with _lock:
                            del self.streams[key]
                            outlet.put(error)
                            # After a crash or a stall, only a new process frees the device.
                            if not (self.streams and isinstance(error, Unavailable)):
                                self.ended.set()


_ear: Ear | None = None
_lock, _keys = threading.Lock(), itertools.count()


def listen(options: Options, stop: threading.Event) -> Iterator[Event | Wanted]:
    """Stopping kills the process, and with it all that was in flight. The others start anew."""
    while not stop.is_set():
        stored = now()
        for event in _attend(options, stop):
            stored = now()
            yield event
        if not stop.wait(ROUND_SECONDS):  # a pause stops all the streams, one after another
            yield Gap(stored, now(), INTERRUPTED)


def _attend(options: Options, stop: threading.Event) -> Iterator[Event | Wanted]:
    global _ear
    outlet, reported = Outlet(), -math.inf
    with _lock:
        _ear = ear = _ear if _ear and not _ear.ended.is_set() else Ear()
        ear.streams[key := next(_keys)] = options, outlet
    try:
        while not (stop.is_set() or (ear.ended.is_set() and outlet.empty())):
            with contextlib.suppress(queue.Empty):
                if isinstance(events := outlet.get(timeout=STOP_CHECK_SECONDS), Exception):
                    raise events
                if events or time.monotonic() - reported > HEARTBEAT_SECONDS:
                    yield from (*events, CaughtUp())
                    reported = time.monotonic()
    finally:
        if key in ear.streams:
            ear.close()


def _hear(key: int, options: Options) -> Iterator[list[Event | Wanted]]:
    from wakeline.sources.audio.listener import news_of  # only the Worker loads all this

    return news_of(key, options)
