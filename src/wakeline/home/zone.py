"""The system's time zone, which changes under a daemon when its laptop travels."""

import sys
import time


def follow_system_zone() -> None:
    """The C library and tzlocal each read the zone once. This costs one `stat`."""
    if sys.platform != "win32":
        before = time.tzname, time.timezone
        time.tzset()
        if (time.tzname, time.timezone) != before:
            import tzlocal

            tzlocal.reload_localzone()
