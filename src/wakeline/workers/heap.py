"""Handing freed memory back to the system."""

import ctypes
import sys


def trim_heap() -> None:
    """After a burst of work glibc keeps tens of megabytes that it no longer uses."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
