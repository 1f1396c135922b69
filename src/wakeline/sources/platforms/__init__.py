"""What differs between operating systems, behind one interface."""

import importlib
import sys

from wakeline.sources.platforms.interface import Platform

_MODULES = {"darwin": "macos", "win32": "windows"}


def current() -> Platform:
    return importlib.import_module(f"{__name__}.{_MODULES.get(sys.platform, 'linux')}")
