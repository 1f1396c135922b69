"""What differs between operating systems, behind one interface.

A method raises Unavailable, naming the cure, for what is missing or denied.
"""

import importlib
import math
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from wakeline.models.ocr.layout import Box
from wakeline.models.speech import Sound

Pixels = NDArray[np.uint32]  # blue, green, red and a spare byte

NOWHERE = Box(0, 0, 0, 0)  # of a window whose place the system keeps to itself
USUAL_DPI = 96
SLOWDOWN, CHECK_SECONDS = 3, 30
_MODULES = {"darwin": "macos", "win32": "windows"}


@dataclass(frozen=True, slots=True)
class Window:
    id: int
    app: str
    title: str  # empty for menus, notifications and the like, which are never read
    box: Box  # its contents, on the desktop that spans all displays
    outline: Box  # with its decorations
    is_private: bool | None = None  # of a browser's window, where the system tells
    scale: float = 1  # how many times the usual size it is drawn, in the units of its boxes


@dataclass(frozen=True, slots=True)
class Contents:
    text: str
    addresses: list[str]  # of the web page, then of those within it


class Hidden(Exception):
    """This look sees nothing, though the next may. The message names the cure."""


@runtime_checkable
class Camera(Protocol):
    def shoot(self, window: Window) -> tuple[Box, Pixels]:
        """The display that shows the most of a window, and a picture of it."""

    def windows(self) -> list[Window]:
        """Those that are showing, from front to back."""


class Accessibility(Protocol):
    """What the focused window says of itself, or None where it says nothing."""

    def title_of(self, window: Window) -> str | None: ...

    def contents(self, window: Window, is_browser: bool) -> Contents | None: ...


class Desktop(Protocol):
    def focused(self) -> Window | None:
        """Raises Hidden where there may be one that cannot be known."""

    def sight(self) -> Camera | Accessibility:
        """How windows are read here."""

    def idle_seconds(self) -> float:
        """The time since the last key press or mouse movement."""

    def is_locked(self) -> bool: ...


class Platform(Protocol):
    """Each system's module."""

    def desktop(self) -> Desktop: ...

    def microphone(self, device: str) -> Iterator[Sound]:
        """Sound as it comes, from the named device or else the default one."""

    def system_audio(self, device: str) -> Iterator[Sound]: ...

    def is_strained(self) -> bool:
        """Whether the machine is saving its battery or running hot."""


def current() -> Platform:
    return importlib.import_module(f"{__name__}.{_MODULES.get(sys.platform, 'linux')}")


class Strain:
    """How much to slow down for the battery's or the temperature's sake."""

    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self._checked, self._is_strained = -math.inf, False

    @property
    def slowdown(self) -> int:
        if time.monotonic() - self._checked > CHECK_SECONDS:
            self._checked, self._is_strained = time.monotonic(), self._platform.is_strained()
        return SLOWDOWN if self._is_strained else 1
