"""How much to slow down for the battery's or the temperature's sake."""

import math
import time

from wakeline.sources.platforms.interface import Platform

SLOWDOWN = 3
CHECK_SECONDS = 30


class Strain:
    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self._checked, self._is_strained = -math.inf, False

    @property
    def slowdown(self) -> int:
        if time.monotonic() - self._checked > CHECK_SECONDS:
            self._checked, self._is_strained = time.monotonic(), self._platform.is_strained()
        return SLOWDOWN if self._is_strained else 1
