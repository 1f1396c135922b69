"""Windows and idle time on X11, with any window manager or none."""

import contextlib
from dataclasses import replace
from itertools import takewhile
from typing import Any

from Xlib import X, display, error
from Xlib.ext import screensaver

from wakeline.core.errors import Unavailable
from wakeline.core.patterns import lazy_regex
from wakeline.models.ocr.layout import Box
from wakeline.sources.platforms import USUAL_DPI, Window
from wakeline.sources.platforms.screenshots import Screenshots
from wakeline.sources.platforms.session import Session

FRAME_DEPTH = 2  # how far below its frame a window manager puts a client

_ESCAPE = lazy_regex(rb"\x1b([ -/]+[0-~])")
_DPI = lazy_regex(r"(?m)^Xft\.dpi:\s*(\d+)")
_CHARACTER_SETS = {
    b"-A": "latin-1",
    b"-B": "iso8859-2",
    b"-F": "iso8859-7",
    b"-L": "iso8859-5",
    b"-b": "iso8859-15",
}


class X11Desktop:
    def __init__(self) -> None:
        try:
            self._display = display.Display()
        except (error.DisplayError, error.ConnectionClosedError, OSError):
            raise Unavailable("There is no X display. Start Wakeline from your desktop.") from None
        self._root = self._display.screen().root
        if self._is_xwayland():  # it knows only its own windows, and not when they are covered
            raise Unavailable(
                "This X display is part of Wayland. Start Wakeline from your desktop."
            )
        self._root.change_attributes(event_mask=X.SubstructureNotifyMask)
        self._display.set_error_handler(lambda *_: None)  # windows close at any moment
        self._session = Session()
        self._stack: dict[int, Window] | None = None  # by frame, without titles

    def windows(self) -> list[Window]:
        return [self._titled(window) for window in self._layout().values()]

    def focused(self) -> Window | None:
        stack, window = self._layout(), self._display.get_input_focus().focus
        with contextlib.suppress(error.XError):
            if window == X.PointerRoot and not (window := self._root.query_pointer().child):
                return next((each for each in self.windows() if each.title), None)  # no manager
            while not isinstance(window, int):
                if window.id in stack:
                    return self._titled(stack[window.id])
                window = window.query_tree().parent
        return None

    def sight(self) -> Screenshots:
        return Screenshots(self.windows)

    def idle_seconds(self) -> float:
        try:
            return float(self._root.screensaver_query_info().idle) / 1000
        except error.ConnectionClosedError:
            raise Unavailable("The X display has closed.") from None

    def is_locked(self) -> bool:
        is_blank = self._root.screensaver_query_info().state == screensaver.StateOn
        return bool(is_blank) or self._is_covered() or self._session.is_locked()

    def _is_xwayland(self) -> bool:
        """Before version 23 it has no extension of its own, but names the displays after itself."""
        if self._display.has_extension("RANDR"):
            outputs = self._root.xrandr_get_screen_resources_current().outputs
            names = (self._display.xrandr_get_output_info(each, 0).name for each in outputs)
            if any(name.startswith("XWAYLAND") for name in names):
                return True
        return bool(self._display.query_extension("XWAYLAND"))

    def _is_covered(self) -> bool:
        """A plain locker tells nobody: it puts an unmanaged window over all the others."""
        in_front = takewhile(lambda window: window.id == X.NONE, self._layout().values())
        covered = sum(window.outline.area for window in in_front)
        return covered > 0 and covered >= self._box(self._root).area

    def _layout(self) -> dict[int, Window]:
        """It takes several requests for each window, so it is kept until one of them moves."""
        self._display.sync()
        while self._display.pending_events():
            self._display.next_event()
            self._stack = None
        if self._stack is None:
            self._stack = {}
            for frame in reversed(self._root.query_tree().children):
                with contextlib.suppress(error.XError):
                    attributes = frame.get_attributes()
                    if attributes.map_state == X.IsViewable and attributes.win_class != X.InputOnly:
                        self._stack[frame.id] = self._describe(frame, attributes.override_redirect)
        return self._stack

    def _describe(self, frame: Any, is_unmanaged: bool) -> Window:
        client = self._client_in(frame, FRAME_DEPTH)
        outline = self._box(frame)
        if is_unmanaged and not client:  # a menu, a notification or a lock screen
            return Window(X.NONE, "", "", outline, outline)
        client = client or frame
        app = self._text(client, "WM_CLASS").rstrip("\0").rpartition("\0")[2]
        return Window(client.id, app, "", self._box(client), outline, scale=self._scale())

    def _scale(self) -> float:
        dpi = _DPI.search(self._text(self._root, "RESOURCE_MANAGER"))
        return int(dpi[1]) / USUAL_DPI if dpi else 1

    def _client_in(self, window: Any, depth: int) -> Any:
        if window.get_property(self._display.get_atom("WM_STATE"), X.AnyPropertyType, 0, 0):
            return window
        children = reversed(window.query_tree().children) if depth else ()
        return next(filter(None, (self._client_in(child, depth - 1) for child in children)), None)

    def _box(self, window: Any) -> Box:
        size, corner = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        return Box(corner.x, corner.y, corner.x + size.width, corner.y + size.height)

    def _titled(self, window: Window) -> Window:
        if window.id != X.NONE:
            client = self._display.create_resource_object("window", window.id)
            with contextlib.suppress(error.XError):
                title = self._text(client, "_NET_WM_NAME") or self._text(client, "WM_NAME")
                return replace(window, title=title)
        return window

    def _text(self, window: Any, name: str) -> str:
        found = window.get_property(self._display.get_atom(name), X.AnyPropertyType, 0, 1024)
        if not found or found.format != 8:
            return ""
        if found.property_type == self._display.get_atom("UTF8_STRING"):
            return bytes(found.value).decode(errors="replace")
        return _compound_text(found.value)


def _compound_text(value: bytes) -> str:
    """Latin-1 with escapes to other sets, as xterm writes its title. Python has no codec for it."""
    first, *rest = _ESCAPE.split(value)
    pieces, standing = [first.decode("latin-1")], "latin-1"
    for escape, piece in zip(rest[::2], rest[1::2], strict=True):
        standing = _CHARACTER_SETS.get(escape, standing)
        pieces.append(piece.decode("utf-8" if escape == b"%G" else standing, "replace"))
    return "".join(pieces)
