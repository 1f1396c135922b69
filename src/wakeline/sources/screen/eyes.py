"""The two ways to read windows: in pictures of the display, or as they describe themselves."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator

from wakeline.core.clock import from_epoch
from wakeline.core.collecting import Event, Gap
from wakeline.core.patterns import lazy_regex
from wakeline.sources.platforms import Accessibility, Camera, Contents, Hidden, Pixels, Window
from wakeline.sources.screen.browsers import PrivateWindows
from wakeline.sources.screen.exclusions import Exclusions
from wakeline.sources.screen.frames import View, views_of
from wakeline.sources.screen.lines import SHARE_OF_A_CORE
from wakeline.sources.screen.pages import Pages
from wakeline.sources.screen.reader import ScreenReader, show
from wakeline.sources.screen.titles import BROWSER, CHROME_AND_KIN
from wakeline.sources.sensing import BACKLOG

LOOK_SECONDS = 1
RESTFUL_SECONDS = 2.5  # between readings, while neither the user nor the screen moves

# To a screen reader these add a word in brackets, in any language, for a private or guest window.
_AFTER_BROWSER = lazy_regex(r".*\b(?:Chrome|Chromium|Brave|Edge)\b(.*)", re.DOTALL)
_BRACKET = lazy_regex(r"[(\[（]")


class Eye(ABC):
    def __init__(self, exclusions: Exclusions) -> None:
        self._exclusions = exclusions

    def may_see(self, window: Window) -> bool:
        return not (self._exclusions.covers(window.app, window.title) or self.is_private(window))

    @abstractmethod
    def is_private(self, window: Window) -> bool | None:
        """None while that is not known."""

    @abstractmethod
    def will_know(self, window: Window) -> bool:
        """Whether a few more looks will tell if it is private."""

    @abstractmethod
    def see(self, focused: Window, now: float, quiet: float, slowdown: int) -> Iterator[Event]:
        """Read, `quiet` seconds after the last input or change of focus."""

    @abstractmethod
    def rest(self, now: float, is_away: bool) -> Iterator[Event]:
        """Report what is waiting, and let go of what was seen."""


class CameraEye(Eye):
    """Reads all that shows on the focused display."""

    def __init__(self, camera: Camera, exclusions: Exclusions, reads_text: bool) -> None:
        super().__init__(exclusions)
        self._camera, self._private, self._shot = camera, PrivateWindows(), 0.0
        self._reader = ScreenReader(exclusions) if reads_text else None

    def is_private(self, window: Window) -> bool | None:
        return self._private.verdict(window)

    def will_know(self, window: Window) -> bool:
        return self._private.can_inspect(window)

    def see(self, focused: Window, now: float, quiet: float, slowdown: int) -> Iterator[Event]:
        reader = self._reader
        if not reader:
            if self._private.wants_look(focused):
                self._shoot(focused)
            return
        is_restful = reader.is_restful and quiet > RESTFUL_SECONDS
        if not (is_restful and 0 <= now - self._shot < RESTFUL_SECONDS):
            self._shot, reader.lines.share = now, SHARE_OF_A_CORE / slowdown
            yield from reader.read(*self._shoot(focused), now)
        yield from reader.pages.tick(now)
        if reader.lines.has_refused:
            reader.lines.has_refused = False
            yield Gap(from_epoch(now), from_epoch(now + 2 * LOOK_SECONDS * slowdown), BACKLOG)

    def rest(self, now: float, is_away: bool) -> Iterator[Event]:
        if self._reader:
            yield from self._reader.rest(now)
            if is_away:
                self._reader.lines.forget()

    def _shoot(self, focused: Window) -> tuple[Pixels, list[View]]:
        """A frame, and the views in it that may be read."""
        display, frame = self._camera.shoot(focused)
        views = [v for v in views_of(self._camera.windows(), display) if self.may_see(v.window)]
        for view in views:
            if self._private.wants_look(view.window):
                self._private.inspect(view, frame)
            if self._reader and self.is_private(view.window):
                self._reader.pages.discard(view.window.id)
        return frame, [view for view in views if self.is_private(view.window) is False]


class AccessibilityEye(Eye):
    """Reads the focused window alone."""

    def __init__(self, source: Accessibility, exclusions: Exclusions, reads_text: bool) -> None:
        super().__init__(exclusions)
        self._source, self._reads_text, self._pages = source, reads_text, Pages()
        self._window: Window | None = None
        self._held: Contents | None = None
        self._due, self._is_mute = 0.0, False

    def is_private(self, window: Window) -> bool | None:
        if not CHROME_AND_KIN.search(window.app):
            return False
        named = _AFTER_BROWSER.match(self._source.title_of(window) or "")
        return named and bool(_BRACKET.search(named[1]))

    def will_know(self, window: Window) -> bool:
        return False

    def see(self, focused: Window, now: float, quiet: float, slowdown: int) -> Iterator[Event]:
        """A page may change before its title does, so text is held until the next look."""
        if not self._reads_text:
            return
        if self._window and self._window.id != focused.id:
            yield from self.rest(now, is_away=False)
        if self._held and focused == self._window:
            yield from self._show(focused, self._held, now)
        self._window, self._held = focused, None
        if now >= self._due:
            began = time.process_time()
            if self.is_private(focused) is False:
                self._held = self._source.contents(focused, bool(BROWSER.search(focused.app)))
            wait = (time.process_time() - began) * slowdown / SHARE_OF_A_CORE
            self._due = now + max(wait, RESTFUL_SECONDS if quiet > RESTFUL_SECONDS else 0)
            self._is_mute = not self._held
        yield from self._pages.tick(now)
        if self._is_mute:
            raise Hidden(
                "The focused window gives no text, and a screenshot would be written to disk. "
                "Turn on accessibility for the desktop and for that program."
            )

    def rest(self, now: float, is_away: bool) -> Iterator[Event]:
        if self._window:
            yield from self._pages.leave(self._window.id, now)
        self._window = self._held = None
        self._due, self._is_mute = 0, False

    def _show(self, window: Window, contents: Contents, now: float) -> Iterator[Event]:
        if any(map(self._exclusions.covers_address, contents.addresses)):
            yield from self._pages.leave(window.id, now)
        else:
            address = re.split(r"[?#]", contents.addresses[0])[0] if contents.addresses else ""
            yield from show(self._pages, window, address, contents.text, now)
