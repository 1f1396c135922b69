"""Whether the login session is locked, as desktops report it to systemd-logind."""

import contextlib

from jeepney import DBusAddress, Properties
from jeepney.io.blocking import open_dbus_connection

_SESSION = DBusAddress(
    "/org/freedesktop/login1/session/auto",
    "org.freedesktop.login1",
    "org.freedesktop.login1.Session",
)


class Session:
    def __init__(self) -> None:
        self._bus = None
        with contextlib.suppress(OSError, ValueError):  # not every system has the bus
            self._bus = open_dbus_connection("SYSTEM")

    def is_locked(self) -> bool:
        if not self._bus:
            return False
        reply = self._bus.send_and_get_reply(Properties(_SESSION).get("LockedHint"), timeout=30)
        return bool(reply.body == (("b", True),))
