"""Tells one installation of Wakeline from another, so that a newer one replaces the daemon."""

import functools
import os

import wakeline


@functools.cache
def current_build() -> list[int]:
    """The version, then when the code last changed. Builds compare as lists."""
    version = [int(part) for part in wakeline.__version__.split(".")]
    return [*version, _last_change(wakeline.__path__[0])]


def _last_change(folder: str) -> int:
    with os.scandir(folder) as entries:
        return max(
            (
                _last_change(entry.path) if entry.is_dir() else entry.stat().st_mtime_ns // 10**6
                for entry in entries
                if entry.name != "__pycache__"
            ),
            default=0,
        )
