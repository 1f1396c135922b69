"""Time in the user's zone. Windows converts no time before 1970, so nothing here asks it to."""

import sys
import time
from collections.abc import Hashable
from datetime import UTC, datetime, timedelta

from wakeline.core.caches import forgettable

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ALWAYS_CONVERTIBLE = datetime(1971, 1, 1, tzinfo=UTC)
_TIMES_KEPT = 4_096


def now() -> datetime:
    return datetime.now(UTC).astimezone()


def zone() -> Hashable:
    """Part of the key of whatever keeps local times, since the user may travel."""
    return time.tzname, time.timezone


def from_epoch(seconds: float) -> datetime:
    return _from_epoch(seconds, zone())


@forgettable(_TIMES_KEPT)
def _from_epoch(seconds: float, _zone: Hashable) -> datetime:
    return local(EPOCH + timedelta(seconds=seconds))


def local(moment: datetime) -> datetime:
    """`astimezone()` for any year. A time without a zone is local already."""
    try:
        return moment.astimezone()
    except (OSError, OverflowError, ValueError):
        if moment.tzinfo:
            return moment
        return moment.replace(tzinfo=_ALWAYS_CONVERTIBLE.astimezone().tzinfo)


def follow_system_zone() -> None:
    """The C library reads the zone once. This costs one `stat`."""
    if sys.platform != "win32":
        time.tzset()
