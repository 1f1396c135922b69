"""Bringing Qt up, or saying in one line why it cannot be."""

import os
import signal
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler

from wakeline.domain.errors import Unavailable
from wakeline.home.paths import Home

NO_DISPLAY = (
    "No display could be opened. On Linux this needs a graphical session and libxcb-cursor0; "
    "`wakeline ui` needs neither."
)


def run(home: Home) -> None:
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise Unavailable(f"Qt needs a system library: {error}") from None
    from wakeline.desktop.companion import Companion

    os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"  # no Dock icon
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would hold it back; nothing is unsaved
    qInstallMessageHandler(_refuse_instead_of_aborting)
    application = QApplication(["wakeline"])
    qInstallMessageHandler(None)
    application.setApplicationName("Wakeline")
    application.setQuitOnLastWindowClosed(False)
    Companion(home, application)
    application.exec()


def _refuse_instead_of_aborting(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    if kind is QtMsgType.QtFatalMsg:
        print(f"wakeline: {NO_DISPLAY}", file=sys.stderr, flush=True)
        os._exit(1)
