"""What a browser shows only in its toolbar: the address, and that a window is private."""

import functools
import re
from collections.abc import Sequence

from wakeline.core.errors import Unavailable
from wakeline.core.patterns import lazy_regex
from wakeline.models.ocr.engine import Engine, shared_engine
from wakeline.models.ocr.layout import Box, Grey, find_blocks
from wakeline.sources.platforms import Pixels, Window
from wakeline.sources.screen.frames import View
from wakeline.sources.screen.lines import key_of
from wakeline.sources.screen.titles import ARC_AND_KIN, CHROME_AND_KIN

TOOLBAR_HEIGHT = 190  # pixels; enough at twice the usual scale
BADGE_WIDTH = 640  # likewise
BADGE_DEPTH = 80  # at the usual scale
NARROWEST = 630  # likewise; Chromium drops the badge's word below 580, and some words are longer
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
        return has_badge and looks < LOOKS_PER_TITLE and self.can_inspect(window)

    def can_inspect(self, window: Window) -> bool:
        return window.box.width >= NARROWEST * window.scale and self._engine is not None

    def inspect(self, view: View, frame: Pixels) -> None:
        """Look for the badge. A toolbar that is partly hidden, or not drawn yet, clears nothing."""
        width, scale = view.box.width, view.window.scale
        across, down = (round(size * max(1, scale / 2)) for size in (BADGE_WIDTH, TOOLBAR_HEIGHT))
        corner = Box(max(0, width - across), 0, width, min(down, view.box.height))
        if len(self._clean_looks) + len(self._badges) > TITLES_KEPT:
            self._clean_looks, self._badges = {}, {}
        toolbar = corner._replace(bottom=round(BADGE_DEPTH * scale))
        is_hidden = any(cover.within(toolbar).area for cover in view.covers)
        grey = view.grey(frame, corner)
        blocks = find_blocks(grey)
        if self._has_badge(grey, blocks):
            self._verdicts[view.window.id] = True
        elif blocks and view.has_corner and not is_hidden:
            key = (view.window.id, view.window.title)
            self._clean_looks[key] = self._clean_looks.get(key, 0) + 1
            if self._clean_looks[key] >= LOOKS_TO_CLEAR:
                self._verdicts[view.window.id] = False

    def _has_badge(self, grey: Grey, blocks: Sequence[Box]) -> bool:
        for box in blocks:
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
