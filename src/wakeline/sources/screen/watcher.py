"""The loop that looks at the desktop once a second. It runs in a Worker."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from wakeline.core.clock import from_epoch
from wakeline.core.collecting import Event, Gap
from wakeline.core.records import Observation
from wakeline.language.secrets import redact
from wakeline.sources import platforms
from wakeline.sources.platforms import Camera, Desktop, Hidden, Strain, Window
from wakeline.sources.screen import Options
from wakeline.sources.screen.exclusions import Exclusions
from wakeline.sources.screen.eyes import LOOK_SECONDS, AccessibilityEye, CameraEye, Eye
from wakeline.sources.screen.focus import ASLEEP_SECONDS, Focus
from wakeline.sources.screen.titles import steady

GAP_SECONDS = 5  # less than this unseen is a change of windows, or a page that loads
READING_SHARE = 0.1  # of the idle limit: the time after the last input that counts at once


def watch(options: Options) -> Iterator[Iterator[Event]]:
    platform = platforms.current()
    watcher, strain = Watcher(platform.desktop(), options), Strain(platform)
    while True:
        yield watcher.look(time.time(), strain.slowdown)
        time.sleep(LOOK_SECONDS * strain.slowdown)


class Watcher:
    def __init__(self, desktop: Desktop, options: Options) -> None:
        self._desktop, self._options = desktop, options
        sight, exclusions = desktop.sight(), Exclusions(options.exclude)
        self._eye: Eye = (
            CameraEye(sight, exclusions, options.reads_text)
            if isinstance(sight, Camera)
            else AccessibilityEye(sight, exclusions, options.reads_text)
        )
        self._focus = Focus()
        # `screen` and `screen-time` may both run; whichever holds this counts the time.
        self._timekeeper = FileLock(Path(options.home, "screen-time.lock"), blocking=False)
        self._focused, self._switched = 0, 0.0
        self._seen = 0.0  # the last look that saw, or that a Gap reaches

    def look(self, now: float, slowdown: int = 1) -> Iterator[Event]:
        idle = self._desktop.idle_seconds()
        is_away = idle >= self._options.idle_seconds or self._desktop.is_locked()
        focused = window = None
        try:
            focused = None if is_away else self._desktop.focused()
            if focused and self._eye.may_see(focused):
                window = focused
                yield from self._eye.see(window, now, min(idle, now - self._switched), slowdown)
            self._seen = now
        except Hidden as cause:
            yield from self._miss(now, str(cause))
        if not window:
            yield from self._eye.rest(now, is_away)
        if focused and focused.id != self._focused:
            self._focused, self._switched = focused.id, now
        yield from self._count_time(window, now, now - idle)

    def _miss(self, now: float, reason: str) -> Iterator[Gap]:
        if not 0 <= now - self._seen <= ASLEEP_SECONDS:
            self._seen = now
        elif now - self._seen >= GAP_SECONDS:
            yield Gap(from_epoch(self._seen), from_epoch(now), reason)
            self._seen = now

    def _count_time(self, window: Window | None, now: float, touched: float) -> list[Observation]:
        if not self._timekeeper.is_locked:
            with contextlib.suppress(Timeout):
                self._timekeeper.acquire()
        label = self._label(window) if window and self._timekeeper.is_locked else None
        active = max(touched, self._switched) + READING_SHARE * self._options.idle_seconds
        return self._focus.look(label, now, active)

    def _label(self, window: Window) -> tuple[str, str] | None:
        if (is_private := self._eye.is_private(window)) is None:
            return None if self._eye.will_know(window) else (window.app, window.app)
        return None if is_private else (window.app, redact(steady(window.title)))
