"""What a browser shows only in its toolbar: the address, and that a window is private."""

import functools
import re
from collections.abc import Sequence

from wakeline.core.errors import Unavailable
from wakeline.core.patterns import lazy_regex
from wakeline.models.ocr.engine import Engine, shared_engine
from wakeline.models.ocr.layout import Box, find_blocks
from wakeline.sources.platforms import Pixels, Window
from wakeline.sources.screen.frames import View
from wakeline.sources.screen.lines import key_of
from wakeline.sources.screen.titles import ARC_AND_KIN, CHROME_AND_KIN

TOOLBAR_HEIGHT = 190  # pixels; enough at twice the usual scale
BADGE_WIDTH, BADGE_DEPTH = 640, 80
LOOKS_TO_CLEAR, LOOKS_PER_TITLE = 2, 4  # a toolbar may be drawn late, or hidden at first
TITLES_KEPT = 500

_BADGE = lazy_regex(
    r"(?:\S{1,3}\s){0,2}(?:in[ck][oó]gnito|инкогнито|(?:in)?private|navigation privée)"
    r"(?:\s\S{1,3}){0,3}",
    re.IGNORECASE,
)
_ADDRESS = lazy_regex(
    r"(?<!\S)(?:https?://)?((?:[\w-]+\.)+[a-z]{2,}|localhost|\d+(?:\.\d+){3})(:\d+)?(/[^\s?#]*)?"
    r"|(?<=File )/[^\s?#]+"
)


def without_toolbar(lines: Sequence[tuple[Box, str]]) -> tuple[str, list[tuple[Box, str]]]:
    """The address without its query, and the page below it: the tabs name other pages."""
    for box, text in lines:
        is_below_tabs = box.top > TOOLBAR_HEIGHT // 6 and box.bottom < TOOLBAR_HEIGHT
        found = _ADDRESS.search(text) if is_below_tabs else None
        if found and len(text) - len(text[found.start() :].split()[0]) < len("< > C Not secure"):
            address = found[0].replace("|", "l")  # a usual misreading, and no address has a bar
            return address, [line for line in lines if line[0].top >= box.bottom]
    return "", list(lines)


class PrivateWindows:
    """Chrome and its kin leave "Incognito" out of the title, so the badge has to be read."""

    def __init__(self) -> None:
        self._verdicts: dict[int, bool] = {}
        self._clean_looks: dict[tuple[int, str], int] = {}
        self._badges: dict[int, bool] = {}

    def verdict(self, window: Window) -> bool | None:
        """Whether a window is private, or None while that is not known."""
        if window.is_private or ARC_AND_KIN.search(window.app):  # these have no toolbar to read
            return window.is_private
        return self._verdicts.get(window.id) if CHROME_AND_KIN.search(window.app) else False

    def wants_look(self, window: Window) -> bool:
        looks = self._clean_looks.get((window.id, window.title), 0)
        has_badge = bool(CHROME_AND_KIN.search(window.app))
        return has_badge and looks < LOOKS_PER_TITLE and self.can_inspect

    @property
    def can_inspect(self) -> bool:
        return self._engine is not None

    def inspect(self, view: View, frame: Pixels) -> None:
        """Look for the badge. A toolbar that is partly hidden clears nothing."""
        width = view.box.width
        corner = Box(max(0, width - BADGE_WIDTH), 0, width, min(TOOLBAR_HEIGHT, view.box.height))
        if len(self._clean_looks) + len(self._badges) > TITLES_KEPT:
            self._clean_looks, self._badges = {}, {}
        is_hidden = any(c.within(corner._replace(bottom=BADGE_DEPTH)).area for c in view.covers)
        if self._has_badge(view, frame, corner):
            self._verdicts[view.window.id] = True
        elif view.has_corner and not is_hidden:
            key = (view.window.id, view.window.title)
            self._clean_looks[key] = self._clean_looks.get(key, 0) + 1
            if self._clean_looks[key] >= LOOKS_TO_CLEAR:
                self._verdicts[view.window.id] = False

    def _has_badge(self, view: View, frame: Pixels, corner: Box) -> bool:
        grey = view.grey(frame, corner)
        for box in find_blocks(grey):
            if self._engine and box.is_line and 2 * box.height < box.width < 20 * box.height:
                line = grey[box.slices]
                if (key := key_of(line)) not in self._badges:
                    self._badges[key] = bool(_BADGE.fullmatch(self._engine.read_line(line)))
                if self._badges[key]:
                    return True
        return False

    @functools.cached_property
    def _engine(self) -> Engine | None:
        try:
            return shared_engine()
        except Unavailable:
            return None
